//! What differs between CPUs: how a single call reaches its vector path, and how to find the nth
//! set bit of a word.

#![allow(unsafe_code)]

use core::hint::select_unpredictable;

use fearless_simd::{Level, Simd, dispatch};

/// A single call on a table, with its arguments.
pub(crate) trait Call {
    fn run(self, simd: impl Simd) -> bool;
}

/// Makes `call` with the instructions of `level`.
///
/// `dispatch!` alone would do, but it passes the arguments through memory, and saves all the
/// registers that the scalar path needs. This is a jump, which makes single calls a sixth quicker.
#[inline(always)]
pub(crate) fn run(level: Level, call: impl Call) -> bool {
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn with(simd: impl Simd, call: impl Call) -> bool {
        simd.vectorize(
            #[inline(always)]
            move || call.run(simd),
        )
    }
    #[cfg_attr(target_arch = "x86_64", inline(never))]
    fn with_any(level: Level, call: impl Call) -> bool {
        dispatch!(level, simd => call.run(simd))
    }
    match level {
        #[cfg(target_arch = "x86_64")]
        Level::Avx512(simd) => with(simd, call),
        #[cfg(target_arch = "x86_64")]
        Level::Avx2(simd) => with(simd, call),
        _ => with_any(level, call),
    }
}

/// The instructions that a kernel may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cpu<S> {
    pub(crate) simd: S,
    /// What [`has_fast_pdep`] returned.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    pub(crate) fast_pdep: bool,
}

impl<S: Simd> Cpu<S> {
    /// If `bit` is the nth set bit of `from`, the nth set bit of `to`. It is zero if `from` lacks
    /// `bit`, or `to` has too few. This is a *rank* in one word and then a *select* in the other.
    #[inline(always)]
    pub(crate) fn counterpart(self, bit: u64, from: u64, to: u64) -> u64 {
        // Every CPU with AVX-512 has a fast `pdep`, so that path does not test the flag.
        #[cfg(target_arch = "x86_64")]
        if self.simd.level().as_avx2().is_some()
            && (self.fast_pdep || bloomlab_core::kit::is_avx512(self.simd))
        {
            use core::arch::x86_64::{_pdep_u64, _pext_u64};
            // SAFETY: the AVX2 level, just tested, includes BMI2, which has both instructions.
            return unsafe { _pdep_u64(_pext_u64(bit, from), to) };
        }
        let rank = (from & (bit - 1)).count_ones();
        select_unpredictable(from & bit == 0, 0, select(to, rank))
    }
}

/// Whether `pdep` and `pext` are fast, on a CPU that has them. AMD's before Zen 3 (family 0x19), and
/// Hygon's, run them in microcode, with several cycles for each set bit.
#[cfg(all(target_arch = "x86_64", not(miri), not(target_env = "sgx")))]
pub(crate) fn has_fast_pdep() -> bool {
    use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

    // In a virtual machine `cpuid` takes longer than making a small filter, so ask only once.
    const UNKNOWN: u8 = 2;
    static ANSWER: AtomicU8 = AtomicU8::new(UNKNOWN);
    if ANSWER.load(Relaxed) == UNKNOWN {
        #[allow(unused_unsafe, reason = "`__cpuid` is safe in later releases of Rust")]
        // SAFETY: every x86-64 CPU has `cpuid`, with leaves 0 and 1.
        let [vendor, model] = [0, 1].map(|leaf| unsafe { core::arch::x86_64::__cpuid(leaf) });
        let is_amd = [*b"Auth", *b"Hygo"].contains(&vendor.ebx.to_le_bytes());
        let family = (model.eax >> 8 & 0xf) + (model.eax >> 20 & 0xff);
        ANSWER.store(u8::from(!is_amd || family >= 0x19), Relaxed);
    }
    ANSWER.load(Relaxed) == 1
}

#[cfg(not(all(target_arch = "x86_64", not(miri), not(target_env = "sgx"))))]
pub(crate) fn has_fast_pdep() -> bool {
    false
}

/// The set bit of `word` that has `rank` set bits below it, or zero if there is none.
///
/// It needs no special instruction and no branch: it treats the word as eight byte counters to find
/// the byte that holds the bit, and looks that byte up in a table.
#[inline(always)]
fn select(word: u64, rank: u32) -> u64 {
    const ONES: u64 = 0x0101_0101_0101_0101;
    const TOPS: u64 = ONES << 7;

    let pairs = word - (word >> 1 & (0x55 * ONES));
    let nibbles = (pairs & (0x33 * ONES)) + (pairs >> 2 & (0x33 * ONES));
    let bytes = (nibbles + (nibbles >> 4)) & (0x0f * ONES);
    // Byte i of `totals` counts the set bits in bytes 0 to i.
    let totals = bytes.wrapping_mul(ONES);
    // A byte keeps its top bit if its total is above `rank`. The lowest such byte has the bit.
    let above = ((totals | TOPS) - u64::from(rank + 1) * ONES) & TOPS;
    let shift = (above | 1 << 63).trailing_zeros() - 7;
    let rank_in_byte = rank - u32::from((totals << 8 >> shift) as u8);
    let bit = SELECT_IN_BYTE[usize::from((word >> shift) as u8)][rank_in_byte as usize % 8];
    select_unpredictable(above == 0, 0, u64::from(bit) << shift)
}

/// The set bits of each byte, from the lowest up.
static SELECT_IN_BYTE: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut byte = 0;
    while byte < table.len() {
        let (mut bits, mut rank) = (byte as u8, 0);
        while bits != 0 {
            table[byte][rank] = 1 << bits.trailing_zeros();
            bits &= bits - 1;
            rank += 1;
        }
        byte += 1;
    }
    table
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nth_bits_pair_up_with_and_without_pdep() {
        let level = Level::try_detect().unwrap_or(Level::baseline());
        // The AVX-512 path never goes without `pdep`.
        #[cfg(target_arch = "x86_64")]
        let level = level.as_avx2().map_or(level, Simd::level);
        let dense = (1..2000u64).map(|i| i.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let sparse = dense.clone().map(|word| word & word >> 9 & word << 21);
        let edges = [0, 1, 1 << 63, u64::MAX];
        let pairs = dense.clone().zip(sparse.clone()).chain(sparse.zip(dense.skip(1)));
        for (from, to) in pairs.chain(edges.into_iter().flat_map(|a| edges.map(|b| (a, b)))) {
            let mut set_in_to = (0..64).map(|i| to & 1 << i).filter(|&bit| bit != 0);
            for bit in (0..64).map(|i| 1 << i) {
                let expected = if from & bit == 0 { 0 } else { set_in_to.next().unwrap_or(0) };
                for fast_pdep in [false, true] {
                    let found = dispatch!(level, simd => Cpu { simd, fast_pdep }.counterpart(bit, from, to));
                    assert_eq!(found, expected, "{bit:#x} of {from:#x} in {to:#x}");
                }
            }
        }
    }
}
