//! A line as one AVX-512 register.

use core::arch::x86_64::*;

use bloomlab_core::kit::Line;
use bytemuck::must_cast;
use fearless_simd::kernel;

kernel!(
    /// The eight bits that `positions` chooses.
    #[inline(always)]
    pub(crate) fn mask(_avx512: Avx512, positions: u64) -> [u64; 8] {
        let counts = _mm512_cvtepu8_epi64(_mm_cvtsi64_si128(positions as i64));
        must_cast(_mm512_rorv_epi64(_mm512_set1_epi64(i64::MIN), counts))
    }
);

kernel!(
    /// A bit for each of eight probes, set if the probe passes.
    ///
    /// A probe tests eight bits, each in one byte of its line. Permutations pick those bytes out,
    /// and put them in the probe's own word of `picked`. Then all 64 are tested at once.
    #[inline(always)]
    pub(crate) fn test_eight(_avx512: Avx512, lines: &[&Line; 8], positions: &[u64; 8]) -> u8 {
        let positions: __m512i = must_cast(*positions);
        // A permutation reads two lines, whose bytes it numbers from 0 to 127. Positions count from
        // the top of a word, so they count down from its last byte.
        let last_bytes = must_cast([[0x3f37_2f27_1f17_0f07_u64, 0x7f77_6f67_5f57_4f47]; 4]);
        let from_top = _mm512_and_si512(_mm512_srli_epi64::<3>(positions), _mm512_set1_epi8(7));
        let bytes = _mm512_xor_si512(last_bytes, from_top);
        let pair = |i: usize| {
            _mm512_permutex2var_epi8(must_cast(*lines[i]), bytes, must_cast(*lines[i + 1]))
        };
        let four = |i: usize| _mm512_mask_blend_epi64(0xcc, pair(i), pair(i + 2));
        let picked = _mm512_mask_blend_epi64(0xf0, four(0), four(4));

        // A table of `0x80 >> (position % 8)`. It relies on the positions' top bits being clear.
        let bits = _mm512_shuffle_epi8(_mm512_set1_epi64(0x0102_0408_1020_4080), positions);
        let missing = _mm512_andnot_si512(picked, bits);
        _mm512_testn_epi64_mask(missing, missing)
    }
);
