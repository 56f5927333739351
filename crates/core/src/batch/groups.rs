//! Batches in which vectors locate eight keys at a time.
//!
//! The groups go through a ring like that of [`ring`](super::ring), in three steps:
//!
//! ```text
//! for i in 0..groups:
//!     prefetch(slot[i - LAG])
//!     slot[i] = locate(keys[i])
//!     visit(slot[i - AHEAD])          its memory has arrived by now
//! ```
//!
//! A prefetch that comes a little late loads its addresses from the ring. One that came at once would
//! have to extract them from a vector, which is slower.

use core::cell::Cell;

use fearless_simd::Simd;

use super::eight::{Answers, Eight, eight, start_eight};
use super::is_unread;
use crate::Key;
use crate::cpu::Prefetcher;
use crate::hash::MixedSeed;

/// The room in the ring. With one group in each slot, that is 128 cache lines.
const SLOTS: usize = 16;

/// How many steps after it is located a group is visited.
const AHEAD: usize = SLOTS - 1;

/// How many steps after it is located a group is prefetched.
const LAG: usize = 2;

/// Runs one step of the ring. A debug build gives it a stack frame of its own: unoptimised, all the
/// inlined steps together would take nearly a megabyte.
macro_rules! step {
    ($simd:expr, $work:expr) => {
        #[cfg(debug_assertions)]
        $simd.vectorize(
            #[inline(always)]
            || $work,
        );
        #[cfg(not(debug_assertions))]
        $work;
    };
}

/// One probe for each of eight keys. Its two arrays are kept apart, as vectors produce them.
///
/// To insert, the blocks are `Cell`s, since two keys can have the same one.
#[derive(Debug)]
#[repr(C, align(64))]
pub struct Group<'a, Block> {
    /// The block that each probe lands on.
    pub blocks: [&'a Block; 8],
    /// Which bits each probes there, in whatever form the layout's kernels take.
    pub picks: Eight,
}

impl<'a, Block> Group<'a, Block> {
    /// What a slot holds before its first use.
    #[inline(always)]
    fn blank(block: &'a Block) -> Self {
        Self { blocks: [block; 8], picks: [0; 8] }
    }

    #[inline(always)]
    fn prefetch(&self) {
        for block in self.blocks {
            Prefetcher::at(block).fetch(0);
        }
    }
}

impl<Block> Copy for Group<'_, Block> {}

impl<Block> Clone for Group<'_, Block> {
    fn clone(&self) -> Self {
        *self
    }
}

/// How to find the groups of a batch in one bitmap.
#[derive(Debug)]
pub struct Locator<'a, S, Block, Locate> {
    /// The instructions to run on.
    pub simd: S,
    /// The filter's seed.
    pub seed: MixedSeed,
    /// Any block of the bitmap, to fill the ring with before its first use.
    pub any_block: &'a Block,
    /// Whether the bitmap is past the cache.
    pub prefetch: bool,
    /// Advances eight keys' states, and gives their next probes.
    pub locate: Locate,
}

impl<'a, S: Simd, Block, Locate: Fn(&mut Eight) -> Group<'a, Block>> Locator<'a, S, Block, Locate> {
    /// Takes `count` slots of `WIDTH` groups through the ring. `fill` and `visit` are given the slot's
    /// number, and `shared`, which both may change.
    #[inline(always)]
    pub(super) fn ring<const WIDTH: usize, T: ?Sized>(
        &self,
        count: usize,
        shared: &mut T,
        mut fill: impl FnMut(&mut T, usize, &mut [Group<'a, Block>; WIDTH]),
        mut visit: impl FnMut(&mut T, usize, &[Group<'a, Block>; WIDTH]),
    ) {
        let mut slots = [[Group::blank(self.any_block); WIDTH]; SLOTS];
        let prefetch = {
            #[inline(always)]
            |slots: &[[Group<'a, Block>; WIDTH]; SLOTS], i: usize| {
                if self.prefetch {
                    for group in &slots[i.wrapping_sub(LAG) % SLOTS] {
                        group.prefetch();
                    }
                }
            }
        };
        for i in 0..count.min(AHEAD) {
            prefetch(&slots, i);
            step!(self.simd, fill(shared, i, &mut slots[i]));
        }
        for i in AHEAD..count {
            prefetch(&slots, i);
            step!(self.simd, fill(shared, i, &mut slots[i % SLOTS]));
            step!(self.simd, visit(shared, i - AHEAD, &slots[(i - AHEAD) % SLOTS]));
        }
        for i in count..count + LAG {
            prefetch(&slots, i);
        }
        for i in count.saturating_sub(AHEAD)..count {
            step!(self.simd, visit(shared, i, &slots[i % SLOTS]));
        }
    }

    /// Looks up keys that make `PROBES` probes each. A key is present if all pass `test`.
    #[inline(always)]
    pub fn contains<const PROBES: usize>(
        &self,
        keys: &[[impl Key; 8]],
        present: &mut [[bool; 8]],
        test: impl Fn(&Group<'a, Block>) -> Answers,
    ) {
        self.ring::<PROBES, _>(
            keys.len(),
            &mut present[..keys.len()],
            #[inline(always)]
            |_, i, slot| self.fill(&mut start_eight(self.simd, self.seed, &keys[i..]), slot),
            #[inline(always)]
            |present, i, slot| present[i] = all_pass(slot, &test).to_array(),
        );
    }

    #[inline(always)]
    pub(super) fn fill(&self, states: &mut Eight, groups: &mut [Group<'a, Block>]) {
        for group in groups {
            *group = (self.locate)(states);
        }
    }
}

impl<'a, S: Simd, Block: Copy, Locate> Locator<'a, S, Cell<Block>, Locate>
where
    Locate: Fn(&mut Eight) -> Group<'a, Cell<Block>>,
{
    /// Inserts keys that make `probes` probes each, which is at most `MOST`. `set` makes one probe,
    /// and tells whether a bit was clear.
    ///
    /// Each step of the ring takes one group, whatever the number of probes. That spreads the
    /// prefetches evenly among the visits, which is up to twice as fast as bursts of each.
    #[inline(always)]
    pub fn insert<const MOST: usize, A: From<bool>>(
        &self,
        probes: usize,
        keys: &[[impl Key; 8]],
        new: &mut [[A; 8]],
        set: impl Fn(&mut Block, u64) -> bool,
    ) {
        let (mut unlocated, mut states, mut left) = (keys, [0; 8], 0);
        let (mut held, mut holding, mut done) = ([Group::blank(self.any_block); MOST], 0, 0);
        self.ring::<1, _>(
            keys.len() * probes,
            new,
            #[inline(always)]
            |_, _, slot| {
                // The second test adds nothing, but lets the compiler drop the count.
                if left == 0 || probes == 1 {
                    (states, left) = (start_eight(self.simd, self.seed, unlocated), probes);
                    unlocated = &unlocated[1..];
                }
                left -= 1;
                self.fill(&mut states, slot);
            },
            #[inline(always)]
            |new, i, slot| {
                let (groups, at) = if is_unread(new) {
                    (&slot[..], 0)
                } else if probes == 1 {
                    (&slot[..], i)
                } else {
                    // To answer as single inserts would, each key's probes are made together.
                    held[holding] = slot[0];
                    holding += 1;
                    if holding < probes {
                        return;
                    }
                    (holding, done) = (0, done + 1);
                    (&held[..probes], done - 1)
                };
                set_eight(groups, &set, &mut new[at]);
            },
        );
    }
}

/// The keys that pass `test` in all `groups`.
#[inline(always)]
pub(super) fn all_pass<G>(groups: &[G], test: &impl Fn(&G) -> Answers) -> Answers {
    let mut passed = test(&groups[0]);
    for group in &groups[1..] {
        passed.0 &= test(group).0;
    }
    passed
}

/// Makes all the probes of the first key, then those of the second, and so on.
#[inline(always)]
fn set_eight<Block: Copy>(
    groups: &[Group<'_, Cell<Block>>],
    set: &impl Fn(&mut Block, u64) -> bool,
    new: &mut [impl From<bool>; 8],
) {
    let probe = {
        #[inline(always)]
        |cell: &Cell<Block>, picks| {
            let mut block = cell.get();
            let new = set(&mut block, picks);
            cell.set(block);
            new
        }
    };
    // The CPU can make a load wait for earlier stores, so the addresses are read before the first.
    let blocks = eight(|key| groups[0].blocks[key]);
    eight(
        #[inline(always)]
        |key| {
            let mut any = probe(blocks[key], groups[0].picks[key]);
            for group in &groups[1..] {
                any |= probe(group.blocks[key], group.picks[key]);
            }
            new[key] = any.into();
        },
    );
}
