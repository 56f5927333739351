//! The filter's rate and memory as functions of its shape, and the searches that invert them.
//!
//! The maths is `libm`'s even with `std`, so that every platform arrives at the same shape, and
//! filters that were built apart merge.

use bloomlab_core::Error;
use bloomlab_core::kit::{MAX_BITS, floor, least};
use libm::{ceil, exp, expm1, log1p, log2, sqrt};

use crate::shape::{MAX_RANGE, MAX_REMAINDER_BITS, ONE_LINE_BITS, PLANNED_LOAD, SLOTS, Shape};
use crate::spare::Spare;

/// Bins of one cache line are chosen even if they take this much more memory than the smallest
/// shape: a call then waits for one line, where it would wait for two.
const ONE_LINE_ALLOWANCE: f64 = 1.2;

/// The spare is planned for this many standard deviations above its expected length.
const SPARE_SIGMAS: f64 = 4.0;

/// The share of `range` fingerprints that `keys` keys are expected to take.
pub(crate) fn share_taken(range: u64, keys: u64) -> f64 {
    -expm1(keys as f64 * log1p(-1.0 / range as f64))
}

/// The false-positive rate of a filter with `keys` keys that has taken `share` of its fingerprints.
pub(crate) fn rate_at(share: f64, keys: u64) -> f64 {
    // Keys can share a 64-bit hash, which is the floor. And in a range near 2⁶⁴ some fingerprints
    // have one more hash than others, which adds at most a sixteenth of the floor.
    (share + floor(keys) * (17.0 / 16.0)).min(1.0)
}

/// The false-positive rate with `keys` keys among `range` fingerprints.
pub(crate) fn rate(range: u64, keys: u64) -> f64 {
    rate_at(share_taken(range, keys), keys)
}

/// The bytes that a table of `shape` holds with `keys` distinct keys in it, spare included.
pub(crate) fn memory_bytes(shape: Shape, keys: u64) -> u64 {
    let bins = shape.bins() as f64;
    let (mean, mean_square) = spill_per_bin(keys as f64 / bins);
    let spilled = ceil(bins * mean + SPARE_SIGMAS * sqrt(bins * mean_square)) as u64;
    let spilled = spilled.min(keys.saturating_sub(SLOTS));
    shape.lines().saturating_mul(64).saturating_add(Spare::planned_bytes(shape, spilled))
}

/// The mean, and the mean square, of the keys that a bin spills. The keys in a bin are Poisson
/// with a mean of `load`, which is at most the planned load: more than 160 then never happens.
fn spill_per_bin(load: f64) -> (f64, f64) {
    let (mut chance, mut mean, mut mean_square) = (exp(-load), 0.0, 0.0);
    for keys in 1..=160u64 {
        chance *= load / keys as f64;
        let spilled = keys.saturating_sub(SLOTS) as f64;
        mean += chance * spilled;
        mean_square += chance * spilled * spilled;
    }
    (mean, mean_square)
}

/// The fewest bins that hold `keys` keys.
fn fewest_bins(keys: u64) -> u64 {
    keys.div_ceil(PLANNED_LOAD).max(1)
}

/// The smallest shape of all for `keys` keys, whatever its rate.
pub(crate) fn smallest(keys: u64) -> Result<Shape, Error> {
    Shape::of_bins(fewest_bins(keys), 1).ok_or_else(|| too_large(keys, 0.5))
}

/// The shape that holds `keys` keys at `wanted` in the least memory, or nearly.
pub(crate) fn for_rate(keys: u64, wanted: f64) -> Result<Shape, Error> {
    let Some(range) = least(SLOTS, MAX_RANGE, |range| rate(range, keys) <= wanted) else {
        return Err(if keys > MAX_BITS / 64 {
            too_large(keys, wanted)
        } else {
            Error::BelowFloor { rate: wanted, keys, floor: rate(MAX_RANGE, keys) }
        });
    };
    // A wide remainder reaches the range with few bins, but the keys need their slots too.
    let shapes = (1..=MAX_REMAINDER_BITS).filter_map(|bits| {
        Shape::of_bins(range.div_ceil(SLOTS << bits).max(fewest_bins(keys)), bits)
    });
    let cost = |shape: &Shape| match shape.remainder_bits {
        ONE_LINE_BITS => shape.bits() as f64,
        _ => shape.bits() as f64 * ONE_LINE_ALLOWANCE,
    };
    shapes.min_by(|a, b| cost(a).total_cmp(&cost(b))).ok_or_else(|| too_large(keys, wanted))
}

/// The shape with the lowest rate for `keys` keys, of those that fit in `bytes`.
pub(crate) fn for_memory(keys: u64, bytes: u64) -> Option<Shape> {
    // More bins can take less memory, by spilling less, so a binary search would not do. This
    // starts from the bins alone, and gives up as many as the excess pays for until none is left.
    let largest = |bits| {
        let bin_bytes = 8 * Shape::of_bins(1, bits)?.bin_words() as u64;
        let mut bins = (bytes.min(MAX_BITS / 8) / bin_bytes).min(Shape::most_bins(bits));
        while bins >= fewest_bins(keys) {
            let shape = Shape::of_bins(bins, bits)?;
            match memory_bytes(shape, keys).saturating_sub(bytes) {
                0 => return Some(shape),
                excess => bins = bins.saturating_sub(excess.div_ceil(bin_bytes + 1)),
            }
        }
        None
    };
    // Of equal ranges this keeps the last, which has the fewest bins.
    (1..=MAX_REMAINDER_BITS).filter_map(largest).max_by_key(|shape| shape.range)
}

/// The error for a filter that no machine could hold, with about the size that it would have.
fn too_large(keys: u64, rate: f64) -> Error {
    let bits_per_key = (2.0 - log2(rate)) * SLOTS as f64 / PLANNED_LOAD as f64;
    Error::Allocation { bytes: (keys as f64 * bits_per_key / 8.0) as u128 }
}
