//! Asking several filters as one: the stages of a growing filter, or the generations of an
//! expiring one. They are asked from the last, which holds the most keys or the most recent.

use alloc::vec::Vec;

use crate::batch::eight::Answers;
use crate::batch::pack::{pack_indexes, pack_values};
use crate::batch::{singly_or_batched, text};
use crate::layout::Layout;
use crate::prober::Prober;
use crate::{Filter, Health, Key, dispatch};

/// Keys that go through the filters together.
const CHUNK: usize = 4096;

/// Fewer keys than this are asked for one by one.
pub(crate) const SHORT: usize = 16;

/// Whether any of `filters`, which all have one seed, may hold the key.
#[inline]
pub fn any_contains<L: Layout>(filters: &[Filter<L>], digest: u64) -> bool {
    // With one seed and one path for all, the compiler mixes the digest just once. The fewer
    // instructions a call has, the more calls' cache misses overlap.
    let Some(&Prober { seed, path, .. }) = filters.first().map(|filter| &filter.prober) else {
        return false;
    };
    // With no branch between the filters, their cache misses overlap.
    let mut any = false;
    for filter in filters {
        debug_assert_eq!(filter.prober.seed.0, seed.0);
        any |= L::contains(&Prober { seed, path, ..filter.prober }, filter.blocks(), digest);
    }
    any
}

/// Writes to `present` what [`any_contains`] returns for each key.
#[track_caller]
pub fn any_contains_many<L: Layout>(
    filters: &[Filter<L>],
    keys: &[impl Key],
    present: &mut [bool],
) {
    let single = |_: &mut (), key: &_| any_contains(filters, Key::digest(key));
    singly_or_batched(keys.len() < SHORT, (), keys, present, single, |(), present| {
        let Ok(()) = Pending::in_chunks::<core::convert::Infallible>(
            keys,
            present,
            true,
            |pending, present| {
                pending.drop_present(filters);
                pending.indexes.iter().for_each(|&index| present[usize::from(index)] = false);
                Ok(())
            },
        );
    });
}

/// The health of `filters` as one.
pub fn joint_health<L: Layout>(filters: &[Filter<L>]) -> Health {
    let mut joint = Health { fill: 0.0, estimated_len: 0, current_rate: 0.0, over_capacity: false };
    let all_bits: f64 = filters.iter().map(|filter| filter.bits() as f64).sum();
    for filter in filters {
        let health = filter.health();
        joint.fill += health.fill * filter.bits() as f64;
        joint.estimated_len = joint.estimated_len.saturating_add(health.estimated_len);
        joint.current_rate += (1.0 - joint.current_rate) * health.current_rate;
        joint.over_capacity |= health.over_capacity;
    }
    Health { fill: joint.fill / all_bits, ..joint }
}

/// The keys of a chunk that no filter asked so far holds, with their places in the chunk.
#[derive(Debug, Default)]
pub struct Pending {
    digests: Vec<u64>,
    indexes: Vec<u16>,
    /// Room for one filter's answers.
    answers: Vec<bool>,
}

impl Pending {
    /// Sets all `answers` to `at_first`. Then calls `work` on each chunk of `keys`, with all its
    /// keys pending and with its part of `answers`, until that fails.
    pub fn in_chunks<E>(
        keys: &[impl Key],
        answers: &mut [bool],
        at_first: bool,
        mut work: impl FnMut(&mut Self, &mut [bool]) -> Result<(), E>,
    ) -> Result<(), E> {
        answers.fill(at_first);
        let mut pending = Self::default();
        keys.chunks(CHUNK).zip(answers.chunks_mut(CHUNK)).try_for_each(|(keys, answers)| {
            pending.digests.clear();
            pending.digests.extend(text::digests(keys));
            pending.indexes.clear();
            pending.indexes.extend(0..keys.len() as u16);
            pending.answers.resize(keys.len(), false);
            work(&mut pending, answers)
        })
    }

    /// How many keys are pending.
    pub fn count(&self) -> usize {
        self.digests.len()
    }

    /// Keeps just the keys that none of `filters` holds.
    pub fn drop_present<L: Layout>(&mut self, filters: &[Filter<L>]) {
        for filter in filters.iter().rev() {
            let Self { digests, indexes, answers } = self;
            let present = &mut answers[..digests.len()];
            filter.contains_many(digests, present);
            let kept = dispatch!(filter.prober.level(), simd => keep_absent(simd, digests, indexes, present));
            digests.truncate(kept);
            indexes.truncate(kept);
        }
    }

    /// Inserts the first `count` keys into `filter`, and drops them. Each one's answer is written to
    /// its place in `new`. Returns how many were new.
    pub fn insert_into<L: Layout>(
        &mut self,
        filter: &mut Filter<L>,
        count: usize,
        new: &mut [bool],
    ) -> u64 {
        let answers = &mut self.answers[..count];
        filter.insert_and_report(&self.digests[..count], answers);
        self.digests.drain(..count);
        for (index, &answer) in self.indexes.drain(..count).zip(&*answers) {
            new[usize::from(index)] = answer;
        }
        answers.iter().filter(|&&new| new).count() as u64
    }

    /// How many keys from the front can go into `filter` with no more than `room` of them new.
    pub(crate) fn fitting<L: Layout>(&mut self, filter: &Filter<L>, room: u64) -> usize {
        let count = self.count();
        if room >= count as u64 {
            return count;
        }
        let present = &mut self.answers[..count];
        filter.contains_many(&self.digests, present);
        let mut absent = (0..count).filter(|&i| !present[i]);
        absent.nth(room as usize - 1).map_or(count, |last| last + 1)
    }
}

/// Moves the keys that are not `present` to the front, with no branch on any, and counts them.
#[inline(always)]
fn keep_absent(
    simd: impl fearless_simd::Simd,
    digests: &mut [u64],
    indexes: &mut [u16],
    present: &[bool],
) -> usize {
    let (groups, mut kept) = (present.as_chunks::<8>().0, 0);
    for (group, present) in groups.iter().enumerate() {
        let staying = !Answers::from_fn(|i| present[i]).0;
        pack_values(simd, staying, digests.as_chunks().0[group], &mut digests[kept..][..8]);
        pack_indexes(simd, staying, indexes.as_chunks().0[group], &mut indexes[kept..][..8]);
        kept += staying.count_ones() as usize;
    }
    for i in 8 * groups.len()..present.len() {
        (digests[kept], indexes[kept]) = (digests[i], indexes[i]);
        kept += usize::from(!present[i]);
    }
    kept
}
