//! The file format: a header, a body and a checksum. `docs/format.md` specifies it.

pub(crate) mod decoder;
#[cfg(all(feature = "std", any(unix, windows)))]
pub(crate) mod disk;
pub(crate) mod encoder;
pub(crate) mod header;
#[cfg(all(feature = "std", target_os = "linux"))]
mod linux;
mod methods;
pub(crate) mod persist;
#[cfg(feature = "serde")]
pub(crate) mod serde;

/// The size of the checksum that ends a file.
const CHECKSUM_BYTES: usize = 8;

/// Data is checksummed in pieces of this size as it passes, while it is still in the cache.
const PIECE_BYTES: usize = 256 << 10;
