//! Zeroed memory in whole, aligned cache lines.

#![allow(unsafe_code)]

use alloc::vec::Vec;
use core::fmt;
use core::ops::{Deref, DerefMut};
use core::ptr::NonNull;

use crate::Error;

/// One cache line: eight little-endian 64-bit words. Memory and files hold the same bytes.
pub type Line = [u8; 64];

/// The bits in a [`Line`].
pub const LINE_BITS: u64 = 512;

/// From this size on, memory is mapped: it is zeroed on first touch, and can be in huge pages.
#[cfg(feature = "std")]
pub(crate) const HUGE_PAGE_LINES: usize = (2 << 20) / size_of::<Line>();

/// Owned lines. They are reached through a pointer so that a lookup need not ask who owns them.
pub struct Lines {
    lines: NonNull<[Line]>,
    _owner: Owner,
}

#[expect(dead_code, reason = "held to be dropped")]
enum Owner {
    Heap(Vec<u8>),
    #[cfg(all(feature = "std", any(unix, windows)))]
    Mapped(memmap2::MmapMut),
}

// SAFETY: `Lines` alone owns the plain bytes behind its pointer, as a `Box<[Line]>` would.
unsafe impl Send for Lines {}
// SAFETY: as for `Send`.
unsafe impl Sync for Lines {}

impl Lines {
    /// `count` lines of zeros, or [`Error::Allocation`].
    pub fn zeroed(count: u64) -> Result<Self, Error> {
        let bytes = u128::from(count) * size_of::<Line>() as u128;
        isize::try_from(bytes)
            .ok()
            .and_then(|_| Self::allocate(count as usize))
            .ok_or(Error::Allocation { bytes })
    }

    /// As [`zeroed`](Self::zeroed), for a copy of lines that exist. It aborts as `Vec` does.
    pub(crate) fn zeroed_or_abort(count: usize) -> Self {
        Self::allocate(count).unwrap_or_else(|| {
            let layout = core::alloc::Layout::array::<Line>(count).expect("as many lines exist");
            alloc::alloc::handle_alloc_error(layout)
        })
    }

    /// Sets every byte to zero.
    pub fn clear(&mut self) {
        self.as_flattened_mut().fill(0);
    }

    /// The same memory as words, in the CPU's byte order.
    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        // SAFETY: the memory is aligned to 64 bytes by `allocate`, and any bytes are a `u64`.
        unsafe { core::slice::from_raw_parts(self.lines.as_ptr().cast(), self.len() * 8) }
    }

    /// As [`words`](Self::words), to write them.
    #[inline(always)]
    pub fn words_mut(&mut self) -> &mut [u64] {
        // SAFETY: as for `words`, and `&mut self` is the only way to the memory.
        unsafe { core::slice::from_raw_parts_mut(self.lines.as_ptr().cast(), self.len() * 8) }
    }

    fn allocate(count: usize) -> Option<Self> {
        #[cfg(all(feature = "std", any(unix, windows)))]
        if count >= HUGE_PAGE_LINES {
            // Only a range that starts at a multiple of 2 MiB can be a huge page. The extra address
            // space that aligns it is never touched, and so takes no memory.
            const HUGE_PAGE: usize = HUGE_PAGE_LINES * size_of::<Line>();
            let bytes = count * size_of::<Line>();
            let mut map = memmap2::MmapMut::map_anon(bytes.checked_add(HUGE_PAGE)?).ok()?;
            let skipped = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
            // Only advice: a kernel without huge pages refuses it, and all still works.
            #[cfg(all(target_os = "linux", not(miri)))]
            let _ = map.advise_range(memmap2::Advice::HugePage, skipped, bytes);
            return Self::owning(map[skipped..].as_mut_ptr().cast(), count, Owner::Mapped(map));
        }
        // Aligned by hand: an allocator's own aligned blocks are slower to get and to reuse.
        let (mut heap, bytes) = (Vec::new(), count.checked_add(1)?.checked_mul(size_of::<Line>())?);
        heap.try_reserve_exact(bytes).ok()?;
        heap.resize(bytes, 0u8);
        let skipped = heap.as_ptr().addr().wrapping_neg() % size_of::<Line>();
        Self::owning(heap.as_mut_ptr().wrapping_add(skipped).cast(), count, Owner::Heap(heap))
    }

    fn owning(start: *mut Line, count: usize, owner: Owner) -> Option<Self> {
        let lines = NonNull::slice_from_raw_parts(NonNull::new(start)?, count);
        Some(Self { lines, _owner: owner })
    }
}

impl Deref for Lines {
    type Target = [Line];

    #[inline(always)]
    fn deref(&self) -> &[Line] {
        // SAFETY: the pointer is to initialised memory that `_owner` keeps alive and in place.
        unsafe { self.lines.as_ref() }
    }
}

impl DerefMut for Lines {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Line] {
        // SAFETY: as for `deref`, and `&mut self` is the only way to the memory.
        unsafe { self.lines.as_mut() }
    }
}

impl AsMut<[Line]> for Lines {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut [Line] {
        self
    }
}

impl fmt::Debug for Lines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lines").field("count", &self.len()).finish()
    }
}

impl Clone for Lines {
    fn clone(&self) -> Self {
        let mut copy = Self::zeroed_or_abort(self.len());
        copy.copy_from_slice(self);
        copy
    }
}

/// Lines that threads share, reached only as atomic words.
#[cfg(all(feature = "std", target_has_atomic = "64"))]
pub(crate) struct AtomicLines(Lines);

#[cfg(all(feature = "std", target_has_atomic = "64"))]
impl AtomicLines {
    pub(crate) fn new(lines: Lines) -> Self {
        Self(lines)
    }

    pub(crate) fn into_inner(self) -> Lines {
        self.0
    }

    #[inline(always)]
    pub(crate) fn words(&self) -> &[core::sync::atomic::AtomicU64] {
        let lines = self.0.lines;
        // SAFETY: the memory is writable and aligned to 64 bytes by `allocate`, and this
        // type hands out no other view of it, so every access is atomic.
        unsafe { core::slice::from_raw_parts(lines.as_ptr().cast(), lines.len() * 8) }
    }
}
