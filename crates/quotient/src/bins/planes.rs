//! The remainders of a bin's 64 slots, stored sideways.
//!
//! Plane *d* is a word that holds binary digit *d* of every slot's remainder, with slot *i* in bit
//! *i*. One operation on a plane so works on all the slots at once, and one vector operation on
//! eight planes. Nothing here depends on the width of a remainder but the number of planes.
//!
//! These functions take a whole bin, with the two words that come before its planes, so that a bin
//! of one cache line is one vector, and the header is updated with the planes.
//!
//! If a bin is not a whole number of vectors, its last vector overlaps the one before. A bin of
//! less than a vector is worked on a word at a time.

use core::ops::BitOr;

use bloomlab_core::kit::is_avx512;
use fearless_simd::{mask64x8, prelude::*, u64x4, u64x8};

use crate::shape::{HEADER_WORDS, LANES};

/// A value for each word of the header: `occupied`, then `run ends`.
type Header = [u64; HEADER_WORDS];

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

/// Moves `slot` and all above it up by one, in the planes and the run ends, and writes `remainder`
/// in the gap. Then sets the bits of `header` in the header. The top slot has to be empty.
#[inline(always)]
pub(super) fn insert<S: Simd>(simd: S, bin: &mut [u64], slot: u64, remainder: u64, header: Header) {
    let (digits, upper) = (remainder << HEADER_WORDS, slot.wrapping_neg());
    // Adding the upper part of a word to the word doubles that part, which moves it up a slot.
    if let (..LANES, [occupied, ends, planes @ ..]) = (bin.len(), &mut *bin) {
        let insert = |word: u64, new_bit| (word + (word & upper)) | new_bit;
        (*occupied, *ends) = (*occupied | header[0], insert(*ends, header[1]));
        for (digit, plane) in planes.iter_mut().enumerate() {
            *plane = insert(*plane, spread_one(remainder >> digit) & slot);
        }
        return;
    }
    let slot = u64x8::splat(simd, slot);
    let upper = u64x8::splat(simd, 0) - slot;
    let insert = {
        #[inline(always)]
        |at: usize, words: u64x8<S>, upper: u64x8<S>| {
            (words + (words & upper)) | (spread(simd, digits >> at) & slot)
        }
    };
    rewrite(
        simd,
        bin,
        // `occupied` is about buckets, not slots, and so does not move.
        #[inline(always)]
        |words| insert(0, words, upper & spread(simd, !1)) | with_header(simd, header, 0),
        #[inline(always)]
        |at, planes| insert(at, planes, upper),
    );
}

/// Drops the lowest of `slots` from the planes, and `end_slot` from the run ends, and moves all
/// above them down by one. Then flips the bit `emptied` in `occupied`.
#[inline(always)]
pub(super) fn remove<S: Simd>(simd: S, bin: &mut [u64], slots: u64, end_slot: u64, emptied: u64) {
    if let (..LANES, [occupied, ends, planes @ ..]) = (bin.len(), &mut *bin) {
        let remove = |word: u64, slots: u64| {
            let below = (slots - 1) & !slots;
            (word & below) | (word >> 1 & !below)
        };
        (*occupied, *ends) = (*occupied ^ emptied, remove(*ends, end_slot));
        planes.iter_mut().for_each(|plane| *plane = remove(*plane, slots));
        return;
    }
    let remove = {
        #[inline(always)]
        |words: u64x8<S>, slots: u64x8<S>| {
            let below = (slots - 1) & !slots;
            (words & below) | (words >> 1 & !below)
        }
    };
    rewrite(
        simd,
        bin,
        // `occupied` has no slot to drop, so all its bits count as below, and stay where they are.
        #[inline(always)]
        |words| {
            remove(words, with_header(simd, [0, end_slot], slots))
                ^ with_header(simd, [emptied, 0], 0)
        },
        #[inline(always)]
        |_, planes| remove(planes, u64x8::splat(simd, slots)),
    );
}

/// Replaces the vector that has the header with what `first` makes of it, and each of the others
/// with what `later` does, given also its position.
#[inline(always)]
fn rewrite<S: Simd>(
    simd: S,
    bin: &mut [u64],
    first: impl Fn(u64x8<S>) -> u64x8<S>,
    later: impl Fn(usize, u64x8<S>) -> u64x8<S>,
) {
    // Vectors that may overlap are read before any is written, so they agree on the planes that
    // they share. The first is written last, since only it gets the header right.
    let (first_vector, last) = (first(u64x8::from_slice(simd, &bin[..LANES])), bin.len() - LANES);
    if last > 0 {
        let last_vector = later(last, u64x8::from_slice(simd, &bin[last..]));
        for (i, words) in bin[LANES..last + LANES - 1].chunks_exact_mut(LANES).enumerate() {
            later((i + 1) * LANES, u64x8::from_slice(simd, words)).store_slice(words);
        }
        last_vector.store_slice(&mut bin[last..]);
    }
    first_vector.store_slice(&mut bin[..LANES]);
}

/// A bin's first vector, made of `header` and then `plane` in every other lane.
#[inline(always)]
fn with_header<S: Simd>(simd: S, header: Header, plane: u64) -> u64x8<S> {
    u64x8::load_array(simd, [header[0], header[1], plane, plane, plane, plane, plane, plane])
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
