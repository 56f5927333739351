//! The machine's floor: reading or writing cache lines at given offsets, with no hashing.
//!
//! Its keys are the numbers of the lines. A plain loop is fastest in the cache and a prefetching
//! one past it, so they are its two modes, and the report takes the faster.

use anyhow::Result;
use bloomlab_blocked::BlockedFilter;
use bloomlab_core::kit::{LINE_BITS, Lines, Prefetcher};

use super::adapter::Adapter;
use super::request::{Mode, Request};
use crate::keys::AnyKey;

/// How many lines are on their way at once.
const AHEAD: usize = 128;

/// As much memory as the blocked filter has, allocated in the same way.
pub(super) struct Floor(Lines);

/// An integer is its own digest.
#[inline(always)]
fn line(key: impl AnyKey) -> usize {
    key.digest() as usize
}

/// Calls `visit` with each key's line and one of `items`, some time after `fetch` with that line.
#[inline(always)]
fn prefetched<T>(
    keys: &[impl AnyKey],
    mut items: impl Iterator<Item = T>,
    fetch: impl Fn(usize),
    mut visit: impl FnMut(usize, T),
) {
    let (first, later) = keys.split_at(AHEAD.min(keys.len()));
    first.iter().for_each(|&key| fetch(line(key)));
    for ((&later, &key), item) in later.iter().zip(keys).zip(items.by_ref()) {
        fetch(line(later));
        visit(line(key), item);
    }
    keys[later.len()..].iter().zip(items).for_each(|(&key, item)| visit(line(key), item));
}

impl Adapter for Floor {
    fn new(request: Request) -> Result<Self> {
        let plan = BlockedFilter::builder().capacity(request.capacity).rate(request.rate).plan()?;
        Ok(Self(Lines::zeroed(plan.bits / LINE_BITS)?))
    }

    fn memory_bytes(&self) -> usize {
        size_of_val(&*self.0)
    }

    fn insert(&mut self, key: impl AnyKey) -> bool {
        self.0[line(key)][0] = 1;
        true
    }

    #[inline(always)]
    fn contains(&self, key: impl AnyKey) -> bool {
        self.0[line(key)][0] != 0
    }

    fn insert_all(&mut self, keys: &[impl AnyKey], mode: Mode) -> usize {
        let (memory, lines) = (Prefetcher::new(&self.0), &mut *self.0);
        let mut write = |line: usize, ()| lines[line][0] = 1;
        match mode {
            Mode::Batch => {
                prefetched(keys, std::iter::repeat(()), |line| memory.fetch(line), write)
            }
            _ => keys.iter().for_each(|&key| write(line(key), ())),
        }
        0
    }

    fn contains_all(&self, keys: &[impl AnyKey], present: &mut [bool], mode: Mode) {
        let (memory, lines) = (Prefetcher::new(&self.0), &*self.0);
        let read = |line: usize, present: &mut bool| *present = lines[line][0] != 0;
        match mode {
            Mode::Batch => prefetched(keys, present.iter_mut(), |line| memory.fetch(line), read),
            _ => self.contains_each(keys, present),
        }
    }
}
