//! The mixing of `hash.rs`, for eight keys at once.
//!
//! Vectors multiply only 32 bits by 32, so a 128-bit product is put together from four such
//! products, as in long multiplication. That is some twenty instructions for eight keys, where
//! scalar code takes about eight for each.

use fearless_simd::{prelude::*, u64x8};

use super::prefetch_keys_after;
use super::text::prefetch_text_after;
use crate::Key;
use crate::hash::{FOLD, MixedSeed, STEP, State};

/// One number for each of eight keys.
pub type Eight = [u64; 8];

/// Yes or no for each of eight keys: a bit for each, the first lowest.
#[derive(Clone, Copy, Debug)]
pub struct Answers(pub u8);

impl Answers {
    /// What `answer` says for each key's number.
    #[inline(always)]
    pub fn from_fn(mut answer: impl FnMut(usize) -> bool) -> Self {
        let bytes = eight(
            #[inline(always)]
            |i| u8::from(answer(i)),
        );
        // The product has a copy of every byte's bit in its top byte.
        Self((u64::from_le_bytes(bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8)
    }

    /// One `bool` for each key.
    #[inline(always)]
    pub fn to_array(self) -> [bool; 8] {
        // The product is eight copies, nine bits apart, so each byte's top bit is a different key's.
        let spread = u64::from(self.0).wrapping_mul(0x8040_2010_0804_0201);
        let bytes = (spread >> 7 & 0x0101_0101_0101_0101).to_be_bytes();
        eight(|i| bytes[i] != 0)
    }
}

/// Whether `simd` multiplies faster than scalar code. A constant once inlined.
#[inline(always)]
pub fn multiplies_well(simd: impl Simd) -> bool {
    #[cfg(target_arch = "x86_64")]
    return simd.level().as_avx2().is_some();
    #[cfg(not(target_arch = "x86_64"))]
    return {
        _ = simd;
        false
    };
}

/// `array::from_fn`, but certain to be inlined, and so compiled with the vector instructions.
#[inline(always)]
pub fn eight<T>(mut f: impl FnMut(usize) -> T) -> [T; 8] {
    [f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7)]
}

/// [`MixedSeed::start`] for the first eight of `keys`. Those that follow are prefetched.
#[inline(always)]
pub fn start_eight<S: Simd>(simd: S, seed: MixedSeed, keys: &[[impl Key; 8]]) -> Eight {
    prefetch_keys_after(keys, 0);
    let mut digests = [0; 8];
    for (i, (digest, key)) in digests.iter_mut().zip(&keys[0]).enumerate() {
        prefetch_text_after(keys.as_flattened(), i);
        *digest = key.digest();
    }
    if !multiplies_well(simd) {
        return eight(|i| seed.start(digests[i]).0);
    }
    let (high, low) = wide_product(u64x8::load_array(simd, digests) ^ seed.0, FOLD);
    (high ^ low).to_array()
}

/// [`State::draw`] for each state. A range above 32 bits has to be marked `is_wide`, or the draws
/// are wrong, though still below it.
#[inline(always)]
pub(super) fn draw_eight<S: Simd>(simd: S, states: &mut Eight, range: u64, is_wide: bool) -> Eight {
    if !multiplies_well(simd) {
        return eight(|i| {
            let mut state = State(states[i]);
            let drawn = state.draw(range);
            states[i] = state.0;
            drawn
        });
    }
    let stepped = step(u64x8::load_array(simd, *states));
    *states = stepped.to_array();
    if is_wide {
        return wide_product(stepped, range).0.to_array();
    }
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = simd.level().as_avx512() {
        return super::x86::high_narrow_avx512(avx512, *states, range);
    }
    ((product(stepped >> 32, range) + (product(stepped, range) >> 32)) >> 32).to_array()
}

const LOW: u64 = u32::MAX as u64;

/// The first half of [`State::draw`].
#[inline(always)]
pub(crate) fn step<S: Simd>(a: u64x8<S>) -> u64x8<S> {
    #[cfg(target_arch = "x86_64")]
    if a.simd.level().as_avx512().is_some() {
        return a * STEP;
    }
    product(a, STEP) + ((product(a >> 32, STEP) + product(a, STEP >> 32)) << 32)
}

/// The high and the low half of each 128-bit product.
#[inline(always)]
fn wide_product<S: Simd>(a: u64x8<S>, b: u64) -> (u64x8<S>, u64x8<S>) {
    let lowest = product(a, b);
    let first_middle = product(a >> 32, b) + (lowest >> 32);
    let middle = product(a, b >> 32) + (first_middle & LOW);
    let high = product(a >> 32, b >> 32) + (first_middle >> 32) + (middle >> 32);
    (high, middle << 32 | lowest & LOW)
}

/// The products of the low 32 bits.
#[inline(always)]
fn product<S: Simd>(a: u64x8<S>, b: u64) -> u64x8<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = a.simd.level().as_avx512() {
        return u64x8::load_array(a.simd, super::x86::product_avx512(avx512, a.to_array(), b));
    } else if let Some(avx2) = a.simd.level().as_avx2() {
        return u64x8::load_array(a.simd, super::x86::product_avx2(avx2, a.to_array(), b));
    }
    (a & LOW) * (b & LOW)
}
