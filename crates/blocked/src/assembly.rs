//! One probe in AVX2 inline assembly, for single calls.
//!
//! A function that is compiled for AVX2 cannot be inlined into a caller that is not, but assembly
//! can. That matters because the fewer instructions a call has, the more calls the CPU has in flight,
//! and so the more of their cache misses overlap.

#![allow(unsafe_code)]

use bloomlab_core::kit::Line;
use fearless_simd::x86::Avx2;

use crate::avx2::CONSTANTS;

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
