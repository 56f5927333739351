//! Thousands of small filters, built, viewed and probed in turn, as a storage engine does.

use bench_harness::keys::{Keys, scramble};
use bench_harness::subjects::{self, Request, Role};
use bloomlab_blocked::BlockedFilter;
use criterion::Criterion;

use crate::support::{RATE, bench, group, integers, slow_group, timed};

const FILTERS: u64 = 2000;

pub fn all(criterion: &mut Criterion) {
    for size in [100, 1000, 10_000] {
        create_and_fill(criterion, size);
        in_turn(criterion, size);
    }
}

/// Sizing, allocating and filling one filter, for each subject.
fn create_and_fill(criterion: &mut Criterion, size: u64) {
    let keys = integers(0..size);
    let mut group = group(criterion, format!("create and fill/{size}"), size);
    for subject in
        subjects::all().filter(|it| it.is_built() && it.is_plain() && it.role == Role::Filter)
    {
        group.bench_function(subject.name, |bencher| {
            bencher.iter(|| {
                let mut filter = subject.make(Request::new(size, RATE)).unwrap();
                filter.insert(Keys::Ints(&keys), subject.quick_mode());
                filter
            });
        });
    }
}

/// The time for each of many blocked filters.
fn in_turn(criterion: &mut Criterion, size: u64) {
    let mut group = slow_group(criterion, format!("many filters/{size}"), FILTERS);
    let keys = || integers(0..FILTERS * size);
    let build = |keys: &[u64]| {
        let mut filter = BlockedFilter::new(size, RATE).unwrap();
        filter.insert_many(keys);
        filter
    };
    let filters = || Vec::from_iter(keys().chunks(size as usize).map(build));
    let saved = || Vec::from_iter(filters().iter().map(BlockedFilter::to_bytes));
    let next_key = |count: &mut u64| {
        *count += 1;
        scramble(scramble(*count) % (FILTERS * size))
    };

    bench(&mut group, "build", keys, |keys| {
        timed(|| Vec::from_iter(keys.chunks(size as usize).map(build)))
    });
    bench(&mut group, "to_bytes", filters, |filters| {
        timed(|| Vec::from_iter(filters.iter().map(BlockedFilter::to_bytes)))
    });
    bench(
        &mut group,
        "view and probe",
        || (saved(), 0),
        |(saved, count)| {
            let key = next_key(count);
            timed(|| {
                saved
                    .iter()
                    .filter(|bytes| BlockedFilter::view(bytes).unwrap().contains(key))
                    .count()
            })
        },
    );
    bench(
        &mut group,
        "probe",
        || (filters(), 0),
        |(filters, count)| {
            let key = next_key(count);
            timed(|| filters.iter().filter(|filter| filter.contains(key)).count())
        },
    );
}
