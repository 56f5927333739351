//! Criterion benchmarks: the harness's subjects and workloads, then the calls that only bloomlab has.
//!
//! `cargo bench -p bench-harness -- 'mixed/random/100 K'` runs some of them.

use std::hint::black_box;
use std::ops::Range;
use std::time::{Duration, Instant};

use bench_harness::keys::{KeyId, KeySource, Keys, scramble};
use bench_harness::rates::Bench;
use bench_harness::results::{Metric, Mode, Name};
use bench_harness::subjects::{self, Request, Role, Subject};
use bench_harness::timing::lookup_id;
use bloomlab_input::show;
use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, Throughput};

/// The keys in an iteration.
const BATCH: usize = 4096;
const SIZES: [u64; 2] = [100_000, 10_000_000];

fn group(criterion: &mut Criterion, name: String, keys: usize) -> BenchmarkGroup<'_, WallTime> {
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(keys as u64));
    group
}

fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    black_box(work());
    start.elapsed()
}

/// Numbers that no earlier batch had.
fn next_batch(next: &mut u64) -> Range<u64> {
    *next += BATCH as u64;
    *next - BATCH as u64..*next
}

/// One subject's filter, kept in the state that a workload needs.
struct Workload<'a> {
    bench: Bench<'a>,
    request: Request,
    /// The numbers of the members that it holds.
    held: Range<u64>,
    lookups: u64,
}

impl<'a> Workload<'a> {
    fn new(subject: &'static Subject, source: &'a KeySource, size: u64) -> Self {
        let request = Request::new(size, 0.01);
        Self {
            bench: Bench::new(subject, request, source).unwrap(),
            request,
            held: 0..0,
            lookups: 0,
        }
    }

    fn time_batch(&mut self, metric: Metric, mode: Mode) -> Duration {
        let (size, count) = (self.request.capacity, self.held.end - self.held.start);
        let spent = match metric {
            Metric::Insert => count + BATCH as u64 > size,
            _ => count < BATCH as u64,
        };
        if spent {
            self.bench = Bench::new(self.bench.subject, self.request, self.bench.source).unwrap();
            self.held = 0..if metric == Metric::Insert { 0 } else { size };
            self.bench.fill(self.held.clone()).unwrap();
        }
        let Bench { filter, source, .. } = &mut self.bench;
        let members = |next| next_batch(next).map(KeyId::Member);
        match metric {
            Metric::Insert => source.with(members(&mut self.held.end), |keys| {
                timed(|| assert_eq!(filter.insert(keys, mode), 0))
            }),
            Metric::Remove => source
                .with(members(&mut self.held.start), |keys| timed(|| filter.remove(keys, mode))),
            _ => {
                let ids =
                    next_batch(&mut self.lookups).map(|number| lookup_id(metric, number, 0..size));
                let mut present = [false; BATCH];
                let look_up = |keys: Keys<'_>| timed(|| filter.contains(keys, &mut present, mode));
                let time = source.with(ids.clone(), look_up);
                assert!(
                    ids.zip(present).all(|(id, present)| present || matches!(id, KeyId::Absent(_)))
                );
                time
            }
        }
    }
}

fn subjects(criterion: &mut Criterion, source: &KeySource, size: u64) {
    for metric in [Metric::Insert, Metric::Mixed, Metric::Hit, Metric::Miss, Metric::Remove] {
        let name = format!("{}/{}/{}", Name(metric), source.name(), show::count(size));
        let mut group = group(criterion, name, BATCH);
        let suits = |subject: &&Subject| match (subject.role, metric) {
            (Role::Filter | Role::Exact, Metric::Remove) => subject.deletes(),
            (Role::Static, _) => !matches!(metric, Metric::Insert | Metric::Remove),
            (role, _) => matches!(role, Role::Filter | Role::Exact),
        };
        for subject in subjects::ALL.iter().filter(|it| it.is_built()).filter(suits) {
            for mode in subject.serial_modes() {
                let mut workload = None;
                group.bench_function(format!("{}/{}", subject.name, Name(mode)), |bencher| {
                    let workload =
                        workload.get_or_insert_with(|| Workload::new(subject, source, size));
                    bencher.iter_custom(|count| {
                        (0..count).map(|_| workload.time_batch(metric, mode)).sum()
                    });
                });
            }
        }
    }
}

/// Every way to call one filter. Keys come from twice the members, so lookups are half hits.
macro_rules! calls {
    ($name:literal, $filter:ty) => {
        |criterion: &mut Criterion, size: u64| {
            let mut group =
                group(criterion, format!("calls/{}/{}", $name, show::count(size)), BATCH);
            let mut bench = |name: &str, call: &dyn Fn(&mut $filter, &[u64], &mut [bool])| {
                let (mut filter, mut next) = (None, 0);
                group.bench_function(name, |bencher| {
                    let filter = filter.get_or_insert_with(|| <$filter>::new(size, 0.01).unwrap());
                    let inserts = name.starts_with("insert");
                    let mut time_batch = |_| {
                        if next == 0 || (inserts && next >= size) {
                            filter.clear();
                            filter.extend((0..if inserts { 0 } else { size }).map(scramble));
                            next = 0;
                        }
                        let key = |n| scramble(if inserts { n } else { scramble(!n) % (2 * size) });
                        let (keys, mut out) =
                            (next_batch(&mut next).map(key).collect::<Vec<_>>(), [false; BATCH]);
                        timed(|| call(filter, &keys, black_box(&mut out)))
                    };
                    bencher.iter_custom(|count| (0..count).map(&mut time_batch).sum());
                });
            };
            bench("insert/single", &|filter, keys, _| {
                keys.iter().for_each(|key| _ = filter.insert(key))
            });
            bench("insert/extend", &|filter, keys, _| filter.extend(keys));
            bench("insert/report", &|filter, keys, new| filter.insert_and_report(keys, new));
            bench("insert/repeated", &|filter, keys, _| {
                filter.extend(keys.iter().map(|key| key % (size / 50)))
            });
            bench("lookup/single", &|filter, keys, out| {
                keys.iter().zip(out).for_each(|(key, out)| *out = filter.contains(key));
            });
            bench("lookup/iterator", &|filter, keys, _| {
                black_box(filter.contains_iter(keys).filter(|&present| present).count());
            });
            for batch in [1, 8, 64, BATCH] {
                bench(&format!("insert/batch of {batch}"), &|filter, keys, _| {
                    keys.chunks(batch).for_each(|keys| filter.insert_many(keys));
                });
                bench(&format!("lookup/batch of {batch}"), &|filter, keys, out| {
                    keys.chunks(batch)
                        .zip(out.chunks_mut(batch))
                        .for_each(|(keys, out)| filter.contains_many(keys, out));
                });
            }
        }
    };
}

/// Sizing, allocating and filling a filter of 100 keys.
fn tiny(criterion: &mut Criterion) {
    let keys: Vec<_> = (0..100).map(scramble).collect();
    let mut group = group(criterion, "create and fill/100".into(), keys.len());
    // The harness's own sizing would be timed for sbbf, and its search for K for Boost.
    for subject in subjects::ALL.iter().filter(|it| {
        it.is_built()
            && it.role == Role::Filter
            && it.sizes_by_rate
            && !it.name.starts_with("boost")
    }) {
        group.bench_function(subject.name, |bencher| {
            bencher.iter(|| {
                let mut filter = subject.make(black_box(Request::new(100, 0.01))).unwrap();
                filter.insert(Keys::Ints(&keys), subject.quick_mode());
                filter
            });
        });
    }
}

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(400))
        .sample_size(20)
        .nresamples(10_000)
        .configure_from_args();
    for size in SIZES {
        subjects(&mut criterion, &KeySource::Random(1), size);
        subjects(&mut criterion, &KeySource::Urls(1), size);
        calls!("blocked", bloomlab_blocked::BlockedFilter)(&mut criterion, size);
        calls!("classic", bloomlab_classic::ClassicFilter)(&mut criterion, size);
        calls!("counting", bloomlab_counting::CountingFilter)(&mut criterion, size);
    }
    tiny(&mut criterion);
    criterion.final_summary();
}
