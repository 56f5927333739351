//! Sorting probes by the region of the filter that they fall in.
//!
//! A probe lands on the unit `stepped * range >> 64`, where the *stepped state* is its state times
//! the constant `STEP`. That never falls as the stepped state grows, so each border between regions
//! is a threshold on it. The probes are split at the middle threshold, and each half again, as in
//! quicksort. Vectors split eight at a time, which is faster than appending each to a list.

use alloc::vec::Vec;
use core::ops::{Range, RangeInclusive};

use fearless_simd::{prelude::*, u64x8};

use crate::batch::eight::{start_eight, step};
use crate::batch::pack::{filled_places, pack_values};
use crate::cpu::Prefetcher;
use crate::hash::{STEP, State};
use crate::layout::Layout;
use crate::prober::Prober;
use crate::spec::MAX_HASHES;
use crate::{Key, dispatch};

/// One task's probes. Each is kept as the state that it is drawn from, which is half the size of
/// the probe itself.
#[derive(Debug, Default)]
pub(super) struct Sorted {
    states: Vec<u64>,
    /// Where each region's states start, and after those, where the last region's end.
    starts: Vec<usize>,
}

impl Sorted {
    /// Takes the probes of `keys`. `thresholds` has the least stepped state of every region but the
    /// first.
    pub(super) fn refill<L: Layout>(
        &mut self,
        prober: Prober,
        thresholds: &[u64],
        keys: &[impl Key],
        scratch: &mut Vec<u64>,
    ) {
        let count = keys.len() * prober.probes as usize;
        self.states.resize(count, 0);
        dispatch!(prober.level(), simd => fill::<L>(simd, prober, keys, &mut self.states));
        scratch.resize(count.max(scratch.len()), 0);
        self.starts.clear();
        self.sort(prober, 0..count, thresholds, &mut scratch[..count]);
        self.starts.push(count);
    }

    fn sort(
        &mut self,
        prober: Prober,
        part: Range<usize>,
        thresholds: &[u64],
        scratch: &mut [u64],
    ) {
        let (lower, upper) = thresholds.split_at(thresholds.len() / 2);
        let Some((&middle, upper)) = upper.split_first() else {
            return self.starts.push(part.start);
        };
        let states = &mut self.states[part.clone()];
        let below = dispatch!(prober.level(), simd => split(simd, states, scratch, middle));
        self.sort(prober, part.start..part.start + below, lower, scratch);
        self.sort(prober, part.start + below..part.end, upper, scratch);
    }

    /// The states of the probes in region number `region`.
    fn region(&self, region: usize) -> &[u64] {
        &self.states[self.starts[region]..self.starts[region + 1]]
    }
}

/// Calls `visit` with the states of each task's probes in region number `region`. They are in the
/// caches of other cores, so the next task's are prefetched meanwhile.
pub(super) fn gather(tasks: &[Sorted], region: usize, visit: &mut dyn FnMut(&[u64])) {
    for (number, task) in tasks.iter().enumerate() {
        let mut next = tasks.get(number + 1).map_or(&[][..], |next| next.region(region)).chunks(8);
        for states in task.region(region).chunks(64) {
            next.by_ref().take(8).for_each(|line| Prefetcher::new(line).fetch(0));
            visit(states);
        }
    }
}

/// Calls `visit` with the states of those probes of `keys` whose stepped states are in `wanted`. It
/// takes at most 96 keys at a time, so that the prefetches which `visit` started are still under way.
pub(super) fn select<L: Layout>(
    prober: Prober,
    wanted: RangeInclusive<u64>,
    keys: &[impl Key],
    visit: &mut dyn FnMut(&[u64]),
) {
    let (mut states, probes) = ([0; 8 * MAX_HASHES as usize], prober.probes as usize);
    let (least, span) = (*wanted.start(), wanted.end() - wanted.start());
    dispatch!(prober.level(), simd => {
        for keys in keys.chunks(8 * (MAX_HASHES as usize / probes).min(12)) {
            let (count, mut kept) = (keys.len() * probes, 0);
            fill::<L>(simd, prober, keys, &mut states[..count]);
            for group in 0..count.div_ceil(8) {
                let eight = states.as_chunks().0[group];
                let offsets = step(u64x8::load_array(simd, eight)) - least;
                let keep = offsets.simd_le(span).to_bitmask() as u8 & filled_places(group, count);
                pack_values(simd, keep, eight, &mut states[kept..][..8]);
                kept += keep.count_ones() as usize;
            }
            visit(&states[..kept]);
        }
    });
}

/// Writes the states of all keys' first probes, then those of their second, and so on.
#[inline(always)]
fn fill<L: Layout>(simd: impl Simd, prober: Prober, keys: &[impl Key], states: &mut [u64]) {
    let (mut earlier, later) = states.split_at_mut(keys.len());
    let ((groups, rest), (group_states, last_states)) = (keys.as_chunks(), earlier.as_chunks_mut());
    for (i, states) in group_states.iter_mut().enumerate() {
        *states = start_eight(simd, prober.seed, &groups[i..]);
    }
    for (state, key) in last_states.iter_mut().zip(rest) {
        *state = prober.start(key).0;
    }
    for states in later.chunks_mut(keys.len()) {
        for (next, &state) in states.iter_mut().zip(&*earlier) {
            let mut state = State(state);
            L::locate(&mut state, prober.range);
            *next = state.0;
        }
        earlier = states;
    }
}

/// Moves the states that step to below `threshold` to the front, and counts them.
#[inline(always)]
fn split<S: Simd>(simd: S, states: &mut [u64], scratch: &mut [u64], threshold: u64) -> usize {
    let (mut below, mut above) = (0, 0);
    for group in 0..states.len() / 8 {
        let eight = states.as_chunks().0[group];
        let is_below = step(u64x8::load_array(simd, eight)).simd_lt(threshold).to_bitmask() as u8;
        pack_values(simd, is_below, eight, &mut states[below..][..8]);
        pack_values(simd, !is_below, eight, &mut scratch[above..][..8]);
        below += is_below.count_ones() as usize;
        above += is_below.count_zeros() as usize;
    }
    for i in below + above..states.len() {
        let is_below = states[i].wrapping_mul(STEP) < threshold;
        (states[below], scratch[above]) = (states[i], states[i]);
        below += usize::from(is_below);
        above += usize::from(!is_below);
    }
    states[below..].copy_from_slice(&scratch[..above]);
    below
}
