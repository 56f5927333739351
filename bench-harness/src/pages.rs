//! Huge pages for every subject.
//!
//! With 4 KiB pages, a lookup in a large filter also misses the CPU's cache of page addresses.
//! bloomlab's filters ask Linux for 2 MiB pages to avoid that. So that they win nothing by it here,
//! the harness's allocator asks for them too, for any large block of any subject.

#![allow(unsafe_code)]

pub use system::{are_granted, without};

#[cfg(target_os = "linux")]
mod system {
    use std::alloc::{GlobalAlloc, Layout, System};
    use std::{fs, hint, io, ptr};

    use anyhow::{Context, Result};

    const HUGE_PAGE: usize = 2 << 20;

    #[global_allocator]
    static ALLOCATOR: HugePages = HugePages;

    /// Maps large blocks by themselves, and leaves the rest to the system's allocator.
    struct HugePages;

    fn is_large(layout: Layout) -> bool {
        layout.size() >= HUGE_PAGE && layout.align() <= HUGE_PAGE
    }

    /// Zeroed memory that starts and ends on the boundary of a huge page, or null.
    fn map(bytes: usize) -> *mut u8 {
        let length = bytes.next_multiple_of(HUGE_PAGE);
        let access = libc::PROT_READ | libc::PROT_WRITE;
        let kind = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        // SAFETY: the mapping is new, and has a page to spare. What is unmapped is the spare part
        // before and after the aligned block.
        unsafe {
            let mapping = libc::mmap(ptr::null_mut(), length + HUGE_PAGE, access, kind, -1, 0);
            if mapping == libc::MAP_FAILED {
                return ptr::null_mut();
            }
            let before = mapping.addr().next_multiple_of(HUGE_PAGE) - mapping.addr();
            let block = mapping.byte_add(before);
            if before > 0 {
                libc::munmap(mapping, before);
            }
            libc::munmap(block.byte_add(length), HUGE_PAGE - before);
            libc::madvise(block, length, libc::MADV_HUGEPAGE);
            block.cast()
        }
    }

    // SAFETY: `map` gives blocks that are large enough, aligned and zeroed. `is_large` depends only
    // on the layout, so each block is freed in the way in which it was allocated.
    unsafe impl GlobalAlloc for HugePages {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            // SAFETY: the caller's promises are passed on.
            if is_large(layout) { map(layout.size()) } else { unsafe { System.alloc(layout) } }
        }

        unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
            if is_large(layout) {
                return map(layout.size());
            }
            // SAFETY: the caller's promises are passed on.
            unsafe { System.alloc_zeroed(layout) }
        }

        unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
            if is_large(layout) {
                // SAFETY: `map` left exactly this range mapped.
                unsafe { libc::munmap(block.cast(), layout.size().next_multiple_of(HUGE_PAGE)) };
            } else {
                // SAFETY: the block came from `System`, with this layout.
                unsafe { System.dealloc(block, layout) }
            }
        }
    }

    /// Whether a large block really gets huge pages on this machine.
    pub fn are_granted() -> bool {
        let _block = hint::black_box(vec![1u8; 2 * HUGE_PAGE]);
        let usage = fs::read_to_string("/proc/self/smaps_rollup").unwrap_or_default();
        let held = usage.lines().find_map(|line| line.strip_prefix("AnonHugePages:"));
        held.is_some_and(|held| held.trim() != "0 kB")
    }

    /// Runs `work` with huge pages denied to all memory that the process touches meanwhile.
    pub fn without<T>(work: impl FnOnce() -> T) -> Result<T> {
        deny(true)?;
        let outcome = work();
        deny(false)?;
        Ok(outcome)
    }

    fn deny(denied: bool) -> Result<()> {
        let (flag, unused) = (libc::c_ulong::from(denied), 0 as libc::c_ulong);
        // SAFETY: this sets a flag of the process, and takes no pointer.
        match unsafe { libc::prctl(libc::PR_SET_THP_DISABLE, flag, unused, unused, unused) } {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()).context("switching huge pages"),
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    /// Only Linux is asked for huge pages.
    pub fn are_granted() -> bool {
        false
    }

    /// Runs `work`, which has no huge pages anyway.
    pub fn without<T>(work: impl FnOnce() -> T) -> anyhow::Result<T> {
        Ok(work())
    }
}
