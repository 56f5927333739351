//! The adapter for Boost.Bloom, over the shim in `boost.cpp`.

#![allow(unsafe_code)]

use std::ffi::c_void;
use std::ptr::NonNull;

use anyhow::{Context, Result};

use super::{Adapter, Request};
use crate::keys::{AnyKey, Keys};
use crate::results::Mode;

#[repr(C)]
struct Text {
    start: *const u8,
    length: usize,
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
    safe fn shim_new(layout: u32, text: bool, keys: usize, rate: f64) -> Option<Handle>;
    fn shim_delete(filter: Handle);
    fn shim_bytes(filter: Handle) -> usize;
    fn shim_k(filter: Handle) -> usize;
    fn shim_insert(filter: Handle, keys: *const c_void, count: usize, call: Call);
    fn shim_contains(filter: Handle, keys: *const c_void, count: usize, out: *mut bool, call: Call);
}

/// The version of the Boost headers, such as "1.91".
pub fn version() -> String {
    format!("{}.{}", shim_version() / 100_000, shim_version() / 100 % 1000)
}

/// A filter whose blocks are of 32-bit or 64-bit words, or for 1 the classic filter.
pub(super) struct Boost<const LAYOUT: u32> {
    filter: Handle,
    text: bool,
}

impl<const LAYOUT: u32> Boost<LAYOUT> {
    /// Lends `keys` as an array, just as long, of the type that the C++ filter was made for.
    fn with_array(&self, keys: &[impl AnyKey], work: impl FnOnce(*const c_void)) {
        match (AnyKey::batch(keys), self.text) {
            (Keys::Ints(ints), false) if ints.len() == keys.len() => work(ints.as_ptr().cast()),
            (Keys::Text(texts), true) if texts.len() == keys.len() => {
                let text = |key: &&[u8]| Text { start: key.as_ptr(), length: key.len() };
                work(texts.iter().map(text).collect::<Vec<_>>().as_ptr().cast());
            }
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
    fn new(Request { capacity, rate, text, .. }: Request) -> Result<Self> {
        let filter =
            shim_new(LAYOUT, text, capacity as usize, rate).context("threw an exception")?;
        Ok(Self { filter, text })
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
