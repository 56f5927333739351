//! Arithmetic on all the counters of a line at once, a digit at a time.

use bloomlab_blocked::vector::{any, load, mask, store};
use bloomlab_core::Bitmap;
use bloomlab_core::variant::{Bits, BitsMut, LINE_BITS, Line, Spot, words};
use fearless_simd::{prelude::*, u64x8};

use crate::excess::Excess;

/// Adds one to the picked counters, and tells whether any was zero. Those that the planes cannot
/// take further are passed to `overflow`.
#[inline(always)]
pub(crate) fn increment<S: Simd>(
    simd: S,
    present: &mut [Line],
    planes: &mut [impl BitsMut],
    Spot { cell, picks }: Spot,
    overflow: impl FnOnce([u64; 8]),
) -> bool {
    let (picked, was_present) = (mask(simd, picks), load(simd, &present[cell]));
    store(was_present | picked, &mut present[cell]);
    let mut carry = picked & was_present;
    for plane in &mut *planes {
        let line = &mut plane.lines_mut()[cell];
        let digits = load(simd, line);
        store(digits ^ carry, line);
        carry &= digits;
    }
    if any(carry) {
        // These wrapped to zero, and go back to all ones.
        for plane in planes {
            let line = &mut plane.lines_mut()[cell];
            store(load(simd, line) | carry, line);
        }
        overflow(carry.to_array());
    }
    any(picked & !was_present)
}

/// Takes one from the picked counters. One at zero stays there: it can be picked when a false
/// positive is removed and two of its probes share a line.
#[inline(always)]
pub(crate) fn decrement<S: Simd>(
    simd: S,
    present: &mut [Line],
    planes: &mut [Bitmap],
    excess: &mut Excess,
    Spot { cell, picks }: Spot,
) {
    let (mut picked, was_present) = (mask(simd, picks), load(simd, &present[cell]));
    let mut above_one = u64x8::splat(simd, 0);
    for plane in &*planes {
        above_one |= load(simd, &plane.lines()[cell]);
    }
    if excess.may_hold(cell, picks) {
        let mut full = picked;
        for plane in &*planes {
            full &= load(simd, &plane.lines()[cell]);
        }
        picked &= !u64x8::load_array(simd, take_excess(excess, full.to_array(), cell));
    }
    store(was_present & !(picked & !above_one), &mut present[cell]);
    let mut borrow = picked & above_one;
    for plane in planes {
        let line = &mut plane.lines_mut()[cell];
        let digits = load(simd, line);
        store(digits ^ borrow, line);
        borrow &= !digits;
    }
}

/// Adds one to the excess of each counter in `overflowed`.
#[inline(never)]
pub(crate) fn add_excess(excess: &mut Excess, overflowed: [u64; 8], cell: usize) {
    for bit in set_bits(overflowed, cell) {
        excess.update(bit, |count| count.saturating_add(1));
    }
}

/// Takes one from the excess of each counter in `full` that has any, and returns those.
#[inline(never)]
fn take_excess(excess: &mut Excess, full: [u64; 8], cell: usize) -> [u64; 8] {
    let mut taken = [0; 8];
    for bit in set_bits(full, cell) {
        let had_any = excess.update(bit, |count| count.saturating_sub(1)) > 0;
        taken[(bit % LINE_BITS / 64) as usize] |= u64::from(had_any) << (bit % 64);
    }
    taken
}

/// Adds another filter's line of counters to ours, which has at least as many planes, and returns
/// the counters that wrapped.
#[inline]
pub(crate) fn add(
    present: &mut Line,
    also_present: &Line,
    planes: &mut [Bitmap],
    added: &[Bitmap],
    cell: usize,
) -> [u64; 8] {
    // An extra is a count less one, so where both are present the extras' sum is one short.
    let mut carry = zip(present, also_present, |a, b| a & b);
    *present = zip(present, also_present, |a, b| a | b);
    for (digit, plane) in planes.iter_mut().enumerate() {
        let ours = &mut plane.lines_mut()[cell];
        let theirs = added.get(digit).map_or(&[0; 64], |plane| &plane.lines()[cell]);
        for ((ours, theirs), carry) in ours.iter_mut().zip(theirs).zip(&mut carry) {
            let either = *ours ^ theirs;
            (*ours, *carry) = (either ^ *carry, *ours & theirs | either & *carry);
        }
    }
    to_words(&carry)
}

#[inline(always)]
pub(crate) fn zip(a: &Line, b: &Line, merge: impl Fn(u8, u8) -> u8) -> Line {
    core::array::from_fn(|i| merge(a[i], b[i]))
}

/// Comparing with zeros would call `memcmp`, at several times the cost.
#[inline(always)]
pub(crate) fn is_empty(line: &Line) -> bool {
    words(line).fold(0, |any, word| any | word) == 0
}

#[inline(always)]
pub(crate) fn to_words(line: &Line) -> [u64; 8] {
    let mut words = words(line);
    core::array::from_fn(|_| words.next().unwrap_or(0))
}

/// The filter's bit numbers for the bits set in `words`, which are those of line `cell`.
#[inline]
pub(crate) fn set_bits(mut words: [u64; 8], cell: usize) -> impl Iterator<Item = u64> {
    // Walking a mask of the words spares a mispredicted branch for each.
    let mut occupied = (0..8).fold(0u8, |mask, i| mask | u8::from(words[i] != 0) << i);
    core::iter::from_fn(move || {
        let i = occupied.trailing_zeros() as usize;
        let word = words.get_mut(i)?;
        let bit = cell as u64 * LINE_BITS + i as u64 * 64 + u64::from(word.trailing_zeros());
        *word &= *word - 1;
        occupied ^= u8::from(*word == 0) << i;
        Some(bit)
    })
}
