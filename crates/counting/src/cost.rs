//! What planes and map entries cost, and so what a filter will come to.

use bloomlab_core::kit::{Geometry, LINE_BITS, Lines};

use crate::overflow::slot_bits;

/// Two planes count to 4, which at a rate of 1% is enough for all but one counter in 700.
pub(crate) const FIRST_PLANES: usize = 2;

/// Bytes for an entry of the map: 17 a slot, and from 7 in 16 to 7 in 8 of the slots in use.
const TYPICAL_ENTRY_BYTES: u64 = 24;
pub(crate) const WORST_ENTRY_BYTES: u64 = 39;

/// What a plane takes beside its bits. Not `size_of`, since every platform has to plan alike.
const PLANE_HANDLE_BYTES: u64 = 64;
const _: () = assert!(size_of::<Lines>() as u64 <= PLANE_HANDLE_BYTES);

/// The most repeats that so many planes hold.
pub(crate) fn most_in(planes: usize) -> u64 {
    ((1u128 << planes) - 1) as u64
}

/// How many entries of the map take as much memory as one plane.
pub(crate) fn overflows_per_plane(plane_bytes: u64) -> usize {
    (plane_bytes / TYPICAL_ENTRY_BYTES) as usize
}

/// The bytes that bitmap and counts come to, at most, for `keys` distinct keys.
pub(crate) fn expected_bytes(geometry: Geometry, keys: u64) -> u64 {
    let plane_bytes = geometry.bits / 8;
    let mean = keys as f64 * f64::from(geometry.hashes) / geometry.bits as f64;
    let entries = |planes| geometry.bits as f64 * poisson_above(mean, most_in(planes));
    let give_or_take = |count: f64, sigmas: f64| count + sigmas * libm::sqrt(count);
    // Near the threshold, assume no plane is added: the map costs more, so this stays an upper bound.
    let planes = (FIRST_PLANES..64)
        .find(|&planes| {
            give_or_take(entries(planes), -4.0) <= overflows_per_plane(plane_bytes) as f64
        })
        .unwrap_or(64);
    // A line has three slots, so of its x overflows, x - 3 go to the map: at most x(x - 1) / 10. Taking
    // x² / 4 at the mean x allows for the variation between lines.
    let entries = give_or_take(entries(planes), 6.0);
    let in_map = entries * (entries / (geometry.bits / LINE_BITS) as f64 / 4.0).min(1.0) + 3.0;
    (plane_bytes + PLANE_HANDLE_BYTES)
        .saturating_mul(planes as u64 + 1)
        .saturating_add(slot_bits(geometry.bits).next_multiple_of(LINE_BITS) / 8)
        .saturating_add((in_map * WORST_ENTRY_BYTES as f64) as u64)
}

/// The chance that a Poisson count, less one, is above `most`.
fn poisson_above(mean: f64, most: u64) -> f64 {
    if most > 255 {
        // So large a count stays within a quarter of its mean.
        return if mean * 1.25 > most as f64 { 1.0 } else { 0.0 };
    }
    let mut term = libm::exp(-mean);
    let mut above = 1.0 - term;
    for count in 1..=most + 1 {
        term *= mean / count as f64;
        above -= term;
    }
    above.max(0.0)
}
