//! `bench-harness recommend`: measure the filters that fit a job, and name the best.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use bloomlab_input::{parse, show};
use clap::Args;
use indicatif::ProgressBar;
use rayon::prelude::*;

use crate::keys::{KeyFile, KeySource};
use crate::report::Table;
use crate::results::{Estimate, Metric, Mode};
use crate::subjects::{self, Request, Role, Subject};
use crate::timing::{Entry, Race};
use crate::{rates, stop};

/// Larger jobs are measured at this size, which is past most caches, and their memory is scaled.
const MOST_KEYS: u64 = 30_000_000;
const MOST_PROBES: u64 = 4_000_000;
const SEED: u64 = 1;

/// What the filter is for.
#[derive(Args, Debug)]
pub struct Job {
    /// The keys that it must hold: 1000000, 1_000_000, 1e6 or 1M
    #[arg(long, value_parser = parse::count, value_name = "N")]
    capacity: u64,
    /// The highest false-positive rate: 0.01, 1e-2 or 1%
    #[arg(long, value_parser = parse::rate, value_name = "P")]
    rate: f64,
    /// Measure on this file's keys, one a line, in place of random integers
    #[arg(long, value_name = "FILE")]
    keys: Option<PathBuf>,
    /// It must be able to remove keys
    #[arg(long)]
    delete: bool,
    /// The most memory that it may take, such as 64MiB
    #[arg(long, value_parser = parse::bytes, value_name = "SIZE")]
    max_memory: Option<u64>,
    /// What a false positive costs you, such as 100us. Lower rates are then tried too
    #[arg(long, value_parser = humantime::parse_duration, value_name = "TIME")]
    miss_cost: Option<Duration>,
}

struct Candidate {
    subject: &'static Subject,
    asked: f64,
    bytes: u64,
    rate: Estimate,
    /// Nanoseconds a key.
    lookup: f64,
    single_lookup: f64,
    insert: f64,
}

/// Measures, ranks, and returns the advice.
pub fn run(job: &Job) -> Result<String> {
    ensure!(job.capacity > 0, "--capacity must be at least 1");
    let source = match &job.keys {
        Some(path) => KeySource::File(Arc::new(KeyFile::read(path, SEED)?)),
        None => KeySource::Random(SEED),
    };
    stop::install()?;
    let progress = ProgressBar::new_spinner().with_message("measuring");
    progress.enable_steady_tick(Duration::from_millis(500));
    let (mut candidates, mut left_out) = measure(job, &source);
    progress.finish_and_clear();
    stop::check()?;

    let Some(smallest) = candidates.iter().min_by_key(|it| it.bytes) else {
        bail!("no filter can do this:\n  {}", left_out.join("\n  "));
    };
    let budget = job.max_memory.unwrap_or(u64::MAX);
    if smallest.bytes > budget {
        bail!("{}", what_would_fit(job, smallest, budget));
    }
    for big in candidates.extract_if(.., |it| it.bytes > budget).filter(|it| it.asked == job.rate) {
        left_out.push(format!("{}: needs {}", big.subject.name, show::bytes(big.bytes)));
    }
    Ok(advise(job, candidates, &left_out))
}

/// The candidates that deliver the rate, and why the other subjects do not.
fn measure(job: &Job, source: &KeySource) -> (Vec<Candidate>, Vec<String>) {
    let capacity = job.capacity.min(MOST_KEYS);
    let mut entrants = Vec::new();
    for subject in subjects::ALL.iter().filter(|it| it.is_built() && job.suits(it)) {
        let tighter =
            job.miss_cost.is_some() && subject.sizes_by_rate && (!subject.slow || job.delete);
        // Through text, so that the constructor shows 1e-6 and not 1.0000000000000002e-6.
        let lower = |factor: f64| format!("{:.2e}", job.rate / factor).parse().unwrap_or(job.rate);
        let rates = [job.rate, lower(100.0), lower(10_000.0)];
        let rates = &rates[..if tighter { 3 } else { 1 }];
        entrants.extend(rates.iter().map(|&rate| (subject, Request::new(capacity, rate))));
    }
    // Those far over the budget are not worth a full measurement, unless nothing else is left.
    let sized: Vec<_> = entrants
        .par_iter()
        .map(|&(subject, request)| job.foresee(subject, request, source))
        .collect();
    let least = sized.iter().flatten().map(|(bytes, _)| *bytes).min().unwrap_or(0);
    let most = job.max_memory.unwrap_or(u64::MAX).max(least).saturating_mul(2);

    let (mut wanted, mut left_out) = (Vec::new(), Vec::new());
    let mut leave_out = |subject: &Subject, request: Request, cause: String| {
        if request.rate == job.rate {
            left_out.push(format!("{}: {cause}", subject.name));
        }
    };
    let mut rates = Vec::new();
    for ((subject, request), outcome) in entrants.into_iter().zip(sized) {
        match outcome {
            Ok((bytes, rate)) if bytes <= most => {
                wanted.push((subject, request));
                rates.push(rate);
            }
            Ok((bytes, _)) => {
                leave_out(subject, request, format!("needs about {}", show::bytes(bytes)))
            }
            Err(error) => leave_out(subject, request, format!("{error:#}")),
        }
    }

    let modes = &[Mode::Single, Mode::Batch];
    let race = Race {
        source,
        metrics: &[Metric::Mixed],
        modes,
        batch: 4096,
        rounds: 3,
        sample: Duration::from_millis(4),
    };
    let mut candidates = Vec::new();
    for (entry, rate) in race.run(&wanted).into_iter().zip(rates) {
        match job.candidate(&entry, rate) {
            Ok(candidate) => candidates.push(candidate),
            Err(error) => leave_out(entry.subject, entry.request, format!("{error:#}")),
        }
    }
    (candidates, left_out)
}

impl Job {
    fn suits(&self, subject: &Subject) -> bool {
        matches!(subject.role, Role::Filter | Role::Exact) && (subject.deletes() || !self.delete)
    }

    /// The memory and the rate that a small filter of the subject promises.
    fn foresee(
        &self,
        subject: &'static Subject,
        request: Request,
        source: &KeySource,
    ) -> Result<(u64, Estimate)> {
        if subject.ours {
            // The limit of 64-bit digests depends on the true capacity.
            bloomlab_classic::ClassicFilter::builder()
                .capacity(self.capacity)
                .rate(request.rate)
                .plan()?;
        }
        // Halving keeps the load of those whose tables are powers of two.
        let halvings = (self.capacity / 200_000).checked_ilog2().unwrap_or(0);
        let small = Request { capacity: self.capacity >> halvings, ..request };
        let probes = rates::probes_for(request.rate / 4.0, MOST_PROBES);
        let measured = stop::guard(|| rates::measure(subject, small, source, probes))?;
        ensure!(
            measured.rate.low <= 1.1 * self.rate,
            "delivers {}",
            show::rate(measured.rate.at_most())
        );
        let rate = if subject.role == Role::Exact { Estimate::exact(0.0) } else { measured.rate };
        Ok(((measured.bytes as u64).saturating_mul(1 << halvings), rate))
    }

    fn candidate(&self, entry: &Entry<'_>, rate: Estimate) -> Result<Candidate> {
        if let Err(error) = &entry.bench {
            bail!("{error:#}");
        }
        let best = |metric, modes: &[Mode]| {
            let times = entry.times().filter(|(it, mode, _)| *it == metric && modes.contains(mode));
            times.map(|(_, _, time)| time.at_most()).fold(f64::INFINITY, f64::min)
        };
        Ok(Candidate {
            subject: entry.subject,
            asked: entry.request.rate,
            bytes: (entry.bytes as f64 * self.capacity as f64 / entry.request.capacity as f64)
                as u64,
            rate,
            lookup: best(Metric::Mixed, &[Mode::Single, Mode::Batch]),
            single_lookup: best(Metric::Mixed, &[Mode::Single]),
            insert: best(Metric::Insert, &[Mode::Single, Mode::Batch]),
        })
    }

    /// What false positives add to the lookup of an absent key, in nanoseconds.
    fn miss_nanos(&self, candidate: &Candidate) -> f64 {
        // Too few hits to measure leave the rate asked for as the better guess.
        let rate = candidate.rate.value.unwrap_or(candidate.asked.min(candidate.rate.high));
        rate * self.miss_cost.unwrap_or_default().as_nanos() as f64
    }
}

fn what_would_fit(job: &Job, smallest: &Candidate, budget: u64) -> String {
    let share = budget as f64 / smallest.bytes as f64;
    let mut text = format!(
        "nothing fits in {}. The smallest, {}, needs {}; that budget holds about {} keys at this rate",
        show::bytes(budget),
        smallest.subject.name,
        show::bytes(smallest.bytes),
        show::count((job.capacity as f64 * share) as u64),
    );
    let plan = match job.delete {
        true => bloomlab_counting::CountingFilter::builder()
            .capacity(job.capacity)
            .memory(budget)
            .plan(),
        false => {
            bloomlab_classic::ClassicFilter::builder().capacity(job.capacity).memory(budget).plan()
        }
    };
    if let Some(plan) = plan.ok().filter(|plan| plan.rate < 0.9) {
        text += &format!(", or all of them at {}", show::rate(plan.rate));
    }
    text
}

fn advise(job: &Job, mut candidates: Vec<Candidate>, left_out: &[String]) -> String {
    let cost = |it: &Candidate| it.lookup + it.insert + job.miss_nanos(it);
    candidates.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    let lines = candidates.iter().map(|it| {
        let rate = match it.rate.value {
            Some(rate) => show::rate(rate),
            None => format!("< {}", show::rate(it.rate.high)),
        };
        let times = [it.lookup, it.single_lookup, it.insert, cost(it)].map(show::number);
        [it.subject.name.into(), show::rate(it.asked), rate, show::bytes(it.bytes)]
            .into_iter()
            .chain(times)
            .collect()
    });
    let caption = format!(
        "{} keys at {}. Times are ns a key, in batches where there are any.\nCost is a lookup plus an insert{}.{}",
        show::exact(job.capacity),
        show::rate(job.rate),
        if job.miss_cost.is_some() { ", plus the rate times the miss cost" } else { "" },
        if job.capacity > MOST_KEYS {
            format!(" Timed on {} keys.", show::count(MOST_KEYS))
        } else {
            String::new()
        },
    );
    let header = ["Subject", "Asked", "Measured", "Memory", "Lookup", "single", "Insert", "Cost"];
    let mut text = Table::new(caption, header, lines).to_text();
    for cause in left_out {
        text += &format!("Left out: {cause}\n");
    }

    let best = &candidates[0];
    let constructor = (best.subject.constructor)
        .replace(
            "{n}",
            &show::exact(job.capacity)
                .replace(',', if best.subject.dependency.starts_with('#') { "'" } else { "_" }),
        )
        .replace("{p}", &format!("{:?}", best.asked))
        .replace("{bits}", &best.bytes.saturating_mul(8).to_string());
    let owner = if best.subject.ours { "" } else { ", which is not one of bloomlab's" };
    let dependency = best.subject.dependency.replace('\n', "\n    ");
    text +=
        &format!("\nTake {}{owner}:\n\n    {dependency}\n\n    {constructor}\n", best.subject.name);
    let single = |it: &&Candidate| it.single_lookup + job.miss_nanos(it);
    if let Some(other) = candidates.iter().min_by(|a, b| single(a).total_cmp(&single(b)))
        && single(&other) * 1.1 < single(&best)
    {
        text +=
            &format!("\nIf you look keys up one at a time, {} is faster.\n", other.subject.name);
    }
    text
}
