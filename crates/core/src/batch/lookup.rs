//! Batch lookups.

use bytemuck::must_cast_slice;
use fearless_simd::{Simd, dispatch};

use super::{AHEAD, ring};
use crate::Key;
use crate::prober::NEAR_BYTES;
use crate::variant::{Layout, Line, Prefetcher, Prober, Spot, State, each_of_four};

/// Keys that go through the rounds together.
const ROUND_KEYS: usize = 1024;

/// How many keys ahead a round prefetches.
const ROUND_AHEAD: usize = 48;

/// Cells that a lookup can read: plain ones with vectors, or atomic ones.
pub(crate) trait Probe: Copy {
    /// A reference to a cell.
    type Cell: Copy;

    fn bytes(self) -> usize;
    fn fetch(self, index: usize);
    fn cell(self, index: usize) -> Self::Cell;
    fn test_cell(self, cell: Self::Cell, picks: u64) -> bool;

    #[inline(always)]
    fn test(self, spot: Spot) -> bool {
        self.test_cell(self.cell(spot.cell), spot.picks)
    }

    #[inline(always)]
    fn test_four(self, probes: [(Self::Cell, u64); 4]) -> [bool; 4] {
        each_of_four(
            probes,
            #[inline(always)]
            |(cell, picks)| self.test_cell(cell, picks),
        )
    }
}

#[derive(Clone, Copy)]
struct Plain<'a, L: Layout, S>(&'a [L::Cell], S);

impl<'a, L: Layout, S: Simd> Probe for Plain<'a, L, S> {
    type Cell = &'a L::Cell;

    #[inline(always)]
    fn bytes(self) -> usize {
        size_of_val(self.0)
    }

    #[inline(always)]
    fn fetch(self, index: usize) {
        Prefetcher::new(self.0).fetch(index);
    }

    #[inline(always)]
    fn cell(self, index: usize) -> Self::Cell {
        &self.0[index]
    }

    #[inline(always)]
    fn test_cell(self, cell: Self::Cell, picks: u64) -> bool {
        L::test(self.1, cell, picks)
    }

    #[inline(always)]
    fn test_four(self, probes: [(Self::Cell, u64); 4]) -> [bool; 4] {
        L::test_four(self.1, probes)
    }
}

/// Keys that have passed all their probes so far, with their places in the batch.
struct Live {
    states: [State; ROUND_KEYS],
    indexes: [u16; ROUND_KEYS],
    count: usize,
}

impl Live {
    /// Keeps the keys that pass, with no branch on the answers. Each is given to `fetch` well
    /// before its turn.
    #[inline(always)]
    fn retain(&mut self, fetch: impl Fn(State), passes: impl Fn(&mut State) -> bool) {
        let count = self.count.min(ROUND_KEYS);
        self.states[..count.min(ROUND_AHEAD)].iter().for_each(|&state| fetch(state));
        let mut kept = 0;
        for i in 0..count {
            if i + ROUND_AHEAD < count {
                fetch(self.states[i + ROUND_AHEAD]);
            }
            let (mut state, index) = (self.states[i], self.indexes[i]);
            let passed = passes(&mut state);
            (self.states[kept % ROUND_KEYS], self.indexes[kept % ROUND_KEYS]) = (state, index);
            kept += usize::from(passed);
        }
        self.count = kept;
    }
}

impl<L: Layout> Prober<L> {
    pub(crate) fn contains_many(self, lines: &[Line], keys: &[impl Key], out: &mut [bool]) {
        let cells = must_cast_slice(lines);
        dispatch!(self.level(), simd => self.test_many(Plain::<L, _>(cells, simd), keys, out));
    }

    /// Tells for each key whether all its probes pass.
    #[inline(always)]
    pub(crate) fn test_many(self, cells: impl Probe, keys: &[impl Key], out: &mut [bool]) {
        if self.probes == 1 {
            self.test_in_fours(cells, keys, out);
        } else {
            self.test_in_rounds(cells, keys, out);
        }
    }

    /// Makes a probe for each live key, keeps those that pass, and goes round again. An absent
    /// key so stops at its first miss, with no branch to mispredict.
    #[inline(always)]
    fn test_in_rounds(self, cells: impl Probe, keys: &[impl Key], out: &mut [bool]) {
        let near = cells.bytes() <= NEAR_BYTES;
        let fetch = |mut state| cells.fetch(self.locate(&mut state).cell);
        let passes = {
            #[inline(always)]
            |state: &mut State| cells.test(self.locate(state))
        };
        let mut live = Live { states: [State(0); ROUND_KEYS], indexes: [0; ROUND_KEYS], count: 0 };
        for (keys, out) in keys.chunks(ROUND_KEYS).zip(out.chunks_mut(ROUND_KEYS)) {
            for (index, key) in keys.iter().enumerate() {
                (live.states[index], live.indexes[index]) = (self.start(key), index as u16);
            }
            live.count = keys.len();
            let mut rounds = self.probes;
            // In the cache a one-word probe costs less than keeping its key, so those go in pairs.
            while near && L::WORDS == 1 && rounds >= 2 {
                live.retain(
                    |_| {},
                    #[inline(always)]
                    |state| passes(state) & passes(state),
                );
                rounds -= 2;
            }
            for _ in 0..rounds {
                if near { live.retain(|_| {}, passes) } else { live.retain(fetch, passes) }
            }
            out.fill(false);
            live.indexes[..live.count].iter().for_each(|&index| out[usize::from(index)] = true);
        }
    }

    /// For keys of one probe: the ring, with four keys to a step.
    #[inline(always)]
    fn test_in_fours(self, cells: impl Probe, keys: &[impl Key], out: &mut [bool]) {
        let ((fours, rest), (answers, last_answers)) = (keys.as_chunks::<4>(), out.as_chunks_mut());
        ring(
            fours,
            answers,
            4,
            if cells.bytes() <= NEAR_BYTES { AHEAD / 16 } else { AHEAD / 4 },
            (cells.cell(0), 0),
            #[inline(always)]
            |keys, probes| {
                for (key, probe) in keys.iter().zip(probes) {
                    let Spot { cell, picks } = self.locate(&mut self.start(key));
                    *probe = (cells.cell(cell), picks);
                    cells.fetch(cell);
                }
            },
            #[inline(always)]
            |probes| cells.test_four([probes[0], probes[1], probes[2], probes[3]]),
        );
        for (key, answer) in rest.iter().zip(last_answers) {
            *answer = cells.test(self.locate(&mut self.start(key)));
        }
    }
}
