//! Figures with their uncertainty, and the two judgements that the harness makes of them: whether
//! a time is clearly lower than another, and whether a rate meets the one asked for.

/// A time must be this many times another to count as slower. Runs on one machine differ by
/// nearly as much.
pub const NOISE: f64 = 1.15;
/// A rate within this factor of the one asked for meets it.
pub const RATE_TOLERANCE: f64 = 1.05;

/// Standard deviations on each side of a 95% interval.
const Z: f64 = 1.96;

/// A figure and its uncertainty: a median and its quartiles, or a rate and its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// `None` for a rate with no hit, of which only the upper bound is known.
    pub value: Option<f64>,
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Estimate {
    /// A figure that is known exactly.
    pub fn exact(value: f64) -> Self {
        Self { value: Some(value), low: value, high: value }
    }

    /// The median and the quartiles of one or more samples.
    pub fn median(samples: &[f64]) -> Self {
        let mut sorted = samples.to_vec();
        sorted.sort_by(f64::total_cmp);
        let (last, quarter) = (sorted.len() - 1, sorted.len() / 4);
        let median = f64::midpoint(sorted[last / 2], sorted[last.div_ceil(2)]);
        Self { value: Some(median), low: sorted[quarter], high: sorted[last - quarter] }
    }

    /// A rate, from the hits of filters that took `each` probes. The interval is Wilson's, widened
    /// if the filters differ by more than chance.
    pub fn rate(hits: &[u64], each: u64) -> Self {
        let (filters, total) = (hits.len() as f64, hits.iter().sum::<u64>() as f64);
        let probes = filters * each as f64;
        let rate = total / probes;
        let centre = (total + Z * Z / 2.0) / (probes + Z * Z);
        let reach = Z * (total * (1.0 - rate) + Z * Z / 4.0).sqrt() / (probes + Z * Z);
        let squares: f64 =
            hits.iter().map(|&hits| (hits as f64 / each as f64 - rate).powi(2)).sum();
        let spread = Z * (squares / (filters * (filters - 1.0).max(1.0))).sqrt();
        Self {
            value: (total > 0.0).then_some(rate),
            low: (centre - reach).min(rate - spread).max(0.0),
            high: (centre + reach).max(rate + spread).min(1.0),
        }
    }

    /// The value, or else the upper bound.
    pub fn at_most(self) -> f64 {
        self.value.unwrap_or(self.high)
    }

    /// Half the distance between the ends, as a share of the value.
    pub fn spread(self) -> f64 {
        if self.high > self.low { (self.high - self.low) / 2.0 / self.at_most() } else { 0.0 }
    }

    /// The same figure in other units. `convert` may reverse the order, as from time to speed.
    pub fn map(self, convert: impl Fn(f64) -> f64) -> Self {
        let (one, other) = (convert(self.low), convert(self.high));
        Self { value: self.value.map(convert), low: one.min(other), high: one.max(other) }
    }

    /// Whether this time is lower than `other` by more than noise, with their quartiles apart.
    pub fn clearly_below(self, other: Self) -> bool {
        other.at_most() > NOISE * self.at_most() && self.high <= other.low
    }

    /// Whether this rate is clearly above the one `asked` for. A run measures hundreds of rates,
    /// and one 95% interval in forty is too high by chance, so the interval is taken twice as wide.
    pub fn misses(self, asked: f64) -> bool {
        self.value.is_some_and(|value| self.low * self.low > RATE_TOLERANCE * asked * value)
    }

    /// Whether there were enough probes to show that this rate is at most twice the one `asked` for.
    pub fn confirms(self, asked: f64) -> bool {
        self.high <= 2.0 * asked && !self.misses(asked)
    }
}

impl std::ops::Add for Estimate {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let value = Some(self.at_most() + other.at_most());
        Self { value, low: self.low + other.low, high: self.high + other.high }
    }
}

#[cfg(test)]
mod tests {
    use super::Estimate;

    #[test]
    fn the_interval_is_wilsons() {
        let estimate = Estimate::rate(&[10], 100);
        assert_eq!(estimate.value, Some(0.1));
        assert!((estimate.low - 0.0552).abs() < 1e-4 && (estimate.high - 0.1744).abs() < 1e-4);
    }

    #[test]
    fn no_hit_is_an_upper_bound_that_confirms_no_lower_rate() {
        let estimate = Estimate::rate(&[0, 0], 500_000);
        assert_eq!((estimate.value, estimate.low), (None, 0.0));
        assert!((3.8e-6..3.9e-6).contains(&estimate.high));
        assert!(estimate.confirms(1e-5) && !estimate.confirms(1e-12) && !estimate.misses(1e-12));
    }

    #[test]
    fn filters_that_differ_widen_it() {
        assert!(
            Estimate::rate(&[0, 200], 1000).high > 2.0 * Estimate::rate(&[100, 100], 1000).high
        );
    }

    #[test]
    fn a_rate_misses_only_beyond_chance() {
        assert!(Estimate::rate(&[2960], 100_000).misses(0.02));
        assert!(!Estimate::rate(&[12], 6_000_000).misses(1e-6));
    }
}
