//! Arithmetic on all the counters of a line at once, a digit at a time.
//!
//! It is ripple-carry addition, done on 512 counters side by side. To add one to those in a mask:
//!
//! ```text
//! carry = mask & present          a counter at zero only has its bit set in the bitmap
//! for each plane, lowest first:
//!     plane, carry = plane ^ carry, plane & carry
//! ```

use alloc::vec::Vec;

use bloomlab_blocked::line::{any, load, mask, store};
use bloomlab_core::kit::{LINE_BITS, Line, Lines, Prefetcher, Probe, words};
use fearless_simd::{prelude::*, u64x8};

use crate::overflow::Overflow;

/// Adds one to the probed counters, and tells whether any was zero. Those that the planes cannot
/// take further are passed to `overflow`.
#[inline(always)]
pub(crate) fn increment<S: Simd>(
    simd: S,
    present: &mut [Line],
    planes: &mut [impl AsMut<[Line]>],
    Probe { block: index, positions }: Probe,
    overflow: impl FnOnce([u64; 8]),
) -> bool {
    let (probed, was_present) = (mask(simd, positions), load(simd, &present[index]));
    store(was_present | probed, &mut present[index]);
    let mut carry = probed & was_present;
    for plane in &mut *planes {
        let line = &mut plane.as_mut()[index];
        let digits = load(simd, line);
        store(digits ^ carry, line);
        carry &= digits;
    }
    if any(carry) {
        // These wrapped to zero, and go back to all ones.
        for plane in planes {
            let line = &mut plane.as_mut()[index];
            store(load(simd, line) | carry, line);
        }
        overflow(carry.to_array());
    }
    any(probed & !was_present)
}

/// Takes one from each probed counter: from its overflow if it has any, else from its planes if they
/// are not zero, and else by clearing its bit in the bitmap. One at zero stays there: it can be probed when a false
/// positive is removed and two of its probes share a line.
#[inline(always)]
pub(crate) fn decrement<S: Simd>(
    simd: S,
    present: &mut [Line],
    planes: &mut [Lines],
    overflow: &mut Overflow,
    Probe { block: index, positions }: Probe,
) {
    let (mut probed, was_present) = (mask(simd, positions), load(simd, &present[index]));
    let mut above_one = u64x8::splat(simd, 0);
    for plane in &*planes {
        above_one |= load(simd, &plane[index]);
    }
    if overflow.may_hold(index, positions) {
        let mut full = probed;
        for plane in &*planes {
            full &= load(simd, &plane[index]);
        }
        probed &= !u64x8::load_array(simd, take_overflow(overflow, full.to_array(), index));
    }
    store(was_present & !(probed & !above_one), &mut present[index]);
    let mut borrow = probed & above_one;
    for plane in planes {
        let line = &mut plane.as_mut()[index];
        let digits = load(simd, line);
        store(digits ^ borrow, line);
        borrow &= !digits;
    }
}

/// Adds one to the overflow of each counter in `overflowed`.
#[inline(never)]
pub(crate) fn add_overflow(overflow: &mut Overflow, overflowed: [u64; 8], index: usize) {
    for bit in set_bits(overflowed, index) {
        overflow.update(bit, |count| count.saturating_add(1));
    }
}

/// Takes one from the overflow of each counter in `full` that has any, and returns those.
#[inline(never)]
fn take_overflow(overflow: &mut Overflow, full: [u64; 8], index: usize) -> [u64; 8] {
    let mut taken = [0; 8];
    for bit in set_bits(full, index) {
        let had_any = overflow.update(bit, |count| count.saturating_sub(1)) > 0;
        taken[(bit % LINE_BITS / 64) as usize] |= u64::from(had_any) << (bit % 64);
    }
    taken
}

/// Adds another filter's line of counters to ours, which has at least as many planes, and returns
/// the counters that wrapped.
#[inline(always)]
pub(crate) fn add(
    present: &mut Line,
    also_present: &Line,
    planes: &mut [Lines],
    added: &[Lines],
    index: usize,
) -> [u64; 8] {
    // Repeats are a count less one, so where both are present their sum is one short.
    let mut carry = zip(present, also_present, |a, b| a & b);
    *present = zip(present, also_present, |a, b| a | b);
    for (digit, plane) in planes.iter_mut().enumerate() {
        let ours = &mut plane.as_mut()[index];
        let theirs = added.get(digit).map_or(&[0; 64], |plane| &plane[index]);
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

/// The filter's bit numbers for the bits set in `words`, which are those of line `index`.
#[inline]
pub(crate) fn set_bits(mut words: [u64; 8], index: usize) -> impl Iterator<Item = u64> {
    // Walking a mask of the words spares a mispredicted branch for each.
    let mut occupied = (0..8).fold(0u8, |mask, i| mask | u8::from(words[i] != 0) << i);
    core::iter::from_fn(move || {
        let i = occupied.trailing_zeros() as usize;
        let word = words.get_mut(i)?;
        let bit = index as u64 * LINE_BITS + i as u64 * 64 + u64::from(word.trailing_zeros());
        *word &= *word - 1;
        occupied ^= u8::from(*word == 0) << i;
        Some(bit)
    })
}

/// A function that prefetches a line of the bitmap and of every plane. It holds no borrow.
#[inline(always)]
pub(crate) fn fetch_all<P: AsMut<[Line]>>(
    present: &[Line],
    planes: &mut [P],
) -> impl Fn(usize) + use<P> {
    let mut of = |plane: usize| Prefetcher::new(planes[plane].as_mut());
    let (present, ones, twos) = (Prefetcher::new(present), of(0), of(1));
    let higher: Vec<_> = planes[2..].iter_mut().map(|it| Prefetcher::new(it.as_mut())).collect();
    move |index| [present, ones, twos].iter().chain(&higher).for_each(|lines| lines.fetch(index))
}
