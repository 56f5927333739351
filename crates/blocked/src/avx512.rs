//! A line as one AVX-512 register.
//!
//! These rotate where the portable code shifts. A rotation reads only the low six bits of its
//! count, so the positions need no masking.

use core::arch::x86_64::*;

use bloomlab_core::kit::Line;
use bytemuck::must_cast;
use fearless_simd::kernel;

kernel!(
    /// Each byte of `positions` in a word of its own. From memory, this is one instruction.
    #[inline(always)]
    fn counts(_avx512: Avx512, positions: u64) -> __m512i {
        _mm512_cvtepu8_epi64(_mm_cvtsi64_si128(positions as i64))
    }
);

kernel!(
    /// The eight bits that `positions` chooses.
    #[inline(always)]
    pub(crate) fn mask(avx512: Avx512, positions: u64) -> [u64; 8] {
        must_cast(_mm512_rorv_epi64(_mm512_set1_epi64(i64::MIN), counts(avx512, positions)))
    }
);

kernel!(
    /// A byte for each of eight probes, whose top bit is set if the probe passes.
    ///
    /// Rotating a line leaves the probed bits in the signs of its words. The top byte of each word
    /// is then shifted into `tops`, each of whose words ends up with a byte for every probe.
    /// ANDing those eight words together answers all the probes at once.
    #[inline(always)]
    pub(crate) fn test_eight(avx512: Avx512, lines: &[&Line; 8], positions: &[u64; 8]) -> u64 {
        let mut tops = _mm512_setzero_si512();
        for i in (0..8).rev() {
            let signs = _mm512_rolv_epi64(must_cast(*lines[i]), counts(avx512, positions[i]));
            tops = _mm512_shldi_epi64::<8>(tops, signs);
        }
        _mm512_reduce_and_epi64(tops) as u64
    }
);
