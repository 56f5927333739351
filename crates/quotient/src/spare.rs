//! The spare: where the fingerprints go that do not fit in their bins.
//!
//! At the usual load it holds under 1% of them. It is a sorted list for each stretch of
//! neighbouring bins, so one list is a few cache lines long, and all of them in turn are in order.

use alloc::vec::Vec;
use core::ops::Range;

use bloomlab_core::Error;

use crate::shape::{Fingerprint, Shape};

/// Up to 2⁶ bins share a list. A list for each would cost half a bit a key when all are empty.
const SHARING_BITS: u32 = 6;

/// The least room that a list gains when it is full.
const MIN_HEADROOM: usize = 4;

/// A sorted multiset of fingerprints.
#[derive(Clone, Debug)]
pub(crate) struct Spare {
    lists: Vec<Vec<Fingerprint>>,
    /// A fingerprint shifted right by this is the index of its list.
    shift: u32,
}

/// The room that a list of `len` gains when it is full. `Vec` would double, which wastes too much.
fn headroom(len: usize) -> usize {
    MIN_HEADROOM + len / 8
}

impl Spare {
    /// An empty spare for a table of `shape`.
    pub(crate) fn new(shape: Shape) -> Result<Self, Error> {
        let count = Self::list_count(shape);
        let mut lists = Vec::new();
        lists.try_reserve_exact(count as usize).map_err(|_| Error::Allocation {
            bytes: u128::from(count) * size_of::<Vec<Fingerprint>>() as u128,
        })?;
        lists.resize(count as usize, Vec::new());
        Ok(Self { lists, shift: Self::shift(shape) })
    }

    fn shift(shape: Shape) -> u32 {
        // A table with no remainder bits cannot grow, so each of its bins can spill hundreds.
        let sharing_bits = if shape.remainder_bits == 0 { 2 } else { SHARING_BITS };
        (shape.entry_bits() + sharing_bits).min(u64::BITS - 1)
    }

    fn list_count(shape: Shape) -> u64 {
        ((shape.range - 1) >> Self::shift(shape)) + 1
    }

    /// The most bytes that the spare of `shape` takes once `len` fingerprints have been inserted.
    pub(crate) fn planned_bytes(shape: Shape, len: u64) -> u64 {
        let lists = Self::list_count(shape);
        let room = len + len / 8 + MIN_HEADROOM as u64 * lists.min(len);
        // The sizes are those of a 64-bit machine, so that every machine makes the same plan.
        (3 * lists + room).saturating_mul(8)
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        let room: usize = self.lists.iter().map(Vec::capacity).sum();
        size_of_val(&*self.lists) + room * size_of::<Fingerprint>()
    }

    pub(crate) fn clear(&mut self) {
        self.lists.fill(Vec::new());
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.lists.iter_mut().for_each(Vec::shrink_to_fit);
    }

    /// All its fingerprints, in order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = Fingerprint> {
        self.lists.iter().flatten().copied()
    }

    /// The list that `fingerprint` belongs in, and the first place there that is not below it.
    #[inline]
    fn search(&self, fingerprint: Fingerprint) -> (usize, usize) {
        let list = (fingerprint >> self.shift) as usize;
        (list, self.lists[list].partition_point(|&other| other < fingerprint))
    }

    /// Its fingerprints in `range`, in order. The range lies within one bin.
    #[inline]
    pub(crate) fn within(&self, range: Range<Fingerprint>) -> impl Iterator<Item = Fingerprint> {
        let (list, at) = self.search(range.start);
        self.lists[list][at..].iter().copied().take_while(move |&other| other < range.end)
    }

    /// How many copies of `fingerprint` it holds.
    #[inline]
    pub(crate) fn copies(&self, fingerprint: Fingerprint) -> u32 {
        self.within(fingerprint..fingerprint + 1).count() as u32
    }

    pub(crate) fn insert(&mut self, fingerprint: Fingerprint) {
        let (list, at) = self.search(fingerprint);
        let list = &mut self.lists[list];
        if list.len() == list.capacity() {
            list.reserve_exact(headroom(list.len()));
        }
        list.insert(at, fingerprint);
    }

    /// Takes out its lowest fingerprint in `range`, which lies within one bin.
    #[inline]
    pub(crate) fn take_lowest(&mut self, range: Range<Fingerprint>) -> Option<Fingerprint> {
        let (list, at) = self.search(range.start);
        let list = &mut self.lists[list];
        let lowest = *list.get(at).filter(|&&lowest| lowest < range.end)?;
        list.remove(at);
        // Without this, turnover would leave every list as large as it ever was.
        if list.is_empty() || list.capacity() - list.len() > 2 * headroom(list.len()) {
            list.shrink_to_fit();
        }
        Some(lowest)
    }
}
