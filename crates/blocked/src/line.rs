//! One probe of a blocked filter: a cache line, and one bit in each of its eight words.
//!
//! A probe's `positions` hold a byte for each word. The byte's low six bits count from the word's
//! top, so shifting the word left by them moves the probed bit into the sign. Vectors can shift
//! all eight words at once, each by its own count, and then gather the signs.
//!
//! The counting filter builds on these functions too.

use bloomlab_core::kit::{CACHED_BYTES, Line, Probe, Prober, State, is_scalar, words};
use fearless_simd::{i64x4, prelude::*, u8x64, u64x8};

/// The low six bits of each byte.
pub(crate) const POSITIONS: u64 = 0x3f3f_3f3f_3f3f_3f3f;

/// Whether the bitmap stays in the second-level cache.
#[inline(always)]
pub(crate) fn is_cached(prober: Prober) -> bool {
    prober.range <= (CACHED_BYTES / size_of::<Line>()) as u64
}

/// A key's next probe, in a bitmap of `lines` lines.
#[inline(always)]
pub fn locate(state: &mut State, lines: u64) -> Probe {
    let positions = state.0 & POSITIONS;
    let block = state.draw(lines) as usize;
    // A multiply carries only upwards, so without this the low bytes would mix with nothing.
    state.0 = state.0.rotate_left(32);
    Probe { block, positions }
}

/// The bit that `positions` chooses in word number `word`, counted from the bottom.
#[inline(always)]
pub fn position(positions: u64, word: usize) -> u32 {
    (!positions >> (8 * word)) as u32 % 64
}

/// Whether all the probe's bits are set.
#[inline(always)]
pub fn test<S: Simd>(simd: S, line: &Line, positions: u64) -> bool {
    if is_scalar(simd) {
        let bits = words(line).enumerate().map(|(i, word)| word >> position(positions, i));
        return bits.fold(1, |all, bit| all & bit) != 0;
    }
    let (low, high) = (load(simd, line) << shifts(simd, positions)).split();
    (low & high).bitcast::<i64x4<S>>().simd_lt(0).all_true()
}

/// Sets the probe's bits, and tells whether any was clear.
#[inline(always)]
pub(crate) fn set<S: Simd>(simd: S, line: &mut Line, positions: u64) -> bool {
    if is_scalar(simd) {
        let mut changed = 0;
        for (i, word) in line.as_chunks_mut().0.iter_mut().enumerate() {
            let (old, bit) = (u64::from_le_bytes(*word), 1 << position(positions, i));
            changed |= bit & !old;
            *word = (old | bit).to_le_bytes();
        }
        return changed != 0;
    }
    let (old, mask) = (load(simd, line), mask(simd, positions));
    store(old | mask, line);
    any(mask & !old)
}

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

/// The eight bits that `positions` chooses.
#[inline(always)]
pub fn mask<S: Simd>(simd: S, positions: u64) -> u64x8<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = simd.level().as_avx512() {
        return u64x8::load_array(simd, crate::avx512::mask(avx512, positions));
    } else if let Some(avx2) = simd.level().as_avx2() {
        return u64x8::load_array(simd, crate::avx2::mask(avx2, positions));
    }
    u64x8::splat(simd, 1 << 63) >> shifts(simd, positions)
}

/// The low six bits of each byte of `positions`, in a word of its own.
#[inline(always)]
fn shifts<S: Simd>(simd: S, positions: u64) -> u64x8<S> {
    (u64x8::splat(simd, positions) >> u64x8::load_array(simd, [0, 8, 16, 24, 32, 40, 48, 56])) & 63
}
