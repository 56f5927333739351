//! How the rate is shared out among the stages.

use core::ops::RangeInclusive;

use crate::layout::Layout;
use crate::spec::Spec;
use crate::{Bitmap, Error, Filter, hash, sizing};

/// Stage i gets SPREAD / ((SPREAD + i)(SPREAD + i + 1)) of the rate. These shares sum to 1, and
/// shrink so slowly that the twentieth stage needs only 5 more bits a key than the first.
const SPREAD: f64 = 8.0;

/// The keys to add room for, when `held` keys fill the stages so far.
///
/// Every stage slows every lookup, so the capacity is quadrupled while the memory is no more than a
/// few megabytes, and doubled after that. Filters of under a thousand keys also double, as those are
/// made in great numbers.
pub(super) fn next_capacity(held: u64) -> u64 {
    if (1000..=1 << 18).contains(&held) { 3 * held } else { held }
}

/// Builds stage number `index`, after stages for `held` keys, with the largest capacity in `wanted`
/// that the rate allows.
///
/// Digests that collide add to the rate once, not once for each stage. That has to fit in the share
/// of the rate that is reserved for later stages, which limits the total number of keys.
pub(super) fn new_stage<L: Layout>(
    rate: f64,
    seed: u64,
    index: usize,
    held: u64,
    wanted: RangeInclusive<u64>,
) -> Result<Filter<L, Bitmap>, Error> {
    let step = SPREAD + index as f64;
    let unspent = rate * SPREAD / (step + 1.0);
    let most_keys = (unspent / hash::floor(1)) as u64;
    let capacity = most_keys.saturating_sub(held).min(*wanted.end());
    if !wanted.contains(&capacity) {
        let keys = held.saturating_add(*wanted.start());
        return Err(Error::BelowFloor {
            rate,
            keys,
            floor: hash::floor(keys) * (step + 1.0) / SPREAD,
        });
    }
    let share = unspent / step;
    let smallest = sizing::for_bitmap_rate::<L>(capacity, share)?;
    // A lookup asks every stage, and with one probe each it has no branch to mispredict. That is
    // worth an eighth more memory.
    let geometry = sizing::with_one_probe::<L>(capacity, share, smallest.bits + smallest.bits / 8)
        .unwrap_or(smallest);
    let spec = Spec { geometry, seed, capacity, rate: share };
    Ok(Filter::from_parts(spec, Bitmap::new(geometry.bits)?))
}
