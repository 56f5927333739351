//! One probe of a classic filter: finding, testing and setting a single bit.

use bloomlab_core::kit::{CACHED_BYTES, Probe, Prober, State};

/// 64 bits of the bitmap, little-endian.
pub(crate) type Word = [u8; 8];

/// A key's next bit, in a bitmap of `bits` bits.
#[inline(always)]
pub(crate) fn locate(state: &mut State, bits: u64) -> Probe {
    let bit = state.draw(bits);
    Probe { block: (bit / 64) as usize, positions: bit }
}

#[inline(always)]
pub(crate) fn test(words: &[Word], probe: Probe) -> bool {
    u64::from_le_bytes(words[probe.block]) >> (probe.positions % 64) & 1 == 1
}

/// Sets the bit, and tells whether it was clear.
#[inline(always)]
pub(crate) fn set(words: &mut [Word], probe: Probe) -> bool {
    let old = u64::from_le_bytes(words[probe.block]);
    let new = old | 1 << (probe.positions % 64);
    words[probe.block] = new.to_le_bytes();
    new != old
}

/// Whether the bitmap stays in the second-level cache.
#[inline(always)]
pub(crate) fn are_cached(prober: Prober) -> bool {
    prober.range <= 8 * CACHED_BYTES as u64
}
