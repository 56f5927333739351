//! Sorting probes by the region of the filter that they fall in.
//!
//! A probe lands on the unit `stepped * range >> 64`, where the *stepped state* is its state times
//! the constant `STEP`. That never falls as the stepped state grows, so each border between regions
//! is a threshold on it. The probes are split at the middle threshold, and each half again, as in
//! quicksort. Vectors split eight at a time, which is faster than appending each to a list.

use alloc::vec::Vec;
use core::ops::Range;

use fearless_simd::{prelude::*, u64x8};

use crate::batch::eight::{start_eight, step};
use crate::batch::pack::pack_values;
use crate::batch::ring::{AHEAD, ring};
use crate::batch::{Unread, unread};
use crate::hash::{STEP, State};
use crate::layout::Layout;
use crate::prober::{Probe, Prober};
use crate::{Key, dispatch};

/// One task's probes. Each is kept as the state that it is drawn from, which is half the size of
/// the probe itself.
#[derive(Debug, Default)]
pub struct Sorted {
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
    ) {
        let count = keys.len() * prober.probes as usize;
        self.states.resize(count, 0);
        dispatch!(prober.level(), simd => fill::<L>(simd, prober, keys, &mut self.states));
        self.starts.clear();
        self.sort(prober, 0..count, thresholds, &mut alloc::vec![0; count]);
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

    /// Calls `visit` on the probes in region number `region`, having called `fetch` on their blocks
    /// well before. Both are given blocks that count from the region's `first_block`.
    #[inline(always)]
    pub fn visit<L: Layout>(
        &self,
        prober: Prober,
        region: usize,
        first_block: usize,
        fetch: impl Fn(usize),
        mut visit: impl FnMut(Probe),
    ) {
        let states = &self.states[self.starts[region]..self.starts[region + 1]];
        ring(
            &mut [Probe::default(); AHEAD],
            1,
            states,
            &mut unread(states.len()),
            #[inline(always)]
            |&state, slot| {
                let probe = L::locate(&mut State(state), prober.range);
                slot[0] = Probe { block: probe.block - first_block, ..probe };
                fetch(slot[0].block);
            },
            #[inline(always)]
            |slot| {
                visit(slot[0]);
                Unread
            },
        );
    }
}

/// Writes the states of all keys' first probes, then those of their second, and so on.
#[inline(always)]
fn fill<L: Layout>(simd: impl Simd, prober: Prober, keys: &[impl Key], states: &mut [u64]) {
    let (mut earlier, later) = states.split_at_mut(keys.len());
    let ((groups, rest), (group_states, last_states)) = (keys.as_chunks(), earlier.as_chunks_mut());
    for (states, keys) in group_states.iter_mut().zip(groups) {
        *states = start_eight(simd, prober.seed, keys);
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
