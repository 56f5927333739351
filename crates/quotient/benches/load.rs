//! The time a key under the loads that are particular to this filter: repeats, overfill, turnover
//! and growth. Compare each with `distinct`. bench-harness measures the filter against its peers.

use bloomlab_quotient::QuotientFilter;
use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};

const CAPACITY: u64 = 1_000_000;
const RATES: [f64; 2] = [0.01, 1e-6];

/// The keys that a turnover replaces at once.
const STEP: usize = 1000;

fn inserts(criterion: &mut Criterion) {
    let distinct = Vec::from_iter(0..CAPACITY);
    let cases = [
        ("distinct", CAPACITY, distinct.clone()),
        ("growing from 1000", 1000, distinct.clone()),
        ("one key repeated", CAPACITY, vec![7; CAPACITY as usize]),
        ("every key five times", CAPACITY, distinct.repeat(5)),
        ("ten times the capacity", CAPACITY, Vec::from_iter(0..10 * CAPACITY)),
    ];
    for rate in RATES {
        let mut group = criterion.benchmark_group(format!("insert at {rate:e}"));
        for (name, initial, keys) in &cases {
            let builder =
                QuotientFilter::builder().capacity(CAPACITY).rate(rate).initial_capacity(*initial);
            group.throughput(Throughput::Elements(keys.len() as u64));
            group.bench_function(*name, |bencher| {
                let empty = || builder.build().unwrap();
                bencher.iter_batched_ref(empty, |it| it.insert_many(keys), BatchSize::PerIteration);
            });
        }
    }
}

/// A full filter that holds a sliding window of keys.
struct Window {
    filter: QuotientFilter,
    oldest: u64,
}

impl Window {
    fn slide(&mut self) {
        let from = |first: u64| -> [u64; STEP] { std::array::from_fn(|i| first + i as u64) };
        assert_eq!(self.filter.remove_many(&from(self.oldest)), STEP);
        self.filter.insert_many(&from(self.oldest + self.filter.capacity()));
        self.oldest += STEP as u64;
    }
}

/// The time to remove one key and insert another, at capacity.
fn turnover(criterion: &mut Criterion) {
    const KEYS: u64 = 100_000;
    for rate in RATES {
        let mut group = criterion.benchmark_group(format!("replace at {rate:e}"));
        group.throughput(Throughput::Elements(STEP as u64));
        for turnovers in [0, 1000] {
            let mut window = Window { filter: QuotientFilter::new(KEYS, rate).unwrap(), oldest: 0 };
            window.filter.extend(0..KEYS);
            group.bench_function(format!("after {turnovers} turnovers"), |bencher| {
                // Done here so that only a case which is run pays for it, and only once.
                while window.oldest < turnovers * KEYS {
                    window.slide();
                }
                bencher.iter(|| window.slide());
            });
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10);
    targets = inserts, turnover
}
criterion_main!(benches);
