//! The remainders of a bin's 64 slots, stored sideways.
//!
//! Plane *d* is a word that holds binary digit *d* of every slot's remainder, with slot *i* in bit
//! *i*. One operation on a plane so works on all the slots at once, and one vector operation on
//! eight planes. Nothing here depends on the width of a remainder but the number of planes.
//!
//! These functions take a whole bin, with the two words that come before its planes, so that a bin
//! of one cache line is one vector. If a bin is not a whole number of vectors, its last vector
//! overlaps the one before. A bin of less than a vector is worked on a word at a time.

use core::ops::BitOr;

use bloomlab_core::kit::is_avx512;
use fearless_simd::{mask64x8, prelude::*, u64x4, u64x8};

use crate::shape::{HEADER_WORDS, LANES};

/// The slots whose remainder is `remainder`, a bit for each. Empty slots hold zero, and can match.
///
/// ```text
/// differs = 0
/// for each plane:  differs |= plane xor (its digit of the remainder, in all 64 bits)
/// return not differs
/// ```
#[inline(always)]
pub(super) fn matching<S: Simd>(simd: S, bin: &[u64], remainder: u64) -> u64 {
    let digits = remainder << HEADER_WORDS;
    let Some(last) = bin.len().checked_sub(LANES) else {
        let differs = (HEADER_WORDS..bin.len()).map(|at| bin[at] ^ spread_one(digits >> at));
        return !differs.fold(0, BitOr::bitor);
    };
    let compare = {
        #[inline(always)]
        |at: usize, words| u64x8::from_slice(simd, words) ^ spread(simd, digits >> at)
    };
    // The header is in the first two lanes of the first vector, and must not count.
    let mut differs = compare(0, &bin[..LANES]) & spread(simd, u64::MAX << HEADER_WORDS);
    for (vector, words) in bin[..bin.len() - 1].chunks_exact(LANES).enumerate().skip(1) {
        differs |= compare(vector * LANES, words);
    }
    if last > 0 {
        // In a bin of nine words the last vector has a word of the header too.
        differs |= compare(last, &bin[last..]) & spread(simd, u64::MAX << HEADER_WORDS >> last);
    }
    let (low, high) = differs.split();
    let (low, high) = (low | high).split();
    let pair = low | high;
    !(pair[0] | pair[1])
}

/// Moves `slot` and all above it up by one, and writes `remainder` in the gap. The top slot has
/// to be empty. The caller writes the header afterwards.
#[inline(always)]
pub(super) fn insert<S: Simd>(simd: S, bin: &mut [u64], slot: u64, remainder: u64) {
    let (digits, upper) = (remainder << HEADER_WORDS, slot.wrapping_neg());
    // Adding the upper part of a plane to the plane doubles that part, which moves it up a slot.
    rewrite(
        simd,
        bin,
        #[inline(always)]
        |at, plane| (plane + (plane & upper)) | (spread_one(digits >> at) & slot),
        #[inline(always)]
        |at, planes| (planes + (planes & upper)) | (spread(simd, digits >> at) & slot),
    );
}

/// Drops `slot`, and moves all above it down by one. The caller writes the header afterwards.
#[inline(always)]
pub(super) fn remove<S: Simd>(simd: S, bin: &mut [u64], slot: u64) {
    let lower = slot - 1;
    rewrite(
        simd,
        bin,
        #[inline(always)]
        |_, plane| (plane & lower) | (plane >> 1 & !lower),
        #[inline(always)]
        |_, planes| (planes & lower) | (planes >> 1 & !u64x8::splat(simd, lower)),
    );
}

/// Replaces every plane with what `one` or `eight` makes of it. Both are also given the position
/// of their first word. The header may be overwritten.
#[inline(always)]
fn rewrite<S: Simd>(
    simd: S,
    bin: &mut [u64],
    one: impl Fn(usize, u64) -> u64,
    eight: impl Fn(usize, u64x8<S>) -> u64x8<S>,
) {
    let Some(last) = bin.len().checked_sub(LANES) else {
        (HEADER_WORDS..bin.len()).for_each(|at| bin[at] = one(at, bin[at]));
        return;
    };
    // This is read before anything is written, so that where it overlaps it writes the same values.
    let last_vector = eight(last, u64x8::from_slice(simd, &bin[last..]));
    for (vector, words) in bin[..last + LANES - 1].chunks_exact_mut(LANES).enumerate() {
        eight(vector * LANES, u64x8::from_slice(simd, words)).store_slice(words);
    }
    last_vector.store_slice(&mut bin[last..]);
}

/// The lowest bit of `digits`, in all 64 bits.
#[inline(always)]
const fn spread_one(digits: u64) -> u64 {
    (digits & 1).wrapping_neg()
}

/// Each of the lowest eight bits of `digits`, in all 64 bits of its lane.
#[inline(always)]
fn spread<S: Simd>(simd: S, digits: u64) -> u64x8<S> {
    if is_avx512(simd) {
        // The digits can go straight to a mask register.
        let (ones, zeros) = (u64x8::splat(simd, u64::MAX), u64x8::splat(simd, 0));
        return mask64x8::from_bitmask(simd, digits).select(ones, zeros);
    }
    let low = u64x4::load_array_ref(simd, &SPREAD.0[digits as usize % 16]);
    low.combine(u64x4::load_array_ref(simd, &SPREAD.0[digits as usize / 16 % 16]))
}

#[repr(align(64))]
struct Spread([[u64; 4]; 16]);

/// Half of what [`spread`] returns, for every four digits. A load is quicker than working it out.
const SPREAD: &Spread = &{
    let mut table = [[0; 4]; 16];
    let mut i = 0;
    while i < 16 * 4 {
        let (digits, lane) = (i / 4, i % 4);
        table[digits][lane] = spread_one(digits as u64 >> lane);
        i += 1;
    }
    Spread(table)
};
