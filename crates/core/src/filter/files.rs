//! Saving and loading.

use super::Filter;
use crate::error::corrupt;
use crate::format::{decoder::Decoder, encoder::Encoder, persist::Persist};
use crate::layout::Layout;
use crate::spec::Spec;
use crate::{Bitmap, Error, Kind};

/// # Files
///
/// All of these, and serde, use one checksummed format. The bytes depend only on the parameters
/// and the keys held, and every later release reads them. Serde, like `to_bytes`, holds the whole
/// file in memory beside the filter.
///
/// ```
/// # use bloomlab_blocked::BlockedFilter as Filter;
/// # let path = std::env::temp_dir().join(format!("filter-{}.bloom", std::process::id()));
/// let mut filter = Filter::new(100, 0.01)?;
/// filter.insert("a");
/// filter.save(&path)?;
/// assert_eq!(Filter::load(&path)?, filter);
/// # std::fs::remove_file(path)?;
/// # Ok::<(), bloomlab_blocked::Error>(())
/// ```
impl<L: Layout> Filter<L, Bitmap> {
    crate::file_methods!();
}

#[doc(hidden)]
impl<L: Layout> Persist for Filter<L, Bitmap> {
    fn encode(&self, encoder: &mut Encoder<'_>) -> Result<(), Error> {
        encode_bitmap(self, L::KIND, encoder)
    }

    fn decode(decoder: &mut Decoder<'_>) -> Result<Self, Error> {
        decode_bitmap(decoder.header(L::KIND)?, decoder)
    }

    fn size_hint(&self) -> usize {
        self.memory_bytes()
    }
}

#[cfg(feature = "serde")]
crate::serde_as_file!([L: Layout] Filter<L, Bitmap>);

/// Writes the header and the bitmap of a file of `kind`.
pub fn encode_bitmap<L: Layout>(
    filter: &Filter<L>,
    kind: Kind,
    encoder: &mut Encoder<'_>,
) -> Result<(), Error> {
    encoder.header(kind, filter.spec)?;
    encoder.write(filter.store.lines.as_flattened())
}

/// Reads the bitmap of a filter whose header gave `spec`.
pub fn decode_bitmap<L: Layout>(spec: Spec, decoder: &mut Decoder<'_>) -> Result<Filter<L>, Error> {
    spec.geometry.check::<L>().map_err(corrupt)?;
    Ok(Filter::from_parts(spec, decoder.bitmap(spec.geometry.bits)?))
}
