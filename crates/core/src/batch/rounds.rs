//! Lookups that take several steps: of keys that make several probes, or ask several filters.
//!
//! A key should stop as soon as its answer is known, but a branch on each answer would be
//! mispredicted half the time. So the keys go in rounds: all take one step, and those that are
//! still undecided are packed together for the next round.

use fearless_simd::Simd;

use super::eight::{Answers, Eight, start_eight};
use super::groups::{Group, Locator, all_pass};
use super::pack::{filled_places, pack_indexes, pack_values};
use crate::Key;
use crate::hash::{MixedSeed, State};
use crate::prober::{Probe, Prober};

/// Keys that go through the rounds together. Each round starts with no prefetch in flight, so it
/// should be long.
const KEYS: usize = 2048;

/// A batch of up to this many keys gets smaller buffers, which take less time to zero.
const FEW_KEYS: usize = 256;

/// The keys that are still undecided: each one's state, and its place in the batch.
#[derive(Debug)]
pub struct Candidates<'a> {
    /// Past `count`, these hold leftovers. A last group of fewer than eight is probed with them,
    /// which is harmless, since any state leads to a place within the filter.
    states: &'a mut [u64],
    indexes: &'a mut [u16],
    count: usize,
}

#[repr(C, align(64))]
struct Buffers<const N: usize>([u64; N], [u16; N]);

impl Candidates<'_> {
    /// Writes to `remains` which of `keys` are still candidates after `rounds`.
    #[inline(always)]
    pub fn sift(
        simd: impl Simd,
        seed: MixedSeed,
        keys: &[impl Key],
        remains: &mut [bool],
        mut rounds: impl FnMut(&mut Candidates<'_>),
    ) {
        let (mut small, mut large);
        let mut live = if keys.len() <= FEW_KEYS {
            small = Buffers([0; FEW_KEYS], [0; FEW_KEYS]);
            Candidates { states: &mut small.0, indexes: &mut small.1, count: 0 }
        } else {
            large = Buffers([0; KEYS], [0; KEYS]);
            Candidates { states: &mut large.0, indexes: &mut large.1, count: 0 }
        };
        for (keys, remains) in keys.chunks(KEYS).zip(remains.chunks_mut(KEYS)) {
            live.refill(simd, seed, keys);
            rounds(&mut live);
            remains.fill(false);
            live.indexes[..live.count].iter().for_each(|&index| remains[usize::from(index)] = true);
        }
    }

    #[inline(always)]
    fn refill(&mut self, simd: impl Simd, seed: MixedSeed, keys: &[impl Key]) {
        let (groups, rest) = keys.as_chunks::<8>();
        for (i, states) in self.states.as_chunks_mut().0[..groups.len()].iter_mut().enumerate() {
            *states = start_eight(simd, seed, &groups[i..]);
        }
        for (state, key) in self.states[8 * groups.len()..].iter_mut().zip(rest) {
            *state = seed.start(key.digest()).0;
        }
        for (index, slot) in self.indexes[..keys.len()].iter_mut().enumerate() {
            *slot = index as u16;
        }
        self.count = keys.len();
    }

    /// One round, in which each key makes `PROBES` probes, and stays if all pass `test`.
    #[inline(always)]
    pub fn retain<'a, const PROBES: usize, Block>(
        &mut self,
        locator: &Locator<'a, impl Simd, Block, impl Fn(&mut Eight) -> Group<'a, Block>>,
        test: impl Fn(&Group<'a, Block>) -> Answers,
    ) {
        let (simd, count, groups) = (locator.simd, self.count, self.count.div_ceil(8));
        let (indexes, mut kept) = (&mut self.indexes[..8 * groups], 0);
        locator.ring::<PROBES, _>(
            groups,
            &mut self.states[..8 * groups],
            #[inline(always)]
            |states, i, slot| locator.fill(&mut states.as_chunks_mut().0[i], slot),
            #[inline(always)]
            |states, i, slot| {
                let staying = all_pass(slot, &test).0 & filled_places(i, count);
                pack_values(simd, staying, states.as_chunks().0[i], &mut states[kept..][..8]);
                pack_indexes(simd, staying, indexes.as_chunks().0[i], &mut indexes[kept..][..8]);
                kept += staying.count_ones() as usize;
            },
        );
        self.count = kept;
    }

    /// As [`retain`](Self::retain), a key at a time. Each state is given to `fetch` well before
    /// `keep`.
    #[inline(always)]
    fn retain_each(&mut self, fetch: impl Fn(State), keep: impl Fn(&mut State) -> bool) {
        const AHEAD: usize = 48;
        let (states, indexes) = (&mut self.states[..self.count], &mut self.indexes[..self.count]);
        states.iter().take(AHEAD).for_each(|&state| fetch(State(state)));
        let mut kept = 0;
        for i in 0..states.len() {
            if let Some(&later) = states.get(i + AHEAD) {
                fetch(State(later));
            }
            let mut state = State(states[i]);
            let stays = keep(&mut state);
            (states[kept], indexes[kept]) = (state.0, indexes[i]);
            kept += usize::from(stays);
        }
        self.count = kept;
    }
}

/// Looks keys up with a round for each probe, for a bitmap that vectors cannot read or a CPU whose
/// vectors do not multiply. `fetch` prefetches a block, if the bitmap is past the cache.
#[inline(always)]
pub fn contains_key_by_key(
    simd: impl Simd,
    prober: Prober,
    keys: &[impl Key],
    present: &mut [bool],
    locate: impl Fn(&mut State, u64) -> Probe,
    fetch: Option<impl Fn(usize)>,
    test: impl Fn(Probe) -> bool,
) {
    let passes = {
        #[inline(always)]
        |state: &mut State| test(locate(state, prober.range))
    };
    Candidates::sift(
        simd,
        prober.seed,
        keys,
        present,
        #[inline(always)]
        |candidates| {
            for _ in 0..prober.probes {
                match &fetch {
                    Some(fetch) => candidates.retain_each(
                        |mut state| fetch(locate(&mut state, prober.range).block),
                        passes,
                    ),
                    None => candidates.retain_each(|_| {}, passes),
                }
            }
        },
    );
}
