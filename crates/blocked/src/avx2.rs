//! Single calls on x86-64: the kernels of `vector.rs` again, as inline assembly.
//!
//! A function compiled for AVX2 cannot be inlined into a caller that is not, and a single call is
//! bound by its instruction count, which decides how many cache misses overlap. Assembly can be.

#![allow(unsafe_code)]

use bloomlab_core::variant::Line;
use fearless_simd::x86::Avx2;

/// `vpshufb` controls that move each of the first eight bytes to a word of its own.
#[repr(align(64))]
struct Constants([u64; 12]);

const fn byte(index: u64) -> u64 {
    0x8080_8080_8080_8000 | index
}

const TOP: u64 = 1 << 63;

static CONSTANTS: Constants = Constants([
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
    ($line:expr, $picks:expr, [$($instruction:literal,)*], $($operand:tt)*) => {
        core::arch::asm!(
            "vmovq xmm0, {picks}",
            "vpbroadcastq ymm0, xmm0",
            "vpshufb ymm1, ymm0, [{constants} + 32]",
            "vpshufb ymm0, ymm0, [{constants}]",
            "vmovdqu ymm2, [{line}]",
            "vmovdqu ymm3, [{line} + 32]",
            $($instruction,)*
            "vzeroupper",
            line = in(reg) $line,
            picks = in(reg) $picks,
            constants = in(reg) CONSTANTS.0.as_ptr(),
            $($operand)*
            out("xmm0") _, out("xmm1") _, out("xmm2") _, out("xmm3") _,
            out("xmm4") _, out("xmm5") _, out("xmm6") _, out("xmm7") _,
            out("xmm8") _, out("xmm9") _, out("xmm10") _, out("xmm11") _,
            out("xmm12") _, out("xmm13") _, out("xmm14") _, out("xmm15") _,
        )
    };
}

#[inline(always)]
pub(crate) fn test(_: Avx2, line: &Line, picks: u64) -> bool {
    let signs: u32;
    // SAFETY: the token proves AVX2, and only `line` and `CONSTANTS` are read.
    unsafe {
        probe!(
            line.as_ptr(),
            picks,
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
pub(crate) fn set(_: Avx2, line: &mut Line, picks: u64) -> bool {
    let signs: u32;
    // SAFETY: the token proves AVX2, and only `line` is written.
    unsafe {
        probe!(
            line.as_mut_ptr(),
            picks,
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
