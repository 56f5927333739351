//! Measuring a false-positive rate.

use std::ops::Range;

use anyhow::{Result, ensure};

use crate::keys::{KeyId, KeySource, runs};
use crate::results::Estimate;
use crate::stop;
use crate::subjects::{AnyFilter, Request, Subject};

const BATCH: usize = 4096;

/// Small filters vary, so up to this many are built, or as many as hold this many keys.
const MOST_FILTERS: u64 = 400;
const KEYS_OF_ALL_FILTERS: u64 = 100_000;

/// Standard deviations on each side of a 95% interval.
const Z: f64 = 1.96;

/// What a full filter came to.
#[derive(Clone, Copy, Debug)]
pub struct Measured {
    /// Its false-positive rate.
    pub rate: Estimate,
    /// The memory that it held.
    pub bytes: usize,
}

/// A filter with what it takes to put keys in and ask for them.
#[expect(missing_debug_implementations)]
pub struct Bench<'a> {
    /// The filter.
    pub filter: Box<dyn AnyFilter>,
    /// Whose it is.
    pub subject: &'static Subject,
    /// Where its keys come from.
    pub source: &'a KeySource,
}

impl<'a> Bench<'a> {
    /// An empty filter of `subject` for keys from `source`.
    pub fn new(subject: &'static Subject, request: Request, source: &'a KeySource) -> Result<Self> {
        let filter = subject.make(Request { text: source.is_text(), ..request })?;
        Ok(Self { filter, subject, source })
    }

    /// Inserts the members with these numbers, and fails if the filter refuses any.
    pub fn fill(&mut self, members: Range<u64>) -> Result<()> {
        for run in runs(members, BATCH) {
            stop::check()?;
            let mode = self.subject.quick_mode();
            let refused =
                self.source.with(run.map(KeyId::Member), |keys| self.filter.insert(keys, mode));
            ensure!(refused == 0, "refused keys");
        }
        self.filter.finish()
    }

    /// How many of the keys test present. `id` gives the key for each number.
    pub fn hits(&self, numbers: Range<u64>, id: impl Fn(u64) -> KeyId) -> Result<u64> {
        let mut hits = 0;
        for run in runs(numbers, BATCH) {
            stop::check()?;
            let present = &mut [false; BATCH][..(run.end - run.start) as usize];
            let mode = self.subject.quick_mode();
            self.source.with(run.map(&id), |keys| self.filter.contains(keys, present, mode));
            hits += present.iter().filter(|&&present| present).count() as u64;
        }
        Ok(hits)
    }

    /// The share of `probes` absent keys that test present.
    pub fn rate(&self, probes: u64) -> Result<Estimate> {
        Ok(interval(&[self.hits(0..probes, KeyId::Absent)?], probes))
    }
}

/// Enough probes to see about a thousand hits at `rate`, but no more than `most`.
pub fn probes_for(rate: f64, most: u64) -> u64 {
    ((1000.0 / rate) as u64).max(200_000).min(most)
}

/// Fills filters to their capacity, checks that they lost nothing, and probes them with absent
/// keys, `probes` in all.
pub fn measure(
    subject: &'static Subject,
    request: Request,
    source: &KeySource,
    probes: u64,
) -> Result<Measured> {
    let capacity = request.capacity;
    let filters = (KEYS_OF_ALL_FILTERS / capacity).clamp(1, MOST_FILTERS);
    let each = probes.div_ceil(filters);
    let (mut hits, mut bytes) = (Vec::new(), 0);
    for i in 0..filters {
        let mut bench = Bench::new(subject, request, source)?;
        let members = i * capacity..(i + 1) * capacity;
        bench.fill(members.clone())?;
        let lost = capacity - bench.hits(members, KeyId::Member)?;
        ensure!(lost == 0, "lost {lost} keys");
        hits.push(bench.hits(i * each..(i + 1) * each, KeyId::Absent)?);
        bytes += bench.filter.memory_bytes();
    }
    Ok(Measured { rate: interval(&hits, each), bytes: bytes / filters as usize })
}

/// The rate and its 95% interval, from the hits of filters that each took `each` probes: Wilson's
/// interval, widened if the filters differ by more than chance.
fn interval(hits: &[u64], each: u64) -> Estimate {
    let (filters, total) = (hits.len() as f64, hits.iter().sum::<u64>() as f64);
    let probes = filters * each as f64;
    let rate = total / probes;
    let centre = (total + Z * Z / 2.0) / (probes + Z * Z);
    let reach = Z * (total * (1.0 - rate) + Z * Z / 4.0).sqrt() / (probes + Z * Z);
    let squares: f64 = hits.iter().map(|&hits| (hits as f64 / each as f64 - rate).powi(2)).sum();
    let spread = Z * (squares / (filters * (filters - 1.0).max(1.0))).sqrt();
    Estimate {
        value: (total > 0.0).then_some(rate),
        low: (centre - reach).min(rate - spread).max(0.0),
        high: (centre + reach).max(rate + spread).min(1.0),
    }
}

#[cfg(test)]
mod tests {
    use super::interval;

    #[test]
    fn the_interval_is_wilsons() {
        let estimate = interval(&[10], 100);
        assert_eq!(estimate.value, Some(0.1));
        assert!((estimate.low - 0.0552).abs() < 1e-4 && (estimate.high - 0.1744).abs() < 1e-4);
    }

    #[test]
    fn no_hit_is_an_upper_bound() {
        let estimate = interval(&[0, 0], 500_000);
        assert_eq!((estimate.value, estimate.low), (None, 0.0));
        assert!((3.8e-6..3.9e-6).contains(&estimate.high));
    }

    #[test]
    fn filters_that_differ_widen_it() {
        assert!(interval(&[0, 200], 1000).high > 2.0 * interval(&[100, 100], 1000).high);
    }
}
