//! Saving and loading.

use alloc::vec::Vec;
#[cfg(feature = "std")]
use std::{io, path::Path};

use bloomlab_core::kit::{Decoder, Encoder, Persist, corrupt};
use bloomlab_core::{Error, Kind};

use super::QuotientFilter;
use crate::shape::Shape;
use crate::table::Table;

/// # Files
///
/// All of these, and serde, use one checksummed format, which every later release reads. Equal
/// filters of the same present size have the same bytes, on every machine.
///
/// ```
/// # use bloomlab_quotient::QuotientFilter;
/// let mut cached = QuotientFilter::new(100, 0.01)?;
/// cached.insert("a");
/// assert_eq!(QuotientFilter::from_bytes(&cached.to_bytes())?, cached);
/// # Ok::<(), bloomlab_quotient::Error>(())
/// ```
impl QuotientFilter {
    /// Writes the filter to `path`. If that fails or is interrupted, any old file is left whole.
    ///
    /// # Errors
    /// If the file cannot be written.
    #[cfg(all(feature = "std", any(unix, windows)))]
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.encode_to_file(path.as_ref())
    }

    /// Reads the filter saved at `path`, at the size that it had.
    ///
    /// # Errors
    /// If the file cannot be read, or as [`from_bytes`](Self::from_bytes).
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
    ///
    /// # Errors
    /// If they are damaged, cut short, or of another kind of filter or a later version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::decode_bytes(bytes)
    }

    /// Writes its file to `writer`, which needs no buffer.
    ///
    /// # Errors
    /// If `writer` fails.
    #[cfg(feature = "std")]
    pub fn write_to(&self, writer: impl io::Write) -> Result<(), Error> {
        self.encode_to_writer(writer)
    }

    /// Reads one filter from `reader`, and not a byte more.
    ///
    /// # Errors
    /// If `reader` fails, or as [`from_bytes`](Self::from_bytes).
    #[cfg(feature = "std")]
    pub fn read_from(reader: impl io::Read) -> Result<Self, Error> {
        Self::decode_reader(reader)
    }
}

#[doc(hidden)]
impl Persist for QuotientFilter {
    fn encode(&self, encoder: &mut Encoder<'_>) -> Result<(), Error> {
        encoder.header(Kind::Quotient, self.spec)?;
        self.table.encode(encoder)
    }

    fn decode(decoder: &mut Decoder<'_>) -> Result<Self, Error> {
        let spec = decoder.header(Kind::Quotient)?;
        let full_size = Shape::of_geometry(spec.geometry).map_err(corrupt)?;
        Ok(Self::from_parts(spec, Table::decode(full_size, decoder)?))
    }

    fn size_hint(&self) -> usize {
        self.memory_bytes()
    }
}

#[cfg(feature = "serde")]
bloomlab_core::serde_as_file!([] QuotientFilter);
