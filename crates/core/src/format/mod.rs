//! The file format: a header, a body and a checksum. `docs/format.md` specifies it.

mod decoder;
#[cfg(feature = "std")]
mod disk;
mod encoder;
mod header;
#[cfg(feature = "serde")]
mod serde;

use alloc::vec::Vec;

pub use decoder::Decoder;
#[cfg(feature = "std")]
pub use disk::check_writable;
pub use encoder::Encoder;
pub use header::Kind;
pub(crate) use header::{HEADER_BYTES, Header};

use crate::Error;

/// The size of the checksum that ends a file.
const CHECKSUM_BYTES: usize = 8;

/// Data is checksummed in pieces of this size as it passes, while it is still in the cache.
const PIECE_BYTES: usize = 256 << 10;

/// What can be written as a file. Every way out goes through [`encode`](Self::encode).
pub(crate) trait Encode {
    /// Writes all but the final checksum.
    fn encode(&self, encoder: &mut Encoder<'_>) -> Result<(), Error>;

    /// About how many bytes that takes.
    fn size_hint(&self) -> usize;

    fn encode_to_vec(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(HEADER_BYTES + self.size_hint() + CHECKSUM_BYTES);
        Encoder::run(self, &mut |piece| {
            bytes.extend_from_slice(piece);
            Ok(())
        })
        .expect("only the sink can fail, and this one does not");
        bytes
    }

    #[cfg(feature = "std")]
    fn encode_to_writer(&self, mut writer: impl std::io::Write) -> Result<(), Error> {
        Encoder::run(self, &mut |piece| Ok(writer.write_all(piece)?))?;
        Ok(writer.flush()?)
    }

    #[cfg(all(feature = "std", any(unix, windows)))]
    fn encode_to_file(&self, path: &std::path::Path) -> Result<(), Error> {
        let write = || {
            let draft = disk::Draft::start(path)?;
            self.encode_to_writer(&draft.file)?;
            Ok(draft.commit()?)
        };
        write().map_err(|error: Error| error.at(path))
    }
}

/// What can be read from a file. Every way in goes through [`decode`](Self::decode).
pub(crate) trait Decode: Sized {
    /// Reads and checks all but the final checksum.
    fn decode(decoder: &mut Decoder<'_>) -> Result<Self, Error>;

    fn decode_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Decoder::of_bytes(bytes).run(Self::decode)
    }

    #[cfg(feature = "std")]
    fn decode_reader(mut reader: impl std::io::Read) -> Result<Self, Error> {
        Decoder::of_reader(&mut reader, None).run(Self::decode)
    }

    #[cfg(feature = "std")]
    fn decode_file(path: &std::path::Path) -> Result<Self, Error> {
        let read = || {
            let mut file = std::fs::File::open(path)?;
            let metadata = file.metadata()?;
            Decoder::of_reader(&mut file, metadata.is_file().then_some(metadata.len()))
                .run(Self::decode)
        };
        read().map_err(|error| error.at(path))
    }
}

fn corrupt(cause: impl core::fmt::Display) -> Error {
    Error::Corrupt(alloc::format!("{cause}"))
}
