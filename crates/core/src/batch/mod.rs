//! Batches: many keys in flight, so that their cache misses overlap.
//!
//! Everything here is inlined into one dispatched function, closures included. A closure that
//! is not would be compiled without the vector instructions.

pub(crate) mod lookup;

use bytemuck::must_cast_slice_mut;
use fearless_simd::{Simd, dispatch};

use crate::Key;
use crate::cpu::Prefetcher;
use crate::layout::{Layout, MAX_HASHES, Spot};
use crate::lines::Line;
use crate::prober::{NEAR_BYTES, Prober};

/// How many probes are located, and prefetched, ahead of the one being made.
const AHEAD: usize = 128;
const _: () = assert!(AHEAD >= MAX_HASHES as usize, "the ring holds at least one key");

/// Keys that are drawn from an iterator at once.
pub(crate) const CHUNK: usize = 1024;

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

/// Runs `locate` on each input `ahead` inputs before `visit`, handing over `width` slots from one
/// to the other. Inputs are visited in order.
#[inline(always)]
fn ring<I, T: Copy, A>(
    inputs: &[I],
    out: &mut [A],
    width: usize,
    ahead: usize,
    blank: T,
    mut locate: impl FnMut(&I, &mut [T]),
    mut visit: impl FnMut(&[T]) -> A,
) {
    let mut slots = [blank; AHEAD];
    let mut laps = inputs.chunks(ahead);
    for (i, input) in laps.next().unwrap_or_default().iter().enumerate() {
        locate(input, &mut slots[i * width..][..width]);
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

impl<L: Layout> Prober<L> {
    /// Whether single calls beat setting up a batch. In the cache there are no misses to overlap,
    /// so it takes more work to repay.
    #[inline(always)]
    pub(crate) fn is_few(self, keys: usize, filter_bytes: usize) -> bool {
        let hashes = (self.probes * L::WORDS) as usize;
        keys < 16 || (keys.saturating_mul(hashes) < 1024 && filter_bytes <= NEAR_BYTES)
    }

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
                    AHEAD / width,
                    Spot::default(),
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

    pub(crate) fn insert_many<A: Answer>(
        self,
        lines: &mut [Line],
        keys: &[impl Key],
        out: &mut [A],
    ) {
        let cells = must_cast_slice_mut(lines);
        dispatch!(self.level(), simd => self.set_many(simd, cells, keys, out));
    }

    /// A function of its own, since what a closure captures is read again after every store.
    #[inline(always)]
    fn set_many<A: Answer>(
        self,
        simd: impl Simd,
        cells: &mut [L::Cell],
        keys: &[impl Key],
        out: &mut [A],
    ) {
        // In the cache, handing several probes through the ring costs more than it hides.
        if self.probes > 1 && size_of_val(cells) <= NEAR_BYTES {
            for (key, new) in keys.iter().zip(out) {
                *new = A::keep(self.set_all(
                    key,
                    #[inline(always)]
                    |spot| L::set(simd, &mut cells[spot.cell], spot.picks),
                ));
            }
            return;
        }
        let memory = Prefetcher::new(cells);
        self.pipeline(
            keys,
            out,
            |cell| memory.fetch(cell),
            #[inline(always)]
            |spots| {
                let mut new = false;
                for spot in spots {
                    new |= L::set(simd, &mut cells[spot.cell], spot.picks);
                }
                new
            },
        );
    }
}
