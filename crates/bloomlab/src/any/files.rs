//! Saving and loading.

use alloc::vec::Vec;
#[cfg(feature = "std")]
use std::{io, path::Path};

use bloomlab_core::kit::{Decoder, Encoder, Persist};
use bloomlab_core::{Error, Kind};

use super::{AnyFilter, unknown};

/// # Files
///
/// The files are those of each kind's own type, and a load takes whichever kind it finds. Each
/// works, and fails, as the method of the same name on [`BlockedFilter`](crate::BlockedFilter).
impl AnyFilter {
    /// Writes the filter to `path`, atomically and durably.
    #[cfg(all(feature = "std", any(unix, windows)))]
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.encode_to_file(path.as_ref())
    }

    /// Reads the filter saved at `path`.
    #[cfg(feature = "std")]
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::decode_file(path.as_ref())
    }

    /// The bytes of its file.
    #[must_use]
    pub fn to_bytes(&self) -> Vec<u8> {
        self.encode_to_vec()
    }

    /// Reads a filter from the bytes of its file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::decode_bytes(bytes)
    }

    /// Writes its file to `writer`, which needs no buffer.
    #[cfg(feature = "std")]
    pub fn write_to(&self, writer: impl io::Write) -> Result<(), Error> {
        self.encode_to_writer(writer)
    }

    /// Reads one filter from `reader`, and not a byte more.
    #[cfg(feature = "std")]
    pub fn read_from(reader: impl io::Read) -> Result<Self, Error> {
        Self::decode_reader(reader)
    }
}

#[doc(hidden)]
impl Persist for AnyFilter {
    fn encode(&self, encoder: &mut Encoder<'_>) -> Result<(), Error> {
        on!(self, filter => filter.encode(encoder))
    }

    fn decode(decoder: &mut Decoder<'_>) -> Result<Self, Error> {
        match decoder.kind()? {
            Kind::Blocked => Persist::decode(decoder).map(Self::Blocked),
            Kind::Classic => Persist::decode(decoder).map(Self::Classic),
            Kind::Counting => Persist::decode(decoder).map(Self::Counting),
            Kind::Quotient => Persist::decode(decoder).map(Self::Quotient),
            Kind::GrowingBlocked => Persist::decode(decoder).map(Self::GrowingBlocked),
            Kind::GrowingClassic => Persist::decode(decoder).map(Self::GrowingClassic),
            Kind::ExpiringBlocked => Persist::decode(decoder).map(Self::ExpiringBlocked),
            kind => Err(unknown(kind)),
        }
    }

    fn size_hint(&self) -> usize {
        on!(self, filter => filter.size_hint())
    }
}

#[cfg(feature = "serde")]
bloomlab_core::serde_as_file!([] AnyFilter);
