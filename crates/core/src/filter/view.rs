//! Querying a saved filter where it lies.

use super::Filter;
use crate::format::decoder::Decoder;
use crate::format::header::HEADER_BYTES;
use crate::layout::Layout;
use crate::lines::Line;
use crate::{Bitmap, Error};

/// The bytes of a saved filter, which a view reads in place. `B` borrows or owns them.
#[derive(Clone, Copy, Debug)]
pub struct Saved<B>(B);

/// The bytes of a saved filter, mapped from its file.
#[cfg(feature = "std")]
pub type Mapped = Saved<memmap2::Mmap>;

impl<B: AsRef<[u8]>> AsRef<[Line]> for Saved<B> {
    /// The owner is asked each time, so no pointer is kept that it could make invalid.
    #[inline(always)]
    fn as_ref(&self) -> &[Line] {
        // The checksum is shorter than a line, so it falls off the end.
        self.0.as_ref()[HEADER_BYTES..].as_chunks().0
    }
}

/// # Views
impl<L: Layout> Filter<L, Bitmap> {
    /// A read-only filter over the bytes of its file, which it checks and does not copy.
    /// Lookups are fastest if the bytes start at a multiple of 64, as a mapped file's do.
    ///
    /// ```
    /// # use bloomlab_blocked::BlockedFilter as Filter;
    /// # let mut filter = Filter::new(100, 0.01)?;
    /// filter.insert("a");
    /// let bytes = filter.to_bytes();
    /// assert!(Filter::view(&bytes)?.contains("a"));
    /// # Ok::<(), bloomlab_blocked::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`from_bytes`](Self::from_bytes).
    pub fn view(bytes: &[u8]) -> Result<Filter<L, Saved<&[u8]>>, Error> {
        Self::view_owned(bytes)
    }

    /// As [`view`](Self::view), but the view keeps the owner of the bytes, so it can be stored, as
    /// in a cache. The owner can be a `Vec<u8>`, an `Arc<[u8]>`, a `Bytes` or any other.
    ///
    /// The bytes are checked once, here. If the owner later gives other bytes, lookups and merges can
    /// go wrong or panic, but memory stays safe.
    ///
    /// ```
    /// # use bloomlab_blocked::BlockedFilter as Filter;
    /// # let mut filter = Filter::new(100, 0.01)?;
    /// filter.insert("a");
    /// let block: std::sync::Arc<[u8]> = filter.to_bytes().into();
    /// let view = Filter::view_owned(block.clone())?;
    /// assert!(std::thread::spawn(move || view.contains("a")).join().unwrap());
    /// # Ok::<(), bloomlab_blocked::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`from_bytes`](Self::from_bytes).
    pub fn view_owned<B: AsRef<[u8]>>(bytes: B) -> Result<Filter<L, Saved<B>>, Error> {
        let spec = Decoder::check_in_place::<L>(bytes.as_ref())?;
        Ok(Filter::from_parts(spec, Saved(bytes)))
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
        // Only advice: where the kernel refuses it, all still works.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Self::view_owned(map)
    }
}
