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
    /// Moves the values and indexes whose bit is set in `keep` to the front.
    #[inline(always)]
    pub(super) fn compress(
        _avx512: Avx512,
        keep: u8,
        values: [u64; 8],
        indexes: [u16; 8],
    ) -> ([u64; 8], [u16; 8]) {
        let values = _mm512_maskz_compress_epi64(keep, must_cast(values));
        (must_cast(values), must_cast(_mm_maskz_compress_epi16(keep, must_cast(indexes))))
    }
);
