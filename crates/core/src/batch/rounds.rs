//! Lookups of keys that make several probes.
//!
//! An absent key should stop at its first failed probe, but a branch on each answer would be
//! mispredicted half the time. So the keys go in rounds: all make one probe, and those that pass
//! are packed together for the next round.

use crate::Key;
use crate::hash::State;
use crate::prober::Prober;

/// Keys that go through the rounds together.
const KEYS: usize = 1024;

/// How many keys ahead a round prefetches.
const AHEAD: usize = 48;

/// The keys that have passed all their probes so far, with their places in the batch.
#[derive(Debug)]
pub struct Candidates {
    states: [State; KEYS],
    indexes: [u16; KEYS],
    count: usize,
}

impl Candidates {
    /// Writes to `present` which of `keys` are still candidates after `rounds`.
    #[inline(always)]
    pub fn sift(
        prober: Prober,
        keys: &[impl Key],
        present: &mut [bool],
        rounds: impl Fn(&mut Self),
    ) {
        let mut live = Self { states: [State(0); KEYS], indexes: [0; KEYS], count: 0 };
        for (keys, present) in keys.chunks(KEYS).zip(present.chunks_mut(KEYS)) {
            for (index, key) in keys.iter().enumerate() {
                (live.states[index], live.indexes[index]) = (prober.start(key), index as u16);
            }
            live.count = keys.len();
            rounds(&mut live);
            present.fill(false);
            live.indexes[..live.count].iter().for_each(|&index| present[usize::from(index)] = true);
        }
    }

    /// One round: keeps the keys that pass. Each is given to `fetch` well before its turn.
    #[inline(always)]
    pub fn retain(&mut self, fetch: impl Fn(State), passes: impl Fn(&mut State) -> bool) {
        let count = self.count.min(KEYS);
        self.states[..count.min(AHEAD)].iter().for_each(|&state| fetch(state));
        let mut kept = 0;
        for i in 0..count {
            if i + AHEAD < count {
                fetch(self.states[i + AHEAD]);
            }
            // Every key is copied, and one that failed is overwritten by the next: no branch.
            let (mut state, index) = (self.states[i], self.indexes[i]);
            let passed = passes(&mut state);
            (self.states[kept % KEYS], self.indexes[kept % KEYS]) = (state, index);
            kept += usize::from(passed);
        }
        self.count = kept;
    }
}
