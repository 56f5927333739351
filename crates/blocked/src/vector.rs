//! A line as one vector of eight words. The counting filter builds on these too.

use bloomlab_core::variant::Line;
use fearless_simd::{i64x4, prelude::*, u8x64, u64x8};

/// The words of `line`.
#[inline(always)]
pub fn load<S: Simd>(simd: S, line: &Line) -> u64x8<S> {
    little_endian(u8x64::load_array_ref(simd, line).bitcast())
}

/// Writes `words` to `line`.
#[inline(always)]
pub fn store<S: Simd>(words: u64x8<S>, line: &mut Line) {
    little_endian(words).bitcast::<u8x64<S>>().store_array(line);
}

#[inline(always)]
fn little_endian<S: Simd>(words: u64x8<S>) -> u64x8<S> {
    if cfg!(target_endian = "big") { words.swap_bytes() } else { words }
}

/// Whether any bit is set.
#[inline(always)]
pub fn any<S: Simd>(words: u64x8<S>) -> bool {
    let (low, high) = words.split();
    (low | high).simd_eq(0).any_false()
}

/// The eight bits that `picks` chooses.
#[inline(always)]
pub fn mask<S: Simd>(simd: S, picks: u64) -> u64x8<S> {
    u64x8::splat(simd, 1 << 63) >> shifts(simd, picks)
}

/// The low six bits of each byte of `picks`, in a word of its own.
#[inline(always)]
fn shifts<S: Simd>(simd: S, picks: u64) -> u64x8<S> {
    (u64x8::splat(simd, picks) >> u64x8::load_array(simd, [0, 8, 16, 24, 32, 40, 48, 56])) & 63
}

#[inline(always)]
pub(crate) fn test<S: Simd>(simd: S, line: &Line, picks: u64) -> bool {
    let (low, high) = (load(simd, line) << shifts(simd, picks)).split();
    (low & high).bitcast::<i64x4<S>>().simd_lt(0).all_true()
}

#[inline(always)]
pub(crate) fn set<S: Simd>(simd: S, line: &mut Line, picks: u64) -> bool {
    let (old, mask) = (load(simd, line), mask(simd, picks));
    store(old | mask, line);
    any(mask & !old)
}
