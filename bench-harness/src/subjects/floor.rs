//! The machine's floor: one prefetched, random cache line a key, with no hashing and no bits.

use anyhow::{Result, ensure};
use bloomlab_blocked::BlockedFilter;
use bloomlab_core::kit::{LINE_BITS, Lines, Prefetcher};

use super::{Adapter, Request};
use crate::keys::AnyKey;
use crate::results::Mode;

const AHEAD: usize = 64;

/// As much memory as the blocked filter has, allocated the same way.
pub(super) struct Floor(Lines);

/// The keys are random, so they serve as their own hashes.
#[inline(always)]
fn line_of(key: impl AnyKey, lines: usize) -> usize {
    ((u128::from(key.digest()) * lines as u128) >> 64) as usize
}

/// The line of each key, with that of a later key on its way.
#[inline(always)]
fn lines_of<'a, K: AnyKey>(
    keys: &'a [K],
    bitmap: &Lines,
) -> impl Iterator<Item = usize> + use<'a, K> {
    let (memory, lines) = (Prefetcher::new(bitmap), bitmap.len());
    keys.iter().take(AHEAD).for_each(|&key| memory.fetch(line_of(key, lines)));
    keys.iter().enumerate().map(move |(i, &key)| {
        if let Some(&later) = keys.get(i + AHEAD) {
            memory.fetch(line_of(later, lines));
        }
        line_of(key, lines)
    })
}

impl Adapter for Floor {
    fn new(request: Request) -> Result<Self> {
        ensure!(!request.text, "the floor is measured on integers only");
        let plan = BlockedFilter::builder().capacity(request.capacity).rate(request.rate).plan()?;
        Ok(Self(Lines::zeroed(plan.bits / LINE_BITS)?))
    }

    fn memory_bytes(&self) -> usize {
        size_of_val(&*self.0)
    }

    fn insert(&mut self, key: impl AnyKey) -> bool {
        self.insert_all(&[key], Mode::Batch) == 0
    }

    fn contains(&self, key: impl AnyKey) -> bool {
        self.0[line_of(key, self.0.len())][0] != 0
    }

    fn insert_all(&mut self, keys: &[impl AnyKey], _: Mode) -> usize {
        let chosen = lines_of(keys, &self.0);
        let lines = &mut *self.0;
        chosen.for_each(|line| lines[line][0] |= 1);
        0
    }

    fn contains_all(&self, keys: &[impl AnyKey], present: &mut [bool], _: Mode) {
        let lines = &*self.0;
        for (line, present) in lines_of(keys, &self.0).zip(present) {
            *present = lines[line][0] != 0;
        }
    }
}
