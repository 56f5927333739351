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
    /// The high halves of the 128-bit products, for a `b` below 2⁴⁰.
    ///
    /// These multiplies take the low 52 bits of each factor, and add one half of the 104-bit product
    /// to a sum. So `a` is split into those 52 bits and its top 12.
    #[inline(always)]
    pub(super) fn high_narrow_avx512(_avx512: Avx512, a: [u64; 8], b: u64) -> [u64; 8] {
        let (a, b) = (must_cast(a), _mm512_set1_epi64(b as i64));
        let top = _mm512_madd52lo_epu64(_mm512_setzero_si512(), _mm512_srli_epi64::<52>(a), b);
        must_cast(_mm512_srli_epi64::<12>(_mm512_madd52hi_epu64(top, a, b)))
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
        let order = |keep: u8| _mm256_cvtepu8_epi32(must_cast(ORDERS[usize::from(keep)]));
        must_cast([
            _mm256_permutevar8x32_epi32(low, order(keep % 16)),
            _mm256_permutevar8x32_epi32(high, order(keep / 16)),
        ])
    }
);

kernel!(
    /// Moves the indexes whose bit is set in `keep` to the front.
    #[inline(always)]
    pub(super) fn shuffle_indexes(_avx2: Avx2, keep: u8, indexes: [u16; 8]) -> [u16; 8] {
        must_cast(_mm_shuffle_epi8(must_cast(indexes), must_cast(ORDERS[usize::from(keep)])))
    }
);

/// For each set of eight lanes, the order of half-lanes that brings those to the front.
static ORDERS: [[[u8; 2]; 8]; 256] = {
    let (mut orders, mut i) = ([[[0; 2]; 8]; 256], 0);
    while i < 256 * 8 {
        let (keep, lane) = (i / 8, i as u8 % 8);
        if keep >> lane & 1 == 1 {
            orders[keep][(keep % (1 << lane)).count_ones() as usize] = [2 * lane, 2 * lane + 1];
        }
        i += 1;
    }
    orders
};
