//! Inverting a layout's model. The maths is `libm`'s even with `std`, so that every platform
//! arrives at the same size and filters built apart merge.

use core::f64::consts::LN_2;

use crate::error::out_of_range;
use crate::layout::Layout;
use crate::spec::{Geometry, MAX_HASHES};
use crate::{Error, hash};

/// No machine maps more, and sums of such sizes stay far from overflow.
pub const MAX_BITS: u64 = 1 << 60;

/// An extra probe slows every call, so one is added only if it cuts memory or the rate by 1%.
const WORTHWHILE: f64 = 0.99;

/// Fails unless `rate` is above 0 and below 1.
pub fn check_rate(rate: f64) -> Result<(), Error> {
    if rate > 0.0 && rate < 1.0 {
        Ok(())
    } else {
        Err(out_of_range("rate", rate, "above 0 and below 1"))
    }
}

/// The bytes, in whole lines, that give each of `keys` keys `bits_per_key` bits.
pub fn budget(keys: u64, bits_per_key: f64) -> Result<u64, Error> {
    if !(bits_per_key > 0.0 && bits_per_key.is_finite()) {
        return Err(out_of_range("bits per key", bits_per_key, "above 0 and finite"));
    }
    let bytes = libm::ceil(keys.max(1) as f64 * bits_per_key / 8.0);
    if bytes > (MAX_BITS / 8) as f64 {
        return Err(Error::Allocation { bytes: bytes as u128 });
    }
    Ok((bytes as u64).next_multiple_of(64))
}

/// The rate that the bitmap causes by itself.
fn bitmap_rate<L: Layout>(geometry: Geometry, keys: u64) -> f64 {
    let probe_rate = L::probe_rate(geometry, keys);
    (0..geometry.probes::<L>()).fold(1.0, |rate, _| rate * probe_rate)
}

/// The false-positive rate with `keys` keys in.
pub(crate) fn rate<L: Layout>(geometry: Geometry, keys: u64) -> f64 {
    let floor = hash::floor(keys).min(1.0);
    floor + (1.0 - floor) * bitmap_rate::<L>(geometry, keys)
}

/// The smallest geometry that holds `keys` keys at `rate`.
pub(crate) fn for_rate<L: Layout>(keys: u64, rate: f64) -> Result<Geometry, Error> {
    let floor = hash::floor(keys);
    if rate <= floor {
        // If it is also too large to allocate, report that instead.
        if keys > MAX_BITS / 64 {
            fewest_bits(keys, rate)?;
        }
        return Err(Error::BelowFloor { rate, keys, floor });
    }
    for_bitmap_rate::<L>(keys, rate - floor)
}

/// The bits that an ideal Bloom filter takes. No layout does with fewer.
pub(crate) fn fewest_bits(keys: u64, rate: f64) -> Result<u64, Error> {
    let bits = keys as f64 * -libm::log2(rate) / LN_2;
    if bits < MAX_BITS as f64 {
        Ok(bits as u64)
    } else {
        Err(Error::Allocation { bytes: (bits / 8.0) as u128 })
    }
}

/// As [`for_rate`], for a caller who has already allowed for digests that collide.
pub(crate) fn for_bitmap_rate<L: Layout>(keys: u64, rate: f64) -> Result<Geometry, Error> {
    let fewest = fewest_bits(keys, rate)?.div_ceil(L::UNIT_BITS).max(1);
    let smallest = |hashes| {
        least(fewest, MAX_BITS / L::UNIT_BITS, |units| holds::<L>(keys, rate, hashes, units))
    };

    let ideal_hashes = -libm::log2(rate) as u32;
    let mut hashes = (ideal_hashes / L::WORDS * L::WORDS).clamp(L::WORDS, MAX_HASHES);
    let mut units = smallest(hashes).ok_or(Error::Allocation { bytes: (MAX_BITS / 8).into() })?;
    while hashes < MAX_HASHES {
        let target = (units as f64 * WORTHWHILE) as u64;
        if target < fewest || !holds::<L>(keys, rate, hashes + L::WORDS, target) {
            break;
        }
        hashes += L::WORDS;
        units = smallest(hashes).unwrap_or(target);
    }
    Ok(Geometry { bits: units * L::UNIT_BITS, hashes })
}

/// The smallest geometry in which keys make just one probe, if that has at most `most_bits`.
pub(crate) fn with_one_probe<L: Layout>(keys: u64, rate: f64, most_bits: u64) -> Option<Geometry> {
    let units =
        least(1, most_bits / L::UNIT_BITS, |units| holds::<L>(keys, rate, L::WORDS, units))?;
    Some(Geometry { bits: units * L::UNIT_BITS, hashes: L::WORDS })
}

/// Whether a bitmap of `units` units keeps `rate` with `keys` keys in.
fn holds<L: Layout>(keys: u64, rate: f64, hashes: u32, units: u64) -> bool {
    bitmap_rate::<L>(Geometry { bits: units * L::UNIT_BITS, hashes }, keys) <= rate
}

/// The geometry with the lowest rate for `keys` keys, of those that `fit`.
pub(crate) fn for_budget<L: Layout>(keys: u64, fit: impl Fn(Geometry) -> bool) -> Option<Geometry> {
    let largest = |hashes| {
        let geometry = |units| Geometry { bits: units * L::UNIT_BITS, hashes };
        greatest(MAX_BITS / L::UNIT_BITS, |units| fit(geometry(units))).map(geometry)
    };
    let mut best = largest(L::WORDS)?;
    while best.hashes < MAX_HASHES
        && let Some(next) = largest(best.hashes + L::WORDS)
        && rate::<L>(next, keys) < rate::<L>(best, keys) * WORTHWHILE
    {
        best = next;
    }
    Some(best)
}

/// The least number in `low..=high` that passes a test which, once passed, stays passed.
/// It gallops up from `low`, so an answer close to that costs few tests.
pub fn least(mut low: u64, high: u64, passes: impl Fn(u64) -> bool) -> Option<u64> {
    let mut passing = low;
    let mut stride = 1 + low / 64;
    while !passes(passing) {
        if passing >= high {
            return None;
        }
        low = passing + 1;
        passing = passing.saturating_add(stride).min(high);
        stride = stride.saturating_mul(2);
    }
    while low < passing {
        let middle = low + (passing - low) / 2;
        if passes(middle) { passing = middle } else { low = middle + 1 }
    }
    Some(passing)
}

/// The greatest number in `1..=high` that passes a test which, once failed, stays failed.
pub fn greatest(high: u64, passes: impl Fn(u64) -> bool) -> Option<u64> {
    let greatest = least(1, high, |n| !passes(n)).map_or(high, |failing| failing - 1);
    (greatest > 0).then_some(greatest)
}
