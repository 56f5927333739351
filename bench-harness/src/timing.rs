//! Timing subjects against each other.
//!
//! They take turns, so that a noisy moment falls on all alike. Keys are made, and answers
//! checked, outside the timed calls.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::keys::{KeyId, KeySource, runs, scramble};
use crate::rates::Bench;
use crate::results::{Estimate, Metric, Mode};
use crate::stop;
use crate::subjects::{Request, Role, Subject};

/// From this capacity up, one fill is timed in slices; below it, many whole fills.
const SLICED_FROM: u64 = 1_000_000;
/// A larger filter has only this many of its keys removed.
const MOST_REMOVED: u64 = 10_000_000;
/// Long enough to bring a filter back into the last cache after the others' turns.
const WARMING: Duration = Duration::from_millis(30);

/// What to time, and for how long.
#[derive(Clone, Copy, Debug)]
pub struct Race<'a> {
    /// Where the keys come from.
    pub source: &'a KeySource,
    /// The lookups to time, and perhaps [`Metric::Remove`]. Inserts always are.
    pub metrics: &'a [Metric],
    /// The modes to time, of those that a subject has.
    pub modes: &'a [Mode],
    /// The keys handed over at once.
    pub batch: usize,
    /// The samples behind each figure.
    pub rounds: u64,
    /// The least time in a sample.
    pub sample: Duration,
}

/// One subject's part in a race.
#[expect(missing_debug_implementations)]
pub struct Entry<'a> {
    /// Who it is.
    pub subject: &'static Subject,
    /// What it was asked for.
    pub request: Request,
    /// The memory that it held when full.
    pub bytes: usize,
    /// Its filter, or why it dropped out.
    pub bench: Result<Bench<'a>>,
    /// The number of its first member.
    first: u64,
    samples: BTreeMap<(Metric, Mode), Vec<f64>>,
}

impl Entry<'_> {
    /// Each median with its quartiles, in nanoseconds a key.
    pub fn times(&self) -> impl Iterator<Item = (Metric, Mode, Estimate)> {
        self.samples.iter().map(|(&(metric, mode), samples)| {
            let mut sorted = samples.clone();
            sorted.sort_by(f64::total_cmp);
            let (last, quarter) = (sorted.len() - 1, sorted.len() / 4);
            let median = f64::midpoint(sorted[last / 2], sorted[last.div_ceil(2)]);
            let (low, high) = (sorted[quarter], sorted[last - quarter]);
            (metric, mode, Estimate { value: Some(median), low, high })
        })
    }
}

/// The key of lookup number `number` in a workload, on a filter that holds `members`.
pub fn lookup_id(metric: Metric, number: u64, members: Range<u64>) -> KeyId {
    let (random, count) = (scramble(number), members.end - members.start);
    let draw = |range: u64| ((u128::from(random) * u128::from(range)) >> 64) as u64;
    if metric == Metric::Hit || (metric != Metric::Miss && random & 1 == 0) {
        KeyId::Member(members.start + draw(count))
    } else {
        // Too many for a branch predictor to learn, yet seldom more than a file has.
        KeyId::Absent(draw(count.max(1 << 16)))
    }
}

/// Time spent in a subject's calls, and the keys that they took.
#[derive(Default)]
struct Clock {
    spent: Duration,
    keys: u64,
}

impl Clock {
    fn time<T>(&mut self, keys: u64, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let outcome = work();
        self.spent += start.elapsed();
        self.keys += keys;
        outcome
    }

    fn nanos_per_key(&self) -> f64 {
        self.spent.as_nanos() as f64 / self.keys as f64
    }
}

/// One subject's turn.
struct Turn<'t, 'a> {
    race: &'t Race<'a>,
    round: u64,
    request: Request,
    bench: &'t mut Bench<'a>,
    first: &'t mut u64,
    samples: &'t mut BTreeMap<(Metric, Mode), Vec<f64>>,
}

impl<'a> Race<'a> {
    /// Fills a filter for each entrant, looks keys up in it, and removes keys if asked.
    pub fn run(&self, entrants: &[(&'static Subject, Request)]) -> Vec<Entry<'a>> {
        let enter = |&(subject, request): &(&'static Subject, Request)| {
            let bench = stop::guard(|| Bench::new(subject, request, self.source));
            Entry { subject, request, bytes: 0, bench, first: 0, samples: BTreeMap::new() }
        };
        let mut entries: Vec<_> = entrants.iter().map(enter).collect();
        self.in_turns(&mut entries, |turn| turn.insert());
        for entry in &mut entries {
            entry.bytes = entry.bench.as_ref().map_or(0, |bench| bench.filter.memory_bytes());
        }
        self.in_turns(&mut entries, |turn| turn.look_up());
        if self.metrics.contains(&Metric::Remove) {
            self.in_turns(&mut entries, |turn| turn.remove());
        }
        entries
    }

    fn in_turns(&self, entries: &mut [Entry<'a>], take: impl Fn(&mut Turn<'_, 'a>) -> Result<()>) {
        for round in 0..self.rounds {
            for entry in &mut *entries {
                let Entry { request, bench: Ok(bench), first, samples, .. } = entry else {
                    continue;
                };
                let mut turn = Turn { race: self, round, request: *request, bench, first, samples };
                if let Err(error) = stop::guard(|| take(&mut turn)) {
                    entry.bench = Err(error);
                }
            }
        }
    }
}

impl Turn<'_, '_> {
    fn insert(&mut self) -> Result<()> {
        let capacity = self.request.capacity;
        let is_static = self.bench.subject.role == Role::Static;
        if capacity >= SLICED_FROM && !is_static {
            return self.in_slices(Metric::Insert, capacity, Self::time_inserts);
        }
        if capacity >= SLICED_FROM && self.round > 0 {
            return Ok(());
        }
        self.sample(Metric::Insert, |turn, mode, clock| {
            let members = turn.renew()?;
            turn.time_inserts(members, mode, clock)?;
            clock.time(0, || turn.bench.filter.finish())
        })
    }

    fn look_up(&mut self) -> Result<()> {
        self.warm()?;
        let mut next = self.round << 32;
        for &metric in self.race.metrics.iter().filter(|&&metric| metric != Metric::Remove) {
            self.sample(metric, |turn, mode, clock| {
                next += turn.race.batch as u64;
                turn.time_lookups(metric, next, mode, clock)
            })?;
        }
        Ok(())
    }

    fn remove(&mut self) -> Result<()> {
        let capacity = self.request.capacity;
        if !self.bench.subject.deletes() {
            Ok(())
        } else if capacity >= SLICED_FROM {
            self.in_slices(Metric::Remove, capacity.min(MOST_REMOVED), Self::time_removals)
        } else {
            self.sample(Metric::Remove, |turn, mode, clock| {
                let members = turn.renew()?;
                turn.bench.fill(members.clone())?;
                turn.time_removals(members, mode, clock)
            })
        }
    }

    fn modes(&self, metric: Metric) -> Vec<Mode> {
        let wanted = |mode: &Mode| self.race.modes.contains(mode);
        match metric {
            Metric::Latency => vec![Mode::Single],
            _ => self.bench.subject.modes.iter().copied().filter(wanted).collect(),
        }
    }

    /// Takes one sample in each mode, repeating `step` until it is long enough.
    fn sample(
        &mut self,
        metric: Metric,
        mut step: impl FnMut(&mut Self, Mode, &mut Clock) -> Result<()>,
    ) -> Result<()> {
        for mode in self.modes(metric) {
            // Making keys and filters can take far longer than the calls that are timed.
            let (mut clock, deadline) = (Clock::default(), Instant::now() + 3 * self.race.sample);
            while clock.keys == 0 || (clock.spent < self.race.sample && Instant::now() < deadline) {
                stop::check()?;
                step(self, mode, &mut clock)?;
            }
            self.samples.entry((metric, mode)).or_default().push(clock.nanos_per_key());
        }
        Ok(())
    }

    /// Takes one sample in each mode, from this round's share of the first `count` members.
    fn in_slices(
        &mut self,
        metric: Metric,
        count: u64,
        step: impl Fn(&mut Self, Range<u64>, Mode, &mut Clock) -> Result<()>,
    ) -> Result<()> {
        self.warm()?;
        let modes = self.modes(metric);
        let slices = self.race.rounds * modes.len() as u64;
        for (slice, &mode) in (self.round * modes.len() as u64..).zip(&modes) {
            let mut clock = Clock::default();
            step(self, count * slice / slices..count * (slice + 1) / slices, mode, &mut clock)?;
            self.samples.entry((metric, mode)).or_default().push(clock.nanos_per_key());
        }
        Ok(())
    }

    fn warm(&self) -> Result<()> {
        let deadline = Instant::now() + WARMING;
        runs(0..self.request.capacity / 8, 4096)
            .take_while(|_| Instant::now() < deadline)
            .try_for_each(|run| self.bench.hits(run, KeyId::Member).map(drop))
    }

    /// Starts again with an empty filter, and returns members that no filter has seen.
    fn renew(&mut self) -> Result<Range<u64>> {
        *self.bench = Bench::new(self.bench.subject, self.request, self.race.source)?;
        *self.first += self.request.capacity;
        Ok(*self.first..*self.first + self.request.capacity)
    }

    /// The lookups that follow are what checks these.
    fn time_inserts(&mut self, members: Range<u64>, mode: Mode, clock: &mut Clock) -> Result<()> {
        for run in runs(members, self.race.batch) {
            stop::check()?;
            let refused = self.race.source.with(run.clone().map(KeyId::Member), |keys| {
                clock.time(run.end - run.start, || self.bench.filter.insert(keys, mode))
            });
            ensure!(refused == 0, "refused keys");
        }
        Ok(())
    }

    fn time_removals(&mut self, members: Range<u64>, mode: Mode, clock: &mut Clock) -> Result<()> {
        for run in runs(members.clone(), self.race.batch) {
            stop::check()?;
            self.race.source.with(run.clone().map(KeyId::Member), |keys| {
                clock.time(run.end - run.start, || self.bench.filter.remove(keys, mode));
            });
        }
        let checked = (members.end - members.start).min(4096);
        let remaining = self.bench.hits(members.start..members.start + checked, KeyId::Member)?;
        ensure!(self.plausible(remaining, checked), "removed keys still test present");
        Ok(())
    }

    fn time_lookups(&self, metric: Metric, from: u64, mode: Mode, clock: &mut Clock) -> Result<()> {
        let (count, capacity) = (self.race.batch as u64, self.request.capacity);
        let id = |number| lookup_id(metric, number, *self.first..*self.first + capacity);
        let ids: Vec<_> = (from..from + count).map(id).collect();
        let mut present = vec![true; ids.len()];
        self.race.source.with(ids.iter().copied(), |keys| {
            clock.time(count, || match metric {
                Metric::Latency => self.bench.filter.contains_chained(keys, &mut present),
                _ => self.bench.filter.contains(keys, &mut present, mode),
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
        ensure!(self.plausible(false_positives, absent), "most absent keys test present");
        Ok(())
    }

    /// Catches a filter that says yes to everything. The rate experiments do the fine measuring.
    fn plausible(&self, hits: u64, absent: u64) -> bool {
        let most = f64::midpoint(1.0, self.request.rate) * absent as f64 + 50.0;
        self.bench.subject.role == Role::Floor || hits as f64 <= most
    }
}
