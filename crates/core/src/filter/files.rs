//! Saving and loading.

use alloc::vec::Vec;
#[cfg(feature = "std")]
use std::{io, path::Path};

use crate::format::{Decode, Decoder, Encode, Encoder};
use crate::variant::{Bits, Store, Variant};
use crate::{Error, Filter};

/// # Files
///
/// All of these, and serde, use one checksummed format. The bytes depend only on the parameters
/// and the keys held, and every later release reads them. Serde, like `to_bytes`, holds the whole
/// file in memory beside the filter.
impl<V: Variant> Filter<V> {
    /// Writes the filter to `path`, atomically and durably: whatever happens, `path` is either
    /// the old file or the new one, whole.
    ///
    /// ```
    /// # use bloomlab_blocked::BlockedFilter;
    /// # let path = std::env::temp_dir().join(format!("seen-{}.bloom", std::process::id()));
    /// let mut seen = BlockedFilter::new(100, 0.01)?;
    /// seen.insert("a");
    /// seen.save(&path)?;
    /// assert_eq!(BlockedFilter::load(&path)?, seen);
    /// # std::fs::remove_file(path)?;
    /// # Ok::<(), bloomlab_blocked::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Io`] if the file cannot be written.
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

impl<V: Variant> Encode for Filter<V> {
    fn encode(&self, encoder: &mut Encoder<'_>) -> Result<(), Error> {
        encoder.header(V::KIND, self.spec)?;
        encoder.write(self.store.lines().as_flattened())?;
        self.store.encode_rest(encoder)
    }

    fn size_hint(&self) -> usize {
        self.memory_bytes()
    }
}

impl<V: Variant> Decode for Filter<V> {
    fn decode(decoder: &mut Decoder<'_>) -> Result<Self, Error> {
        let spec = decoder.header::<V::Layout>(V::KIND)?;
        let bitmap = decoder.bitmap(spec.geometry.bits)?;
        Ok(Self::from_parts(spec, V::Store::decode_rest(bitmap, decoder)?))
    }
}
