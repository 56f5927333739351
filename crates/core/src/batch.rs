//! Batches: many keys in flight, so that their cache misses overlap.
//!
//! Everything here is inlined into one dispatched function, closures included. A closure that
//! is not would be compiled without the vector instructions.

use core::cell::Cell;

use bytemuck::{must_cast_slice, must_cast_slice_mut};
use fearless_simd::dispatch;

use crate::Key;
use crate::cpu::Prefetcher;
use crate::hash::State;
use crate::layout::{Layout, MAX_HASHES, Spot};
use crate::lines::Line;
use crate::prober::Prober;

/// How many probes are located, and prefetched, ahead of the one being made.
const AHEAD: usize = 128;
const _: () = assert!(AHEAD >= MAX_HASHES as usize, "the ring holds at least one key");

/// Keys that go through the rounds of a lookup together, and that are drawn from an iterator
/// at once.
pub(crate) const CHUNK: usize = 1024;

/// Up to this size a filter stays in the second-level cache, and prefetching only costs.
const NEAR_BYTES: usize = 512 << 10;

/// Below this many keys the CPU overlaps the misses by itself, and set-up would not be repaid.
pub const FEW_KEYS: usize = 24;

/// What a batch keeps of each key's answer: the `bool`, or with `()` nothing, at no cost.
pub trait Answer: Copy {
    /// Keeps or drops `answer`.
    fn keep(answer: bool) -> Self;
}

impl Answer for bool {
    #[inline(always)]
    fn keep(answer: bool) -> bool {
        answer
    }
}

impl Answer for () {
    #[inline(always)]
    fn keep(_: bool) {}
}

/// Room for `count` answers that nobody reads. It allocates nothing.
#[inline(always)]
pub fn unread(count: usize) -> alloc::vec::Vec<()> {
    alloc::vec![(); count]
}

#[track_caller]
#[inline(always)]
pub(crate) fn assert_same_length(keys: usize, answers: usize) {
    assert!(keys == answers, "{keys} keys, but room for {answers} answers");
}

/// Fills `digests` from `keys` as far as both go, and returns the filled part.
#[inline]
pub(crate) fn gather<'a>(keys: &mut impl Iterator<Item: Key>, digests: &'a mut [u64]) -> &'a [u64] {
    let count = digests.iter_mut().zip(keys).map(|(slot, key)| *slot = key.digest()).count();
    &digests[..count]
}

/// Runs `locate` on each input well before `visit`, handing over `width` slots from one to the
/// other. Inputs are visited in order.
#[inline(always)]
pub(crate) fn ring<I, T: Copy + Default, A>(
    inputs: &[I],
    out: &mut [A],
    width: usize,
    mut locate: impl FnMut(&I, &mut [T]),
    mut visit: impl FnMut(&[T]) -> A,
) {
    let mut slots = [T::default(); AHEAD];
    let ahead = (AHEAD / width).min(inputs.len()).max(1);
    let slots = &mut slots[..ahead * width];
    let mut laps = inputs.chunks(ahead);
    for (slot, input) in slots.chunks_exact_mut(width).zip(laps.next().unwrap_or_default()) {
        locate(input, slot);
    }
    for answers in out.chunks_mut(ahead) {
        let lap = laps.next().unwrap_or_default();
        let (answers, last_answers) = answers.split_at_mut(lap.len());
        let (slots, last_slots) = slots.split_at_mut(lap.len() * width);
        for ((slot, input), answer) in slots.chunks_exact_mut(width).zip(lap).zip(answers) {
            *answer = visit(slot);
            locate(input, slot);
        }
        for (slot, answer) in last_slots.chunks_exact(width).zip(last_answers) {
            *answer = visit(slot);
        }
    }
}

/// A key that has passed all its probes so far.
#[derive(Clone, Copy, Default)]
struct Survivor {
    state: State,
    index: usize,
}

impl<L: Layout> Prober<L> {
    /// Calls `visit` with the probes of each key in order, having called `fetch` on their cells
    /// well before.
    #[inline(always)]
    pub fn pipeline<A: Answer>(
        self,
        keys: &[impl Key],
        out: &mut [A],
        fetch: impl Fn(usize),
        mut visit: impl FnMut(&[Spot]) -> bool,
    ) {
        let mut run = {
            #[inline(always)]
            |width| {
                ring(
                    keys,
                    out,
                    width,
                    #[inline(always)]
                    |key, spots: &mut [Spot]| {
                        let mut state = self.start(key);
                        for spot in spots {
                            *spot = self.locate(&mut state);
                            fetch(spot.cell);
                        }
                    },
                    #[inline(always)]
                    |spots| A::keep(visit(spots)),
                );
            }
        };
        // A constant width removes the inner loops from the commonest case.
        if self.probes == 1 { run(1) } else { run(self.probes as usize) }
    }

    #[inline]
    pub(crate) fn insert_many<A: Answer>(
        self,
        lines: &mut [Line],
        keys: &[impl Key],
        out: &mut [A],
    ) {
        let direct = size_of_val(lines) <= NEAR_BYTES || keys.len() < FEW_KEYS;
        let cells: &mut [L::Cell] = must_cast_slice_mut(lines);
        dispatch!(self.level(), simd => {
            let (this, cells) = (self, &mut *cells);
            let memory = Prefetcher::new(cells);
            let mut set = { #[inline(always)] |spot: Spot| L::set(simd, &mut cells[spot.cell], spot.picks) };
            if direct {
                for (key, new) in keys.iter().zip(out) {
                    *new = A::keep(this.any(key, #[inline(always)] |spot| set(spot)));
                }
            } else {
                this.pipeline(keys, out, |cell| memory.fetch(cell), #[inline(always)] |spots| {
                    let mut new = false;
                    for &spot in spots { new |= set(spot); }
                    new
                });
            }
        });
    }

    #[inline]
    pub(crate) fn contains_many(self, lines: &[Line], keys: &[impl Key], out: &mut [bool]) {
        let cells: &[L::Cell] = must_cast_slice(lines);
        let memory = Prefetcher::new(cells);
        dispatch!(self.level(), simd => self.test_many(
            size_of_val(cells),
            keys,
            out,
            move |cell| memory.fetch(cell),
            #[inline(always)]
            move |spot| L::test(simd, &cells[spot.cell], spot.picks),
        ));
    }

    /// Tells for each key whether all its probes pass `test`.
    #[inline(always)]
    pub(crate) fn test_many(
        self,
        filter_bytes: usize,
        keys: &[impl Key],
        out: &mut [bool],
        fetch: impl Fn(usize) + Copy,
        test: impl Fn(Spot) -> bool + Copy,
    ) {
        let near = filter_bytes <= NEAR_BYTES;
        if keys.len() < FEW_KEYS || (near && self.probes == 1) {
            for (key, present) in keys.iter().zip(out) {
                *present = self.all(key, test);
            }
        } else if self.probes == 1 {
            self.pipeline(
                keys,
                out,
                fetch,
                #[inline(always)]
                |spots| test(spots[0]),
            );
        } else {
            let mut survivors = [Survivor::default(); CHUNK];
            for (keys, out) in keys.chunks(CHUNK).zip(out.chunks_mut(CHUNK)) {
                let mut live = &mut survivors[..keys.len()];
                for (index, (survivor, key)) in live.iter_mut().zip(keys).enumerate() {
                    *survivor = Survivor { state: self.start(key), index };
                }
                for _ in 0..self.probes {
                    let count = self.round(live, (!near).then_some(fetch), test);
                    live = &mut live[..count];
                }
                out.fill(false);
                live.iter().for_each(|survivor| out[survivor.index] = true);
            }
        }
    }

    /// Makes one probe for each live key, moves those that pass to the front, and counts them.
    /// An absent key so stops at its first miss, with no branch to mispredict.
    #[inline(always)]
    fn round(
        self,
        live: &mut [Survivor],
        fetch: Option<impl Fn(usize)>,
        test: impl Fn(Spot) -> bool,
    ) -> usize {
        let live = Cell::from_mut(live).as_slice_of_cells();
        let advance = {
            #[inline(always)]
            |survivor: &Cell<Survivor>| {
                let mut survivor = survivor.get();
                (self.locate(&mut survivor.state), survivor)
            }
        };
        let mut count = 0;
        let mut sift = {
            #[inline(always)]
            |(spot, survivor)| {
                live[count].set(survivor);
                count += usize::from(test(spot));
            }
        };
        match fetch {
            None => {
                for survivor in live {
                    sift(advance(survivor))
                }
            }
            Some(fetch) => ring(
                live,
                &mut unread(live.len()),
                1,
                #[inline(always)]
                |survivor, slot: &mut [(Spot, Survivor)]| {
                    slot[0] = advance(survivor);
                    fetch(slot[0].0.cell);
                },
                #[inline(always)]
                |slot| sift(slot[0]),
            ),
        }
        count
    }
}
