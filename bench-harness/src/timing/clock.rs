//! From timed calls to a median and its quartiles.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use crate::estimate::Estimate;
use crate::results::Metric;
use crate::subjects::Mode;

/// One sample: the time spent in a subject's calls, and the keys that they took.
#[derive(Debug, Default)]
#[expect(missing_docs)]
pub struct Clock {
    pub spent: Duration,
    pub keys: u64,
}

impl Clock {
    /// Adds the time of `work`, which handles this many `keys`.
    pub fn time<T>(&mut self, keys: u64, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let outcome = work();
        self.spent += start.elapsed();
        self.keys += keys;
        outcome
    }
}

/// How long one operation took, called in one way.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs)]
pub struct Time {
    pub metric: Metric,
    pub mode: Mode,
    pub threads: usize,
    /// Nanoseconds a key.
    pub nanos: Estimate,
}

/// The samples of one subject, by operation, mode and number of threads.
#[derive(Debug, Default)]
pub struct Samples(BTreeMap<(Metric, Mode, usize), Vec<f64>>);

impl Samples {
    /// Adds a sample, unless it timed no key.
    pub fn add(&mut self, metric: Metric, mode: Mode, threads: usize, clock: &Clock) {
        if clock.keys > 0 {
            let nanos = clock.spent.as_nanos() as f64 / clock.keys as f64;
            self.0.entry((metric, mode, threads)).or_default().push(nanos);
        }
    }

    /// The median of each kind of sample.
    pub fn times(&self) -> Vec<Time> {
        let time = |(&(metric, mode, threads), samples): (_, &Vec<f64>)| Time {
            metric,
            mode,
            threads,
            nanos: Estimate::median(samples),
        };
        self.0.iter().map(time).collect()
    }
}
