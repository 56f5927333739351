//! Saving and loading.

use alloc::vec::Vec;
#[cfg(feature = "std")]
use std::{io, path::Path};

use bloomlab_core::kit::{self, Decoder, Encoder, Persist};
use bloomlab_core::{Error, Kind};

use super::CountingFilter;
use crate::format;

/// # Files
///
/// All of these, and serde, use one checksummed format. The bytes depend only on the parameters
/// and the counts, and every later release reads them. Each works, and fails, as the method of the
/// same name on [`BlockedFilter`](crate::BlockedFilter).
impl CountingFilter {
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
impl Persist for CountingFilter {
    fn encode(&self, encoder: &mut Encoder<'_>) -> Result<(), Error> {
        kit::encode_bitmap(&self.present, Kind::Counting, encoder)?;
        format::encode(&self.counts, encoder)
    }

    fn decode(decoder: &mut Decoder<'_>) -> Result<Self, Error> {
        let present = kit::decode_bitmap(decoder.header(Kind::Counting)?, decoder)?;
        Ok(Self { counts: format::decode(kit::parts(&present).2, decoder)?, present })
    }

    fn size_hint(&self) -> usize {
        self.memory_bytes()
    }
}

#[cfg(feature = "serde")]
bloomlab_core::serde_as_file!([] CountingFilter);
