//! Querying a saved filter where it lies.

use crate::format::Decoder;
use crate::variant::{Layout, Line};
use crate::{Bitmap, Error, Filter};

/// # Views
impl<L: Layout> Filter<L, Bitmap> {
    /// A read-only filter over the bytes of its file, which it checks and does not copy.
    /// Lookups are fastest if the bytes start at a multiple of 64, as a mapped file's do.
    ///
    /// ```
    /// # use bloomlab_blocked::BlockedFilter;
    /// # let mut seen = BlockedFilter::new(100, 0.01)?;
    /// seen.insert("a");
    /// let bytes = seen.to_bytes();
    /// assert!(BlockedFilter::view(&bytes)?.contains("a"));
    /// # Ok::<(), bloomlab_blocked::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`from_bytes`](Self::from_bytes).
    pub fn view(bytes: &[u8]) -> Result<Filter<L, &[Line]>, Error> {
        Decoder::of_bytes(bytes).run(|decoder| {
            let spec = decoder.header::<L>(L::KIND)?;
            Ok(Filter::from_parts(spec, decoder.borrow_bitmap(spec.geometry.bits)?))
        })
    }

    /// A read-only filter over the file at `path`, mapped into memory and read once to check it.
    ///
    /// # Safety
    /// Nothing may write to the file or shorten it while the filter lives. [`save`](Self::save)
    /// to the same path is fine: it puts a new file there, and the filter keeps the old one.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    #[cfg(feature = "std")]
    #[allow(unsafe_code)]
    pub unsafe fn map(path: impl AsRef<std::path::Path>) -> Result<Filter<L, Mapped>, Error> {
        let failed = |error| Error::Io(error).at(path.as_ref());
        let file = std::fs::File::open(&path).map_err(failed)?;
        // SAFETY: the caller promises that the file stays as it is.
        let map = unsafe { memmap2::Mmap::map(&file) }.map_err(failed)?;
        // Only advice, as for a filter's own memory.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        let spec = Self::view(&map)?.spec;
        Ok(Filter::from_parts(spec, Mapped(map)))
    }
}

/// The memory of a filter that was mapped from a file.
#[cfg(feature = "std")]
#[derive(Debug)]
pub struct Mapped(memmap2::Mmap);

#[cfg(feature = "std")]
impl crate::variant::Bits for Mapped {
    #[inline(always)]
    fn lines(&self) -> &[Line] {
        // The checksum is shorter than a line, so it falls off the end.
        self.0[crate::format::HEADER_BYTES..].as_chunks().0
    }

    fn memory_bytes(&self) -> usize {
        self.0.len()
    }
}
