//! What a filter's bits say about it.

use bytemuck::must_cast_slice;
use fearless_simd::dispatch;
use libm::{exp, expm1, log1p, pow, sqrt};

use super::Spec;
use crate::variant::{Bits, Layout, Variant, words};
use crate::{Filter, hash};

/// A filter at its capacity reads as over it about once in a billion.
const NOISE_SIGMAS: f64 = 6.0;

/// In a tiny or nearly full bitmap the allowance for noise can pass every bit. Twice the capacity
/// is then the test, unless the keys are so few that chance doubles the estimate.
const FEW_KEYS: u64 = 8;

/// How full a filter is, and what that does to its answers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Health {
    /// The share of its bits that are set, from 0 to 1.
    pub fill: f64,
    /// About how many distinct keys it holds. With every bit set, it holds at least this many.
    pub estimated_len: u64,
    /// The chance, as it now stands, that an absent key tests present.
    pub current_rate: f64,
    /// Whether it holds more keys than its capacity, by more than the estimate's noise.
    pub over_capacity: bool,
}

/// # Health
impl<V: Variant, S: Bits> Filter<V, S> {
    /// About how many distinct keys it holds: within 1% from a hundred thousand keys up.
    /// It reads the whole bitmap.
    #[doc(alias = "len")]
    #[must_use]
    pub fn estimated_len(&self) -> u64 {
        self.health().estimated_len
    }

    /// Its fill, its present rate and whether it is over capacity. It reads the whole bitmap.
    ///
    /// ```
    /// # let mut seen = bloomlab_blocked::BlockedFilter::new(1000, 0.01)?;
    /// seen.extend(0..5000);
    /// let health = seen.health();
    /// assert!(health.over_capacity && health.current_rate > 0.5);
    /// # Ok::<(), bloomlab_blocked::Error>(())
    /// ```
    #[must_use]
    pub fn health(&self) -> Health {
        let cells = must_cast_slice(self.store.lines());
        let census = dispatch!(self.prober.level(), _ => Census::of::<V::Layout>(cells));
        census.health::<V::Layout>(&self.spec)
    }
}

/// Sums over the cells of a bitmap.
#[derive(Clone, Copy, Default)]
pub(crate) struct Census {
    set_bits: u64,
    /// The ways to pick a set bit in each word of a cell: the probes that would pass.
    passing_probes: u128,
}

impl Census {
    #[inline(always)]
    pub(crate) fn of<L: Layout>(cells: &[L::Cell]) -> Self {
        let mut census = Self::default();
        census.add::<L>(cells);
        census
    }

    #[inline(always)]
    pub(crate) fn add<L: Layout>(&mut self, cells: &[L::Cell]) {
        // A cell has at most 2⁴⁸ ways, so a run's sum fits the faster 64 bits.
        for run in cells.chunks(1 << 12) {
            let (mut set_bits, mut passing) = (0, 0);
            for cell in run {
                let mut ways = 1;
                for word in words(cell.as_ref()) {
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

        // The variance is that of empty bins among `bits`; both layouts come to the same.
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
