//! Packing some of eight keys together, with no branch on which.

use fearless_simd::Simd;

use super::eight::{Eight, eight};

/// A bit for each place in group number `group` that holds one of `count` items. Only the last group
/// can have fewer than eight.
#[inline(always)]
pub(crate) fn filled_places(group: usize, count: usize) -> u8 {
    u8::MAX >> (8 * group + 8).saturating_sub(count)
}

/// Writes the `values` whose bit is set in `keep` to the front of `room`, which has eight places.
/// What the other places then hold is not defined.
#[inline(always)]
pub(crate) fn pack_values(_simd: impl Simd, keep: u8, values: Eight, room: &mut [u64]) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = _simd.level().as_avx512() {
        return room.copy_from_slice(&super::x86::compress_values(avx512, keep, values));
    } else if let Some(avx2) = _simd.level().as_avx2() {
        let [low, high] = super::x86::compress_halves(avx2, keep, values);
        room[..4].copy_from_slice(&low);
        return room[(keep % 16).count_ones() as usize..][..4].copy_from_slice(&high);
    }
    pack_each(keep, values, room);
}

/// As [`pack_values`], for the keys' places in their batch.
#[inline(always)]
pub(crate) fn pack_indexes(_simd: impl Simd, keep: u8, indexes: [u16; 8], room: &mut [u16]) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = _simd.level().as_avx512() {
        return room.copy_from_slice(&super::x86::compress_indexes(avx512, keep, indexes));
    } else if let Some(avx2) = _simd.level().as_avx2() {
        return room.copy_from_slice(&super::x86::shuffle_indexes(avx2, keep, indexes));
    }
    pack_each(keep, indexes, room);
}

/// Every item is written, and one that is not kept is overwritten by the next.
#[inline(always)]
fn pack_each<T: Copy>(keep: u8, items: [T; 8], room: &mut [T]) {
    let mut next = 0;
    eight(
        #[inline(always)]
        |i| {
            room[next % 8] = items[i];
            next += usize::from(keep >> i & 1);
        },
    );
}
