//! The timed calls themselves, and the checks of their answers.

use std::ops::Range;

use anyhow::{Result, ensure};
use rayon::ThreadPool;
use rayon::prelude::*;

use super::clock::Clock;
use crate::bench::Bench;
use crate::keys::{KeyId, Keys, below, runs, scramble};
use crate::results::Metric;
use crate::stop;
use crate::subjects::{BATCH, Mode, Role};

/// The keys in a call that is split over threads.
const PARALLEL_BATCH: usize = 1 << 20;

/// The key of lookup number `number` in a workload, on a filter that holds `members`.
pub fn lookup_id(metric: Metric, number: u64, members: Range<u64>) -> KeyId {
    let (random, count) = (scramble(number), members.end - members.start);
    if metric == Metric::Hit || (metric != Metric::Miss && random & 1 == 0) {
        KeyId::Member(members.start + below(count, random))
    } else {
        // At least 65,536 distinct absent keys, so that a branch predictor cannot learn them.
        KeyId::Absent(below(count.max(1 << 16), random))
    }
}

/// One way to call a subject.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    /// Single calls, batches, or batches split over threads.
    pub mode: Mode,
    pool: Option<&'a ThreadPool>,
}

impl<'a> Call<'a> {
    /// Single calls and batches, on the caller's thread.
    pub const SERIAL: &'static [Call<'static>] =
        &[Call::serial(Mode::Single), Call::serial(Mode::Batch)];

    /// On the caller's thread.
    pub const fn serial(mode: Mode) -> Self {
        Self { mode, pool: None }
    }

    /// On all the threads of `pool`.
    pub fn parallel(pool: &'a ThreadPool) -> Self {
        Self { mode: Mode::Parallel, pool: Some(pool) }
    }

    /// The threads that it uses.
    pub fn threads(self) -> usize {
        self.pool.map_or(1, ThreadPool::current_num_threads)
    }

    /// The keys that it hands over at once.
    pub fn batch_size(self, bench: &Bench) -> usize {
        bench.source.batch_size(if self.pool.is_some() { PARALLEL_BATCH } else { BATCH })
    }

    /// Times inserts of `members`. Later lookups check that they went in.
    pub fn insert(self, bench: &mut Bench, members: Range<u64>, clock: &mut Clock) -> Result<()> {
        for run in runs(members, self.batch_size(bench)) {
            stop::check()?;
            let refused = bench.source.with(run.clone().map(KeyId::Member), |keys| {
                self.time(clock, run.end - run.start, || bench.filter.insert(keys, self.mode))
            });
            ensure!(refused == 0, "refused keys");
        }
        Ok(())
    }

    /// Times removes of `members`, and checks that they are gone.
    pub fn remove(self, bench: &mut Bench, members: Range<u64>, clock: &mut Clock) -> Result<()> {
        for run in runs(members.clone(), self.batch_size(bench)) {
            stop::check()?;
            bench.source.with(run.clone().map(KeyId::Member), |keys| {
                self.time(clock, run.end - run.start, || bench.filter.remove(keys, self.mode));
            });
        }
        let checked = (members.end - members.start).min(BATCH as u64);
        let remaining = bench.hits(members.start..members.start + checked, KeyId::Member)?;
        ensure!(is_plausible(bench, remaining, checked), "removed keys still test present");
        Ok(())
    }

    /// Times one batch of lookups, numbered from `first`, in a filter that holds `members`, and
    /// checks the answers.
    pub fn look_up(
        self,
        bench: &Bench,
        metric: Metric,
        members: Range<u64>,
        first: u64,
        clock: &mut Clock,
    ) -> Result<()> {
        let count = self.batch_size(bench) as u64;
        let ids: Vec<_> =
            (first..first + count).map(|n| lookup_id(metric, n, members.clone())).collect();
        let mut present = vec![true; ids.len()];
        bench.source.with(ids.iter().copied(), |keys| {
            self.time(clock, count, || match metric {
                Metric::Latency => bench.filter.contains_chained(keys, &mut present),
                _ => self.contains(bench, keys, &mut present),
            });
        });

        let (mut lost, mut absent, mut false_positives) = (0, 0, 0);
        for (id, present) in ids.iter().zip(present) {
            let is_absent = matches!(id, KeyId::Absent(_));
            lost += u64::from(!is_absent & !present);
            absent += u64::from(is_absent);
            false_positives += u64::from(is_absent & present);
        }
        ensure!(lost == 0, "lost keys");
        ensure!(is_plausible(bench, false_positives, absent), "most absent keys test present");
        Ok(())
    }

    fn contains(self, bench: &Bench, keys: Keys<'_>, present: &mut [bool]) {
        if self.mode != Mode::Parallel || bench.subject.modes.contains(&Mode::Parallel) {
            return bench.filter.contains(keys, present, self.mode);
        }
        // Any filter can be read from many threads, even if its library has no call for that.
        present.par_chunks_mut(BATCH).enumerate().for_each(|(i, present)| {
            let keys = keys.slice(i * BATCH..i * BATCH + present.len());
            bench.filter.contains(keys, present, bench.subject.quick_mode());
        });
    }

    fn time<T: Send>(self, clock: &mut Clock, keys: u64, work: impl FnOnce() -> T + Send) -> T {
        match self.pool {
            Some(pool) => pool.install(|| clock.time(keys, work)),
            None => clock.time(keys, work),
        }
    }
}

/// Catches a filter that says yes to everything. The exact rate is measured apart from the time.
fn is_plausible(bench: &Bench, hits: u64, absent: u64) -> bool {
    let most = f64::midpoint(1.0, bench.request.rate) * absent as f64 + 50.0;
    bench.subject.role == Role::Floor || hits as f64 <= most
}
