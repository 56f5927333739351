//! What a filter's fingerprints say about it.

use bloomlab_core::{Health, kit};
use libm::{log1p, round, sqrt};

use super::QuotientFilter;
use crate::sizing::{rate_at, share_taken};

/// A filter is over capacity once it has this many standard deviations more fingerprints than its
/// capacity predicts. One that is exactly full then reads as over about once in a billion.
const NOISE_SIGMAS: f64 = 6.0;

/// # Health
impl QuotientFilter {
    /// About how many distinct keys it holds. At low rates it is nearly exact. It reads the whole
    /// filter.
    #[doc(alias = "len")]
    #[must_use]
    pub fn estimated_len(&self) -> u64 {
        self.health().estimated_len
    }

    /// Its fill, its present rate and whether it is over capacity. It reads the whole filter.
    /// The fill is that of its present slots, so it halves when the filter doubles.
    ///
    /// ```
    /// # let mut cached = bloomlab_quotient::QuotientFilter::new(1000, 0.01)?;
    /// cached.extend(0..10_000);
    /// let health = cached.health();
    /// assert!(health.over_capacity && health.current_rate > 0.05);
    /// # Ok::<(), bloomlab_quotient::Error>(())
    /// ```
    #[must_use]
    pub fn health(&self) -> Health {
        let (range, distinct) = (self.table.shape().range, self.table.distinct());
        let share = distinct as f64 / range as f64;

        // This inverts `share_taken`. With every fingerprint taken it counts half of one as
        // free, which keeps the estimate finite.
        let one = 1.0 / range as f64;
        let estimated_len = round(log1p(-share.min(1.0 - one / 2.0)) / log1p(-one)) as u64;

        // The keys that share a fingerprint with an earlier one are about Poisson. With more
        // fingerprints than its capacity, a filter is over it whatever the noise.
        let expected = share_taken(range, self.capacity()) * range as f64;
        let sharing = (self.capacity() as f64 - expected).max(0.0);
        let over_capacity = distinct > self.capacity()
            || distinct as f64 > expected + NOISE_SIGMAS * sqrt(sharing) + 0.5;

        kit::health(self.table.fill(), estimated_len, rate_at(share, estimated_len), over_capacity)
    }
}
