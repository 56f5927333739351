//! What all the benchmarks use. Each builds its filters only once it is known to run.

use std::hint::black_box;
use std::ops::Range;
use std::time::{Duration, Instant};

use bench_harness::keys::scramble;
use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode, Throughput};

pub const RATE: f64 = 0.01;
/// One size in the second-level cache, and one past it.
pub const SIZES: [u64; 2] = [100_000, 10_000_000];

pub type Group<'a> = BenchmarkGroup<'a, WallTime>;

/// A group whose iterations handle this many keys each.
pub fn group(criterion: &mut Criterion, name: impl Into<String>, keys: u64) -> Group<'_> {
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(keys));
    group
}

/// The same, for iterations that take milliseconds or more.
pub fn slow_group(criterion: &mut Criterion, name: impl Into<String>, keys: u64) -> Group<'_> {
    let mut group = group(criterion, name, keys);
    group.sampling_mode(SamplingMode::Flat).sample_size(10);
    group
}

/// A benchmark with state that `prepare` makes on first use. `iterate` returns the time that counts.
pub fn bench<S>(
    group: &mut Group<'_>,
    name: impl Into<String>,
    prepare: impl Fn() -> S,
    iterate: impl Fn(&mut S) -> Duration,
) {
    let mut state = None;
    group.bench_function(name.into(), |bencher| {
        let state = state.get_or_insert_with(&prepare);
        bencher.iter_custom(|count| (0..count).map(|_| iterate(state)).sum());
    });
}

/// The time of `work`, without that of dropping what it returns.
pub fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    let _outcome = black_box(work());
    start.elapsed()
}

/// Distinct random integers.
pub fn integers(numbers: Range<u64>) -> Vec<u64> {
    numbers.map(scramble).collect()
}
