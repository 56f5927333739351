//! A race: each subject's filter is filled, probed, looked up in and emptied, in turns.

use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::Result;
use rayon::prelude::*;

use super::calls::Call;
use super::clock::{Clock, Samples, Time};
use crate::bench::{Bench, LINE_BYTES};
use crate::estimate::Estimate;
use crate::keys::{KeyId, KeySource};
use crate::results::Metric;
use crate::subjects::{Job, Mode, Request, Role, Subject};
use crate::{machine, rates, stop};

/// From this capacity up, slices of one fill are timed. Below it, many whole fills are.
const SLICED_FROM: u64 = 1_000_000;
/// The most keys in a slice, unless one call takes more. The keys between slices go in untimed.
const SLICE_KEYS: u64 = 1 << 17;
/// Lookups for each cache line of a filter, to bring 98% of them back after the others' turns.
const WARMING_LOOKUPS: u64 = 4;
/// Whole fills are not repeated once they have taken this many samples' worth of time.
const PATIENCE: u32 = 250;

/// What to time, and for how long.
#[derive(Clone, Copy, Debug)]
pub struct Race<'a> {
    /// Where the keys come from.
    pub source: &'a KeySource,
    /// The lookups to time, and perhaps [`Metric::Remove`]. Inserts always are.
    pub metrics: &'a [Metric],
    /// The ways to call, of which each subject takes those that it has.
    pub calls: &'a [Call<'a>],
    /// The samples behind each figure.
    pub rounds: u64,
    /// The least time in a sample.
    pub sample: Duration,
    /// The most absent keys with which to measure each filter's rate.
    pub most_probes: u64,
}

/// What a subject did in a race.
#[derive(Clone, Debug)]
pub struct Figures {
    /// The memory that it held when full.
    pub bytes: usize,
    /// Its false-positive rate when full. The floor has none.
    pub rate: Option<Estimate>,
    /// See [`Adapter::k`](crate::subjects::Adapter::k).
    pub k: usize,
    /// Its times.
    pub times: Vec<Time>,
}

impl Race<'_> {
    /// The figures of each entrant, or why it dropped out.
    pub fn run(&self, entrants: &[(&'static Subject, Request)]) -> Vec<Result<Figures>> {
        let enter = |&(subject, request): &_| stop::guard(|| Runner::new(self, subject, request));
        let mut runners: Vec<_> = entrants.iter().map(enter).collect();
        for round in 0..self.rounds {
            on_all_cores(&mut runners, |runner| runner.fill_before_slices(round));
            in_turns(&mut runners, Runner::time_inserts);
        }
        on_all_cores(&mut runners, Runner::finish_filling);
        for _ in 0..self.rounds {
            in_turns(&mut runners, Runner::time_lookups);
        }
        if self.metrics.contains(&Metric::Remove) {
            for _ in 0..self.rounds {
                in_turns(&mut runners, Runner::time_removes);
            }
        }
        runners.into_iter().map(|runner| runner.map(Runner::into_figures)).collect()
    }
}

/// For timed steps: one runner at a time.
fn in_turns<'a>(runners: &mut [Result<Runner<'a>>], step: impl Fn(&mut Runner<'a>) -> Result<()>) {
    runners.iter_mut().for_each(|runner| take(runner, &step));
}

/// For untimed steps.
fn on_all_cores<'a>(
    runners: &mut [Result<Runner<'a>>],
    step: impl Fn(&mut Runner<'a>) -> Result<()> + Sync,
) {
    runners.par_iter_mut().with_max_len(1).for_each(|runner| take(runner, &step));
}

/// A runner whose step fails is replaced by the error.
fn take<'a>(runner: &mut Result<Runner<'a>>, step: impl Fn(&mut Runner<'a>) -> Result<()>) {
    if let Ok(running) = runner
        && let Err(error) = stop::guard(|| step(running))
    {
        *runner = Err(error);
    }
}

/// One subject's state in a race.
struct Runner<'a> {
    race: &'a Race<'a>,
    bench: Bench,
    /// The numbers of the members that the filter holds.
    held: Range<u64>,
    /// The lookups made so far, so that each batch has new keys.
    lookups: u64,
    time_in_whole_fills: Duration,
    samples: Samples,
    bytes: usize,
    rate: Option<Estimate>,
}

impl<'a> Runner<'a> {
    fn new(race: &'a Race<'a>, subject: &'static Subject, request: Request) -> Result<Self> {
        Ok(Self {
            race,
            bench: Bench::new(subject, request, race.source)?,
            held: 0..0,
            lookups: 0,
            time_in_whole_fills: Duration::ZERO,
            samples: Samples::default(),
            bytes: 0,
            rate: None,
        })
    }

    fn into_figures(self) -> Figures {
        let Self { bytes, rate, .. } = self;
        Figures { bytes, rate, k: self.bench.filter.k(), times: self.samples.times() }
    }

    fn capacity(&self) -> u64 {
        self.bench.request.capacity
    }

    /// A slice would miss the building of a static filter and the resizes of a growing one.
    fn fills_in_slices(&self) -> bool {
        let subject = self.bench.subject;
        self.capacity() >= SLICED_FROM
            && subject.role != Role::Static
            && subject.job != Job::Growing
    }

    /// The keys in one slice.
    fn slice_keys(&self, call: Call<'_>) -> u64 {
        let share = self.capacity() / (self.race.rounds * self.race.calls.len() as u64);
        share.min(SLICE_KEYS.max(call.batch_size(&self.bench) as u64))
    }

    /// Fills the filter to where this round's slices start, so that they are spread evenly over
    /// the whole fill.
    fn fill_before_slices(&mut self, round: u64) -> Result<()> {
        if !self.fills_in_slices() {
            return Ok(());
        }
        let middle = self.capacity() * (2 * round + 1) / (2 * self.race.rounds);
        let timed: u64 = self.calls(Metric::Insert).map(|call| self.slice_keys(call)).sum();
        self.fill_to(middle.saturating_sub(timed / 2))
    }

    fn fill_to(&mut self, count: u64) -> Result<()> {
        let end = self.held.end.max(self.held.start + count);
        self.bench.fill(self.held.end..end)?;
        self.held.end = end;
        Ok(())
    }

    fn time_inserts(&mut self) -> Result<()> {
        if self.fills_in_slices() {
            self.warm()?;
            return self.sample_once(Metric::Insert, |runner, call, clock| {
                let start = runner.held.end;
                runner.held.end = runner.capacity().min(start + runner.slice_keys(call));
                call.insert(&mut runner.bench, start..runner.held.end, clock)
            });
        }
        if self.time_in_whole_fills > PATIENCE * self.race.sample {
            return Ok(());
        }
        self.sample(Metric::Insert, |runner, call, clock| {
            let start = Instant::now();
            runner.renew()?;
            runner.held.end += runner.capacity();
            call.insert(&mut runner.bench, runner.held.clone(), clock)?;
            clock.time(0, || runner.bench.filter.finish())?;
            runner.time_in_whole_fills += start.elapsed();
            Ok(())
        })
    }

    /// Fills the rest, and measures the size and the rate of the very filter that is timed.
    fn finish_filling(&mut self) -> Result<()> {
        self.fill_to(self.capacity())?;
        let Bench { subject, request, .. } = self.bench;
        self.bytes = self.bench.filter.memory_bytes();
        let probes = rates::probes_for(request.rate, self.race.most_probes);
        self.rate = match subject.role {
            Role::Floor => None,
            Role::Exact => Some(Estimate::exact(0.0)),
            _ if request.capacity >= rates::STEADY_FROM => Some(self.bench.rate(probes)?),
            _ => Some(rates::measure(subject, request, self.race.source, probes)?.rate),
        };
        Ok(())
    }

    fn time_lookups(&mut self) -> Result<()> {
        self.warm()?;
        for &metric in self.race.metrics.iter().filter(|&&metric| metric != Metric::Remove) {
            self.sample(metric, |runner, call, clock| {
                let first = runner.lookups;
                runner.lookups += call.batch_size(&runner.bench) as u64;
                call.look_up(&runner.bench, metric, runner.held.clone(), first, clock)
            })?;
        }
        Ok(())
    }

    fn time_removes(&mut self) -> Result<()> {
        if !self.bench.subject.deletes {
            return Ok(());
        }
        if self.capacity() >= SLICED_FROM {
            self.warm()?;
            return self.sample_once(Metric::Remove, |runner, call, clock| {
                let start = runner.held.start;
                runner.held.start += runner.slice_keys(call);
                call.remove(&mut runner.bench, start..runner.held.start, clock)
            });
        }
        self.sample(Metric::Remove, |runner, call, clock| {
            runner.renew()?;
            runner.fill_to(runner.capacity())?;
            call.remove(&mut runner.bench, runner.held.clone(), clock)
        })
    }

    /// The race's calls that this subject has for `metric`.
    fn calls(&self, metric: Metric) -> impl Iterator<Item = Call<'a>> + use<'a> {
        let modes = self.bench.subject.modes;
        self.race.calls.iter().copied().filter(move |call| match (metric, call.mode) {
            (Metric::Latency, mode) => mode == Mode::Single,
            (Metric::Remove, Mode::Parallel) => false,
            (Metric::Mixed, Mode::Parallel) => true,
            (_, mode) => modes.contains(&mode),
        })
    }

    /// Takes one sample for each call, from one `step`.
    fn sample_once(
        &mut self,
        metric: Metric,
        step: impl Fn(&mut Self, Call<'a>, &mut Clock) -> Result<()>,
    ) -> Result<()> {
        for call in self.calls(metric) {
            let mut clock = Clock::default();
            step(self, call, &mut clock)?;
            self.samples.add(metric, call.mode, call.threads(), &clock);
        }
        Ok(())
    }

    /// Takes one sample for each call, repeating `step` until the sample is long enough.
    fn sample(
        &mut self,
        metric: Metric,
        step: impl Fn(&mut Self, Call<'a>, &mut Clock) -> Result<()>,
    ) -> Result<()> {
        self.sample_once(metric, |runner, call, clock| {
            // Making keys and filters can take far longer than the calls that are timed.
            let (least, deadline) = (runner.race.sample, Instant::now() + 2 * runner.race.sample);
            while clock.keys == 0 || (clock.spent < least && Instant::now() < deadline) {
                stop::check()?;
                step(runner, call, clock)?;
            }
            Ok(())
        })
    }

    /// Brings the filter into the last cache, if it fits. This goes by count and not by time, or the
    /// slower subjects would start colder.
    fn warm(&self) -> Result<()> {
        let bytes = self.bench.filter.memory_bytes() as u64;
        let lines = if bytes <= machine::last_cache_bytes() { bytes / LINE_BYTES } else { 0 };
        self.bench.hits(0..WARMING_LOOKUPS * lines, KeyId::Member).map(drop)
    }

    /// Starts again with an empty filter, at members that no filter has seen.
    fn renew(&mut self) -> Result<()> {
        self.bench = Bench::new(self.bench.subject, self.bench.request, self.race.source)?;
        self.held.start = self.held.end;
        Ok(())
    }
}
