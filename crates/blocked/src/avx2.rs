//! A line as two AVX2 registers, for the steps of a batch that have no portable form.

use core::arch::x86_64::*;

use bloomlab_core::kit::Line;
use bytemuck::must_cast;

/// Eight `vpshufb` controls that move each byte of the positions to a word of its own, then four words
/// with the top bit set.
#[repr(align(64))]
pub(crate) struct Constants([u64; 12]);

const fn byte(index: u64) -> u64 {
    0x8080_8080_8080_8000 | index
}

const TOP: u64 = 1 << 63;

pub(crate) const CONSTANTS: Constants = Constants([
    byte(0),
    byte(1),
    byte(2),
    byte(3),
    byte(4),
    byte(5),
    byte(6),
    byte(7),
    TOP,
    TOP,
    TOP,
    TOP,
]);

fearless_simd::kernel!(
    /// Each byte of `positions` in a word of its own.
    #[inline(always)]
    fn shifts(_avx2: Avx2, positions: u64) -> [__m256i; 2] {
        let [low, high, _]: [__m256i; 3] = must_cast(CONSTANTS.0);
        let positions = _mm256_set1_epi64x(positions as i64);
        [_mm256_shuffle_epi8(positions, low), _mm256_shuffle_epi8(positions, high)]
    }
);

fearless_simd::kernel!(
    /// The eight bits that `positions` chooses.
    #[inline(always)]
    pub(crate) fn mask(avx2: Avx2, positions: u64) -> [u64; 8] {
        let ([low, high], top) = (shifts(avx2, positions), _mm256_set1_epi64x(i64::MIN));
        must_cast([_mm256_srlv_epi64(top, low), _mm256_srlv_epi64(top, high)])
    }
);

fearless_simd::kernel!(
    /// A bit for each of eight probes, set if the probe passes.
    #[inline(always)]
    pub(crate) fn test_eight(avx2: Avx2, lines: &[&Line; 8], positions: &[u64; 8]) -> u8 {
        // Four words whose signs are all set if probe `i` passes.
        let signs = |i: usize| {
            let [low, high]: [__m256i; 2] = must_cast(*lines[i]);
            let [low_by, high_by] = shifts(avx2, positions[i]);
            _mm256_castsi256_ps(_mm256_and_si256(
                _mm256_sllv_epi64(low, low_by),
                _mm256_sllv_epi64(high, high_by),
            ))
        };
        // Each step halves the room that a sign takes, until the 32 signs are one for each byte.
        let pair = |i| _mm256_castps_si256(_mm256_shuffle_ps::<0xdd>(signs(i), signs(i + 1)));
        let four = |i| _mm256_packs_epi32(pair(i), pair(i + 2));
        let bytes = _mm256_packs_epi16(four(0), four(4));
        let pairs =
            _mm_and_si128(_mm256_castsi256_si128(bytes), _mm256_extracti128_si256::<1>(bytes));
        let words = _mm_and_si128(pairs, _mm_slli_epi16::<8>(pairs));
        _mm_movemask_epi8(_mm_packs_epi16(words, words)) as u8
    }
);
