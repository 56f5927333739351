//! The adapter for Boost.Bloom, over the shim in `boost.cpp`.

#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::ffi::c_void;
use std::ptr::{self, NonNull};

use anyhow::{Context, Result, ensure};

use super::adapter::Adapter;
use super::request::{Mode, Request};
use crate::keys::{AnyKey, Keys};

/// A text key as C++ reads it.
#[repr(C)]
struct Text {
    start: usize,
    length: usize,
}

/// Whether a `&[u8]` is laid out as a [`Text`], so that Boost pays for no copy of the keys. It is
/// in every Rust so far, but the language does not promise it.
fn slices_are_text() -> bool {
    let slice: &[u8] = b"probe";
    // SAFETY: the sizes are checked at compile time, and any bits make a `Text`.
    let text: Text = unsafe { std::mem::transmute(slice) };
    (text.start, text.length) == (slice.as_ptr().addr(), slice.len())
}

#[derive(Clone, Copy)]
#[repr(u32)]
enum Call {
    Single,
    Bulk,
    Chained,
}

impl From<Mode> for Call {
    fn from(mode: Mode) -> Self {
        if mode == Mode::Batch { Self::Bulk } else { Self::Single }
    }
}

type Handle = NonNull<c_void>;

unsafe extern "C" {
    safe fn shim_version() -> u32;
    fn shim_new(layout: u32, text: bool, keys: usize, rate: f64) -> Option<Handle>;
    fn shim_delete(filter: Handle);
    fn shim_bytes(filter: Handle) -> usize;
    fn shim_k(filter: Handle) -> usize;
    fn shim_insert(filter: Handle, keys: *const c_void, count: usize, call: Call);
    fn shim_contains(filter: Handle, keys: *const c_void, count: usize, out: *mut bool, call: Call);
}

/// The alignment that C++ expects of any allocation.
const ALIGNMENT: usize = 16;

#[unsafe(no_mangle)]
extern "C" fn harness_allocate(bytes: usize) -> *mut u8 {
    match Layout::from_size_align(bytes.max(1), ALIGNMENT) {
        // SAFETY: the size is not zero.
        Ok(layout) => unsafe { alloc::alloc(layout) },
        Err(_) => ptr::null_mut(),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn harness_free(block: *mut u8, bytes: usize) {
    // SAFETY: C++ passes a block from `harness_allocate` with the size that it asked for.
    unsafe { alloc::dealloc(block, Layout::from_size_align_unchecked(bytes.max(1), ALIGNMENT)) }
}

/// The version of the Boost headers, such as "1.91".
pub fn version() -> String {
    format!("{}.{}", shim_version() / 100_000, shim_version() / 100 % 1000)
}

/// A Boost filter. `LAYOUT` is a value of the enum `Layout` in `boost.cpp`.
pub(super) struct Boost<const LAYOUT: u32> {
    filter: Handle,
    text: bool,
}

// SAFETY: the C++ filter is owned through this handle alone, and is tied to no thread.
unsafe impl<const LAYOUT: u32> Send for Boost<LAYOUT> {}
// SAFETY: through `&self`, only its const methods are called, and they write nothing.
unsafe impl<const LAYOUT: u32> Sync for Boost<LAYOUT> {}

impl<const LAYOUT: u32> Boost<LAYOUT> {
    /// Passes `keys` to `work` as a C array, after checking that the filter was made for their type.
    fn with_array(&self, keys: &[impl AnyKey], work: impl FnOnce(*const c_void)) {
        match (AnyKey::batch(keys), self.text) {
            (Keys::Ints(ints), false) if ints.len() == keys.len() => work(ints.as_ptr().cast()),
            (Keys::Text(texts), true) if texts.len() == keys.len() => work(texts.as_ptr().cast()),
            _ => panic!("the keys are not of the type requested"),
        }
    }

    fn lookup(&self, keys: &[impl AnyKey], present: &mut [bool], call: Call) {
        assert_eq!(keys.len(), present.len());
        // SAFETY: the filter is live, `with_array` checks the keys' type, and the lengths agree.
        self.with_array(keys, |array| unsafe {
            shim_contains(self.filter, array, keys.len(), present.as_mut_ptr(), call);
        });
    }
}

impl<const LAYOUT: u32> Adapter for Boost<LAYOUT> {
    fn new(request: Request) -> Result<Self> {
        let Request { capacity, rate, text, .. } = request.checked()?;
        ensure!(!text || slices_are_text(), "this compiler's slices cannot be passed to C++");
        // SAFETY: Boost requires a rate from 0 to 1, which was just checked.
        let filter = unsafe { shim_new(LAYOUT, text, capacity as usize, rate) };
        Ok(Self { filter: filter.context("threw an exception")?, text })
    }

    fn memory_bytes(&self) -> usize {
        // SAFETY: the filter is live.
        unsafe { shim_bytes(self.filter) }
    }

    fn k(&self) -> usize {
        // SAFETY: the filter is live.
        unsafe { shim_k(self.filter) }
    }

    fn insert(&mut self, key: impl AnyKey) -> bool {
        self.insert_all(&[key], Mode::Single) == 0
    }

    fn contains(&self, key: impl AnyKey) -> bool {
        let mut present = [false];
        self.lookup(&[key], &mut present, Call::Single);
        present[0]
    }

    fn insert_all(&mut self, keys: &[impl AnyKey], mode: Mode) -> usize {
        // SAFETY: the filter is live and ours alone, and `with_array` checks the keys' type.
        self.with_array(keys, |array| unsafe {
            shim_insert(self.filter, array, keys.len(), mode.into());
        });
        0
    }

    fn contains_all(&self, keys: &[impl AnyKey], present: &mut [bool], mode: Mode) {
        self.lookup(keys, present, mode.into());
    }

    fn contains_chained(&self, keys: &[impl AnyKey], present: &mut [bool]) {
        self.lookup(keys, present, Call::Chained);
    }
}

impl<const LAYOUT: u32> Drop for Boost<LAYOUT> {
    fn drop(&mut self) {
        // SAFETY: the filter is live, and is not used again.
        unsafe { shim_delete(self.filter) }
    }
}
