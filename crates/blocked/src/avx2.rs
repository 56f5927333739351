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
    /// A byte for each of eight probes, whose top bit is set if the probe passes.
    #[inline(always)]
    pub(crate) fn test_eight(avx2: Avx2, lines: &[&Line; 8], positions: &[u64; 8]) -> u64 {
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
        _mm_cvtsi128_si64(_mm_packs_epi16(words, words)) as u64
    }
);
