//! The few x86-64 instructions of a batch that have no portable form.

use core::arch::x86_64::*;

use bytemuck::must_cast;
use fearless_simd::kernel;

kernel!(
    /// The products of the low 32 bits.
    #[inline(always)]
    pub(super) fn product_avx512(_avx512: Avx512, a: [u64; 8], b: u64) -> [u64; 8] {
        must_cast(_mm512_mul_epu32(must_cast(a), _mm512_set1_epi64(b as i64)))
    }
);

kernel!(
    /// The products of the low 32 bits.
    #[inline(always)]
    pub(super) fn product_avx2(_avx2: Avx2, a: [u64; 8], b: u64) -> [u64; 8] {
        let ([low, high], b): ([__m256i; 2], _) = (must_cast(a), _mm256_set1_epi64x(b as i64));
        must_cast([_mm256_mul_epu32(low, b), _mm256_mul_epu32(high, b)])
    }
);

kernel!(
    /// Moves the values whose bit is set in `keep` to the front.
    #[inline(always)]
    pub(super) fn compress_values(_avx512: Avx512, keep: u8, values: [u64; 8]) -> [u64; 8] {
        must_cast(_mm512_maskz_compress_epi64(keep, must_cast(values)))
    }
);

kernel!(
    /// Moves the indexes whose bit is set in `keep` to the front.
    #[inline(always)]
    pub(super) fn compress_indexes(_avx512: Avx512, keep: u8, indexes: [u16; 8]) -> [u16; 8] {
        must_cast(_mm_maskz_compress_epi16(keep, must_cast(indexes)))
    }
);

kernel!(
    /// Moves the values whose bit is set in `keep` to the front of their half.
    #[inline(always)]
    pub(super) fn compress_halves(_avx2: Avx2, keep: u8, values: [u64; 8]) -> [[u64; 4]; 2] {
        let [low, high]: [__m256i; 2] = must_cast(values);
        let order = |keep: u8| must_cast(ORDERS[usize::from(keep)]);
        must_cast([
            _mm256_permutevar8x32_epi32(low, order(keep % 16)),
            _mm256_permutevar8x32_epi32(high, order(keep / 16)),
        ])
    }
);

/// For each set of four 64-bit lanes, the order of 32-bit lanes that brings those to the front.
const ORDERS: [[[u32; 2]; 4]; 16] = {
    let (mut orders, mut i) = ([[[0; 2]; 4]; 16], 0);
    while i < 16 * 4 {
        let (keep, lane) = (i / 4, i as u32 % 4);
        if keep >> lane & 1 == 1 {
            orders[keep][(keep % (1 << lane)).count_ones() as usize] = [2 * lane, 2 * lane + 1];
        }
        i += 1;
    }
    orders
};
