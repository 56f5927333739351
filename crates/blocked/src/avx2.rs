//! The two places where x86-64 code by hand beats the portable kernels of `line.rs`.
//!
//! Single calls are inline assembly. A function compiled for AVX2 cannot be inlined into a caller
//! that is not, and a single call is bound by its instruction count, which decides how many cache
//! misses overlap. Batches reduce four lookups together, with shuffles that have no portable form.

#![allow(unsafe_code)]

use core::arch::x86_64::*;

use bloomlab_core::kit::Line;
use bytemuck::must_cast;
use fearless_simd::x86::Avx2;

/// Eight `vpshufb` controls that move each byte of the positions to a word of its own, then four words
/// with the top bit set.
#[repr(align(64))]
struct Constants([u64; 12]);

const fn byte(index: u64) -> u64 {
    0x8080_8080_8080_8000 | index
}

const TOP: u64 = 1 << 63;

const CONSTANTS: Constants = Constants([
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

/// Runs the instructions with the line's words in ymm2 and ymm3 and their shifts in ymm0 and ymm1.
///
/// `vzeroupper` spares the caller's SSE code a penalty. It touches all sixteen registers, so all
/// are declared, in case the caller keeps AVX values there.
macro_rules! probe {
    ($line:expr, $positions:expr, [$($instruction:literal,)*], $($operand:tt)*) => {
        core::arch::asm!(
            "vmovq xmm0, {positions}",
            "vpbroadcastq ymm0, xmm0",
            "vpshufb ymm1, ymm0, [{constants} + 32]",
            "vpshufb ymm0, ymm0, [{constants}]",
            "vmovdqu ymm2, [{line}]",
            "vmovdqu ymm3, [{line} + 32]",
            $($instruction,)*
            "vzeroupper",
            // Widened, since on x32 a pointer would leave half its register undefined.
            line = in(reg) $line as u64,
            positions = in(reg) $positions,
            constants = in(reg) core::ptr::from_ref(&CONSTANTS) as u64,
            $($operand)*
            out("xmm0") _, out("xmm1") _, out("xmm2") _, out("xmm3") _,
            out("xmm4") _, out("xmm5") _, out("xmm6") _, out("xmm7") _,
            out("xmm8") _, out("xmm9") _, out("xmm10") _, out("xmm11") _,
            out("xmm12") _, out("xmm13") _, out("xmm14") _, out("xmm15") _,
        )
    };
}

#[inline(always)]
pub(crate) fn test(_: Avx2, line: &Line, positions: u64) -> bool {
    let signs: u32;
    // SAFETY: the token proves AVX2, and only `line` and `CONSTANTS` are read.
    unsafe {
        probe!(
            line.as_ptr(),
            positions,
            [
                "vpsllvq ymm2, ymm2, ymm0",
                "vpsllvq ymm3, ymm3, ymm1",
                "vpand ymm2, ymm2, ymm3",
                "vmovmskpd {signs:e}, ymm2",
            ],
            signs = lateout(reg) signs,
            options(pure, readonly, nostack, preserves_flags),
        );
    }
    signs == 0b1111
}

#[inline(always)]
pub(crate) fn set(_: Avx2, line: &mut Line, positions: u64) -> bool {
    let signs: u32;
    // SAFETY: the token proves AVX2, and only `line` is written.
    unsafe {
        probe!(
            line.as_mut_ptr(),
            positions,
            [
                "vmovdqa ymm5, [{constants} + 64]",
                "vpsrlvq ymm4, ymm5, ymm0",
                "vpsrlvq ymm5, ymm5, ymm1",
                "vpor ymm4, ymm4, ymm2",
                "vpor ymm5, ymm5, ymm3",
                "vmovdqu [{line}], ymm4",
                "vmovdqu [{line} + 32], ymm5",
                "vpsllvq ymm2, ymm2, ymm0",
                "vpsllvq ymm3, ymm3, ymm1",
                "vpand ymm2, ymm2, ymm3",
                "vmovmskpd {signs:e}, ymm2",
            ],
            signs = lateout(reg) signs,
            options(nostack, preserves_flags),
        );
    }
    signs != 0b1111
}

#[inline(always)]
pub(crate) fn test_four(avx2: Avx2, probes: [(&Line, u64); 4]) -> [bool; 4] {
    let [a, b, c, d] = probes;
    let (a, b) = (signs(avx2, a.0, a.1), signs(avx2, b.0, b.1));
    let (c, d) = (signs(avx2, c.0, c.1), signs(avx2, d.0, d.1));
    ANSWERS[all_signs(avx2, a, b, c, d)]
}

fearless_simd::kernel!(
    /// Four words whose signs are all set if, and only if, the probe's bits are.
    #[inline(always)]
    fn signs(_avx2: Avx2, line: &Line, positions: u64) -> __m256i {
        let [spread_low, spread_high, _]: [__m256i; 3] = must_cast(CONSTANTS.0);
        let [low, high]: [__m256i; 2] = must_cast(*line);
        let positions = _mm256_set1_epi64x(positions as i64);
        _mm256_and_si256(
            _mm256_sllv_epi64(low, _mm256_shuffle_epi8(positions, spread_low)),
            _mm256_sllv_epi64(high, _mm256_shuffle_epi8(positions, spread_high)),
        )
    }
);

fearless_simd::kernel!(
    /// A bit for each of the four vectors, set if all its signs are.
    #[inline(always)]
    fn all_signs(_avx2: Avx2, a: __m256i, b: __m256i, c: __m256i, d: __m256i) -> usize {
        // Transposes as it ANDs, until each key is down to the sign of one word.
        let ab = _mm256_and_si256(_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
        let cd = _mm256_and_si256(_mm256_unpacklo_epi64(c, d), _mm256_unpackhi_epi64(c, d));
        let all = _mm256_and_si256(
            _mm256_permute2x128_si256::<0x21>(ab, cd),
            _mm256_blend_epi32::<0xf0>(ab, cd),
        );
        _mm256_movemask_pd(_mm256_castsi256_pd(all)) as usize
    }
);

/// The four bits of each index, as answers.
const ANSWERS: [[bool; 4]; 16] = {
    let (mut answers, mut i) = ([[false; 4]; 16], 0);
    while i < 16 {
        answers[i] = [i & 1 != 0, i & 2 != 0, i & 4 != 0, i & 8 != 0];
        i += 1;
    }
    answers
};
