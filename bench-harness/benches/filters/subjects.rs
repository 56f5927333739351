//! The harness's subjects under its workloads.

use std::ops::Range;
use std::time::Duration;

use bench_harness::bench::Bench;
use bench_harness::keys::KeySource;
use bench_harness::results::{Metric, Name};
use bench_harness::subjects::{self, BATCH, Request, Role, Subject};
use bench_harness::timing::{Call, Clock};
use bloomlab_input::show;
use criterion::Criterion;

use crate::support::{RATE, SIZES, bench, group};

const METRICS: [Metric; 5] =
    [Metric::Insert, Metric::Mixed, Metric::Hit, Metric::Miss, Metric::Remove];

pub fn all(criterion: &mut Criterion) {
    for size in SIZES {
        for source in [KeySource::Random(1), KeySource::Urls(1)] {
            for metric in METRICS {
                let name = format!("{}/{}/{}", Name(metric), source.name(), show::count(size));
                compare(
                    criterion,
                    &name,
                    metric,
                    &source,
                    Request::new(size, RATE),
                    Subject::is_plain,
                );
            }
        }
    }
}

/// A group with each mode of each `chosen` subject that can do `metric` at this rate. A subject's
/// name is followed by its mode.
pub fn compare(
    criterion: &mut Criterion,
    name: &str,
    metric: Metric,
    source: &KeySource,
    request: Request,
    chosen: impl Fn(&Subject) -> bool,
) {
    let is_able = |it: &Subject| match metric {
        Metric::Remove => it.deletes,
        Metric::Insert => it.role != Role::Static,
        _ => true,
    };
    let takes_part = |it: &&Subject| {
        it.is_built() && request.rate <= it.highest_rate && is_able(it) && chosen(it)
    };
    let mut group = group(criterion, name, BATCH as u64);
    for subject in subjects::all().filter(takes_part) {
        for mode in subject.serial_modes() {
            let name = format!("{}/{}", subject.name, Name(mode));
            let prepare = || Workload {
                bench: Bench::new(subject, request, source).unwrap(),
                held: 0..0,
                lookups: 0,
            };
            bench(&mut group, name, prepare, |it| it.time_batch(metric, Call::serial(mode)));
        }
    }
}

/// One subject's filter, kept in the state that a workload needs.
struct Workload {
    bench: Bench,
    /// The numbers of the members that it holds.
    held: Range<u64>,
    lookups: u64,
}

impl Workload {
    fn time_batch(&mut self, metric: Metric, call: Call<'_>) -> Duration {
        let Bench { subject, request, ref source, .. } = self.bench;
        let (batch, count) = (BATCH as u64, self.held.end - self.held.start);
        if metric == Metric::Insert && count + batch > request.capacity {
            (self.bench, self.held) = (Bench::new(subject, request, source).unwrap(), 0..0);
        } else if metric != Metric::Insert && count < batch {
            (self.bench, self.held) =
                (Bench::full(subject, request, source).unwrap(), 0..request.capacity);
        }
        let next_batch = |next: &mut u64| {
            *next += batch;
            *next - batch..*next
        };
        let mut clock = Clock::default();
        let checked = match metric {
            Metric::Insert => {
                call.insert(&mut self.bench, next_batch(&mut self.held.end), &mut clock)
            }
            Metric::Remove => {
                call.remove(&mut self.bench, next_batch(&mut self.held.start), &mut clock)
            }
            _ => call.look_up(
                &self.bench,
                metric,
                self.held.clone(),
                next_batch(&mut self.lookups).start,
                &mut clock,
            ),
        };
        checked.unwrap();
        clock.spent
    }
}
