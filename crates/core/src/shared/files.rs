//! Saving and loading a shared filter. Its files are the plain filter's.

use alloc::vec::Vec;
use std::io;

use super::Shared;
use crate::format::{decoder::Decoder, encoder::Encoder, persist::Persist};
use crate::layout::Layout;
use crate::{Error, Filter};

/// # Files
impl<L: Layout> Shared<L> {
    /// As [`Filter::save`], while inserts go on. The file holds every insert that finished before
    /// the call, and perhaps some later ones.
    ///
    /// # Errors
    /// [`Error::Io`] if the file cannot be written.
    #[cfg(any(unix, windows))]
    pub fn save(&self, path: impl AsRef<std::path::Path>) -> Result<(), Error> {
        self.encode_to_file(path.as_ref())
    }

    /// As [`Filter::load`].
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        Self::decode_file(path.as_ref())
    }

    /// As [`Filter::from_bytes`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::decode_bytes(bytes)
    }

    /// As [`Filter::read_from`].
    pub fn read_from(reader: impl io::Read) -> Result<Self, Error> {
        Self::decode_reader(reader)
    }

    /// As [`save`](Self::save), to memory.
    #[must_use]
    pub fn to_bytes(&self) -> Vec<u8> {
        self.encode_to_vec()
    }

    /// As [`save`](Self::save), to any writer.
    ///
    /// # Errors
    /// [`Error::Io`] if the writer fails.
    pub fn write_to(&self, writer: impl io::Write) -> Result<(), Error> {
        self.encode_to_writer(writer)
    }
}

#[cfg(feature = "serde")]
crate::serde_as_file!([L: Layout] Shared<L>);

#[doc(hidden)]
impl<L: Layout> Persist for Shared<L> {
    fn encode(&self, encoder: &mut Encoder<'_>) -> Result<(), Error> {
        encoder.header(L::KIND, self.spec)?;
        self.atomic().snapshot().try_for_each(|piece| encoder.write(piece.as_flattened()))
    }

    fn decode(decoder: &mut Decoder<'_>) -> Result<Self, Error> {
        Filter::decode(decoder).map(Filter::into_shared)
    }

    fn size_hint(&self) -> usize {
        self.memory_bytes()
    }
}
