//! Saving and loading.

use bloomlab_core::kit::{Decoder, Encoder, Persist, corrupt};
use bloomlab_core::{Error, Kind};

use super::QuotientFilter;
use crate::shape::Shape;
use crate::table::Table;

/// # Files
///
/// All of these, and serde, use one checksummed format, which every later release reads. Equal
/// filters of the same present size have the same bytes, on every machine. A filter loads at the
/// size that it had.
///
/// ```
/// # use bloomlab_quotient::QuotientFilter;
/// let mut cached = QuotientFilter::new(100, 0.01)?;
/// cached.insert("a");
/// assert_eq!(QuotientFilter::from_bytes(&cached.to_bytes())?, cached);
/// # Ok::<(), bloomlab_quotient::Error>(())
/// ```
impl QuotientFilter {
    bloomlab_core::file_methods!();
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
