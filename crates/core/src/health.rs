//! What a filter's bits say about it.

use libm::{exp, expm1, log1p, pow, sqrt};

use crate::hash;
use crate::layout::{Layout, words};
use crate::spec::Spec;

/// A filter counts as over capacity once this many standard deviations more bits are set than its
/// capacity predicts. One that is exactly full then does so about once in a billion.
const NOISE_SIGMAS: f64 = 6.0;

/// In a tiny or nearly full bitmap that limit can exceed the bitmap's size, so a filter also counts
/// as over capacity at twice its capacity. Below this many keys, chance alone can double the estimate.
const FEW_KEYS: u64 = 8;

/// How full a filter is, and what that does to its answers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Health {
    /// The share of its bits, or slots, that are in use, from 0 to 1.
    pub fill: f64,
    /// About how many distinct keys it holds. With every bit set, it holds at least this many.
    pub estimated_len: u64,
    /// The chance, as it now stands, that an absent key tests present.
    pub current_rate: f64,
    /// Whether it holds more keys than its capacity, by more than the estimate's noise.
    pub over_capacity: bool,
}

/// Makes a [`Health`], which programs can read but not build.
pub fn health(fill: f64, estimated_len: u64, current_rate: f64, over_capacity: bool) -> Health {
    Health { fill, estimated_len, current_rate, over_capacity }
}

/// Sums over the blocks of a bitmap.
#[derive(Clone, Copy, Default)]
pub(crate) struct Census {
    set_bits: u64,
    /// The ways to pick a set bit in each word of a block: the probes that would pass.
    passing_probes: u128,
}

impl Census {
    #[inline(always)]
    pub(crate) fn add<L: Layout>(&mut self, blocks: &[L::Block]) {
        // A block has at most 2⁴⁸ ways, so a run's sum fits the faster 64 bits.
        for run in blocks.chunks(1 << 12) {
            let (mut set_bits, mut passing) = (0, 0);
            for block in run {
                let mut ways = 1;
                for word in words(block.as_ref()) {
                    set_bits += u64::from(word.count_ones());
                    ways *= u64::from(word.count_ones());
                }
                passing += ways;
            }
            self.set_bits += set_bits;
            self.passing_probes += u128::from(passing);
        }
    }

    pub(crate) fn health<L: Layout>(self, spec: &Spec) -> Health {
        let (bits, set_bits) = (spec.geometry.bits as f64, self.set_bits as f64);
        let (words, probes) = (f64::from(L::WORDS), f64::from(spec.geometry.probes::<L>()));

        // A given bit stays clear through one key with a chance of exp(-load_per_key).
        let load_per_key = -probes * log1p(-(words / bits).min(0.5));
        // A full bitmap reads as half a bit short of full, which keeps the estimate finite.
        let load = -log1p(-set_bits.min(bits - 0.5) / bits);
        let estimated_len = libm::round(load / load_per_key) as u64;

        // The clear bits vary as the empty bins do when balls are thrown into `bits` bins.
        let load = spec.capacity as f64 * load_per_key;
        let expected = -bits * expm1(-load);
        let variance = bits * exp(-load) * (-expm1(-load) - load * exp(-load));
        let allowed = expected + NOISE_SIGMAS * sqrt(variance.max(0.0)) + 0.5;

        let possible_probes = bits / (64.0 * words) * pow(64.0, words);
        let bitmap_rate = pow(self.passing_probes as f64 / possible_probes, probes);
        Health {
            fill: set_bits / bits,
            estimated_len,
            current_rate: (bitmap_rate + hash::floor(estimated_len)).min(1.0),
            over_capacity: set_bits > allowed || estimated_len / 2 > spec.capacity.max(FEW_KEYS),
        }
    }
}
