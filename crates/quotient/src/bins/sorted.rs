//! The work on a bin that needs its remainders in order: spilling, splitting, listing and checking.
//!
//! A sorted bin is canonical: its words depend only on the entries that it holds.

use core::iter;
use core::ops::{BitAnd, BitOr, BitXor, Deref, DerefMut, Not, Shl, Shr};

use bloomlab_core::kit::eight;
use fearless_simd::{prelude::*, u64x8};

use super::{Bin, OCCUPIED, RUN_ENDS};
use crate::shape::{Entry, HEADER_WORDS, MAX_BIN_WORDS, MAX_COPIES, SLOTS};

const EVEN_SLOTS: u64 = 0x5555_5555_5555_5555;

/// The word with its lowest `count` bits set, for a count up to 64.
#[inline(always)]
fn low_bits(count: u32) -> u64 {
    !u64::MAX.unbounded_shl(count)
}

/// The positions of the set bits of `word`, from the lowest up.
fn set_bits(mut word: u64) -> impl Iterator<Item = u32> {
    iter::from_fn(move || {
        let position = word.trailing_zeros();
        word &= word.checked_sub(1)?;
        Some(position)
    })
}

/// Whether `word` has [`MAX_COPIES`] set bits in a row.
#[inline(always)]
fn has_long_streak(word: u64) -> bool {
    (1..MAX_COPIES).fold(word, |starts, by| starts & word >> by) != 0
}

/// A word of one bin, or the same word of several bins side by side in a vector.
trait Lanes:
    Copy
    + BitAnd<Output = Self>
    + BitAnd<u64, Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    fn is_zero(self) -> bool;
}

impl Lanes for u64 {
    #[inline(always)]
    fn is_zero(self) -> bool {
        self == 0
    }
}

impl<S: Simd> Lanes for u64x8<S> {
    #[inline(always)]
    fn is_zero(self) -> bool {
        self.simd_eq(0).all_true()
    }
}

/// Those of the `followed` slots whose remainder is greater than the next slot's.
#[inline(always)]
fn out_of_order<T: Lanes>(followed: T, planes: &[T]) -> T {
    // Planes go from the lowest digit up, so the highest digit that differs decides.
    // It starts as 0 in every followed slot, and the others are masked off below.
    let mut greater = !followed;
    for &plane in planes {
        let differs = plane ^ (plane >> 1);
        greater = (differs & plane) | (!differs & greater);
    }
    followed & greater
}

/// Sorts every run at once, by swapping neighbours that are out of order until none are. Runs are
/// short, so a few rounds are enough.
#[inline(always)]
fn sort_runs<T: Lanes>(followed: T, planes: &mut [T]) {
    loop {
        let out_of_order = out_of_order(followed, planes);
        if out_of_order.is_zero() {
            return;
        }
        // Two swaps cannot share a slot. Where they would, the one at the odd slot waits.
        let even = out_of_order & EVEN_SLOTS;
        let swaps = out_of_order & !(even << 1 | even >> 1);
        for plane in &mut *planes {
            let differs = (*plane ^ *plane >> 1) & swaps;
            *plane = *plane ^ (differs | differs << 1);
        }
    }
}

/// Sorts all the bins in `words`, eight side by side. One at a time, each would cost a mispredicted
/// branch, since they need different numbers of rounds.
#[inline(always)]
pub(crate) fn sort_all<S: Simd>(simd: S, bin_words: usize, words: &mut [u64]) {
    let mut planes = [u64x8::splat(simd, 0); MAX_BIN_WORDS];
    let planes = &mut planes[HEADER_WORDS..bin_words];
    let mut eights = words.chunks_exact_mut(8 * bin_words);
    for bins in &mut eights {
        let followed = eight(|bin| Bin(&bins[bin * bin_words..][..bin_words]).followed());
        for (word, plane) in (HEADER_WORDS..).zip(&mut *planes) {
            *plane = u64x8::load_array(simd, eight(|bin| bins[bin * bin_words + word]));
        }
        sort_runs(u64x8::load_array(simd, followed), planes);
        for (word, plane) in (HEADER_WORDS..).zip(&*planes) {
            eight(|bin| bins[bin * bin_words + word] = plane[bin]);
        }
    }
    for words in eights.into_remainder().chunks_exact_mut(bin_words) {
        Bin(words).sort();
    }
}

impl<W: Deref<Target = [u64]>> Bin<W> {
    /// The slots that have another of their run after them.
    #[inline(always)]
    fn followed(&self) -> u64 {
        low_bits(self.len()) & !self.0[RUN_ENDS]
    }

    /// The slots whose remainder equals the next in their run.
    #[inline(always)]
    pub(crate) fn repeated(&self) -> u64 {
        let differs = self.planes().iter().fold(0, |differs, plane| differs | (plane ^ plane >> 1));
        self.followed() & !differs
    }

    /// The greatest entry of a bin that is not empty, sorted or not.
    #[inline(always)]
    pub(crate) fn greatest(&self) -> Entry {
        let last_slot = self.len() - 1;
        let earlier_ends = self.0[RUN_ENDS] ^ (1 << last_slot);
        let mut candidates = low_bits(last_slot + 1) & !low_bits(64 - earlier_ends.leading_zeros());
        // From the highest digit down, keep the slots that have a one there, if any do.
        let mut remainder = 0;
        for plane in self.planes().iter().rev() {
            let with_one = candidates & plane;
            candidates = core::hint::select_unpredictable(with_one != 0, with_one, candidates);
            remainder = remainder << 1 | u64::from(with_one != 0);
        }
        Entry { bucket: self.0[OCCUPIED].ilog2(), remainder }
    }

    /// Its entries, slot by slot.
    pub(crate) fn into_entries(self) -> impl Iterator<Item = Entry> {
        let mut buckets = self.0[OCCUPIED];
        (0..self.len()).map(move |slot| {
            let bucket = buckets.trailing_zeros();
            // After the end of a run, go on to the next occupied bucket.
            buckets &= buckets - (self.0[RUN_ENDS] >> slot & 1);
            let digits = self.planes().iter().rev().map(|plane| plane >> slot & 1);
            Entry { bucket, remainder: digits.fold(0, |high, digit| high << 1 | digit) }
        })
    }

    /// Checks that any words at all are a sorted bin, with at most [`MAX_COPIES`] of each entry.
    #[inline(always)]
    pub(crate) fn check(&self) -> Result<(), &'static str> {
        if self.0[OCCUPIED].count_ones() != self.0[RUN_ENDS].count_ones() {
            Err("has more or fewer runs than occupied buckets")
        } else if self.planes().iter().fold(0, |used, plane| used | plane) > low_bits(self.len()) {
            Err("has bits set in an empty slot")
        } else if out_of_order(self.followed(), self.planes()) != 0 {
            Err("has a run that is out of order")
        } else if has_long_streak(self.repeated()) {
            Err("has too many copies of a fingerprint")
        } else {
            Ok(())
        }
    }

    /// Shares the entries of a sorted bin between two bins that have one plane less: buckets 0
    /// to 31 go to the first and the rest to the second, and the top digit of each remainder
    /// becomes the bottom digit of its bucket. That leaves the slots in the order that they had.
    #[inline(always)]
    pub(crate) fn split(&self, Bin(lower): Bin<&mut [u64]>, Bin(upper): Bin<&mut [u64]>) {
        let Some((&top_digits, planes)) = self.planes().split_last() else { return };
        // A run divides where its top digits go from 0 to 1. So its bucket's lower half is
        // occupied if its first slot has a 0, and the upper half if its last slot has a 1.
        let ends = self.0[RUN_ENDS];
        let mut occupied = [0; 2];
        let mut first_slot = 0;
        let mut lower_len = 0;
        for (bucket, last_slot) in set_bits(self.0[OCCUPIED]).zip(set_bits(ends)) {
            let halves = (!top_digits >> first_slot & 1) | (top_digits >> last_slot & 1) << 1;
            let is_upper = u64::from(bucket) >= SLOTS / 2;
            occupied[usize::from(is_upper)] |= halves << (2 * bucket % 64);
            first_slot = last_slot + 1;
            lower_len = core::hint::select_unpredictable(is_upper, lower_len, first_slot);
        }
        [lower[OCCUPIED], upper[OCCUPIED]] = occupied;

        let divide = |word: u64| [word & low_bits(lower_len), word.unbounded_shr(lower_len)];
        let new_ends = self.followed() & (top_digits ^ top_digits >> 1);
        [lower[RUN_ENDS], upper[RUN_ENDS]] = divide(ends | new_ends);
        let halves = lower[HEADER_WORDS..].iter_mut().zip(&mut upper[HEADER_WORDS..]);
        for (&plane, (lower, upper)) in planes.iter().zip(halves) {
            [*lower, *upper] = divide(plane);
        }
    }
}

impl<W: DerefMut<Target = [u64]>> Bin<W> {
    /// Puts each run in order.
    #[inline(always)]
    pub(crate) fn sort(&mut self) {
        sort_runs(self.followed(), &mut self.0[HEADER_WORDS..]);
    }
}
