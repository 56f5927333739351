//! Inserting one large batch into a filter past the cache, on one thread and on pools.

use bench_harness::keys::Keys;
use bench_harness::subjects::{self, BATCH, Mode, Request};
use bloomlab_blocked::BlockedFilter;
use bloomlab_classic::ClassicFilter;
use bloomlab_counting::CountingFilter;
use bloomlab_input::show;
use cpu_time::ProcessTime;
use criterion::Criterion;
use rayon::ThreadPoolBuilder;

use crate::support::{RATE, bench, integers, slow_group, timed};

/// A quarter of the capacity goes in at a time, so that an iteration takes about a second.
fn one_large_batch(criterion: &mut Criterion, size: u64) {
    let mut group =
        slow_group(criterion, format!("one large batch/classic/{}", show::count(size)), size / 4);
    let mut add = |name: &str, insert: fn(&mut ClassicFilter, &[u64])| {
        let prepare = || (ClassicFilter::new(size, RATE).unwrap(), integers(0..size / 4));
        bench(&mut group, name, prepare, |(filter, keys)| timed(|| insert(filter, keys)));
    };
    add("insert_many", |filter, keys| filter.insert_many(keys));
    add("extend", |filter, keys| filter.extend(keys));
    add("batches of 4096", |filter, keys| {
        keys.chunks(BATCH).for_each(|keys| filter.insert_many(keys))
    });
    for peer in subjects::all().filter(|it| it.name == "boost-classic" && it.is_built()) {
        let prepare = || (peer.make(Request::new(size, RATE)).unwrap(), integers(0..size / 4));
        bench(&mut group, peer.name, prepare, |(filter, keys)| {
            timed(|| filter.insert(Keys::Ints(keys), Mode::Batch))
        });
    }
}

/// The `count` keys from number `next` on. Past `capacity`, it calls `clear` and starts again.
fn next_keys(next: &mut u64, count: u64, capacity: u64, clear: impl FnOnce()) -> Vec<u64> {
    if *next + count > capacity {
        clear();
        *next = 0;
    }
    *next += count;
    integers(*next - count..*next)
}

/// The CPU time of all threads should not depend on their number. The wall time shows the gain.
macro_rules! pools {
    ($criterion:ident, $name:literal, $filter:ty) => {
        let (size, batch) = (100_000_000, 4_000_000);
        let mut group = slow_group($criterion, format!("threads/{}", $name), batch);
        for threads in [1, 2, 8, 32] {
            let prepare = || {
                let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
                (pool, <$filter>::new(size, RATE).unwrap(), 0)
            };
            for (clock, is_cpu) in [("CPU time", true), ("wall time", false)] {
                bench(&mut group, format!("{clock}/{threads}"), prepare, |(pool, filter, next)| {
                    let keys = next_keys(next, batch, size, || filter.clear());
                    let start = ProcessTime::now();
                    let wall = timed(|| pool.install(|| filter.par_insert_many(&keys)));
                    if is_cpu { start.elapsed() } else { wall }
                });
            }
        }
        // The most that two cores can gain on this machine: they share nothing but the memory.
        let two = || [(); 2].map(|()| (<$filter>::new(size, RATE).unwrap(), 0));
        bench(&mut group, "wall time/2 separate filters", two, |filters| {
            let keys = (filters.each_mut())
                .map(|(filter, next)| next_keys(next, batch / 2, size, || filter.clear()));
            let [(one, _), (other, _)] = filters;
            timed(|| rayon::join(|| one.insert_many(&keys[0]), || other.insert_many(&keys[1])))
        });
        group.finish();
    };
}

pub fn all(criterion: &mut Criterion) {
    one_large_batch(criterion, 50_000_000);
    one_large_batch(criterion, 200_000_000);
    pools!(criterion, "blocked", BlockedFilter);
    pools!(criterion, "classic", ClassicFilter);
    pools!(criterion, "counting", CountingFilter);
}
