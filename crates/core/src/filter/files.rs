//! Saving and loading.

use alloc::vec::Vec;
#[cfg(feature = "std")]
use std::{io, path::Path};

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
impl<L: Layout> Filter<L, Bitmap> {
    /// Writes the filter to `path`, atomically and durably: whatever happens, `path` is either
    /// the old file or the new one, whole. The new file keeps the old one's permissions and group.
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
    ///
    /// # Errors
    /// [`Error::Io`] if the file cannot be written, or is read-only.
    #[cfg(all(feature = "std", any(unix, windows)))]
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.encode_to_file(path.as_ref())
    }

    /// Reads the filter saved at `path`.
    ///
    /// # Errors
    /// As [`from_bytes`](Self::from_bytes), or [`Error::Io`].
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
    /// If they are damaged, cut short, of another kind of filter or of a newer format; the error
    /// says which.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::decode_bytes(bytes)
    }

    /// Writes its file to `writer`, which needs no buffer.
    ///
    /// # Errors
    /// [`Error::Io`] if the writer fails.
    #[cfg(feature = "std")]
    pub fn write_to(&self, writer: impl io::Write) -> Result<(), Error> {
        self.encode_to_writer(writer)
    }

    /// Reads one filter from `reader`, and not a byte more. Since a stream's length is unknown,
    /// this takes address space for one and a half filters, though memory for only one.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    #[cfg(feature = "std")]
    pub fn read_from(reader: impl io::Read) -> Result<Self, Error> {
        Self::decode_reader(reader)
    }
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
