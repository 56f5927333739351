//! Measuring the candidates: size and rate on a small filter, then time on a full one.

use std::time::Duration;

use anyhow::{Result, ensure};
use bloomlab_classic::ClassicFilter;
use bloomlab_input::show;
use rayon::prelude::*;

use super::Job;
use crate::keys::KeySource;
use crate::results::{Estimate, Metric, Mode};
use crate::subjects::{self, Request, Role, Subject};
use crate::timing::Race;
use crate::{rates, stop};

/// Larger jobs are timed at this size, which is past most caches.
pub(super) const MOST_KEYS: u64 = 30_000_000;
pub(super) const MOST_PROBES: u64 = 4_000_000;

/// Size and rate are measured on between this many keys and twice as many.
const SMALL_KEYS: u64 = 200_000;

/// A subject at one rate, which delivers the job's.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub subject: &'static Subject,
    pub asked: f64,
    pub bytes: u64,
    pub rate: Estimate,
}

/// A candidate's nanoseconds a key.
pub(super) struct Timed {
    pub candidate: Candidate,
    pub k: usize,
    pub lookup: f64,
    pub single_lookup: f64,
    pub insert: f64,
}

/// The candidates, and why the other subjects are none.
pub(super) fn size_all(job: &Job, source: &KeySource) -> (Vec<Candidate>, Vec<String>) {
    let suits = |it: &&Subject| {
        it.is_built()
            && matches!(it.role, Role::Filter | Role::Exact)
            && (it.deletes() || !job.delete)
    };
    // Through text, so that the constructor shows 1e-6 and not 1.0000000000000002e-6.
    let lower = |factor: f64| format!("{:.2e}", job.rate / factor).parse().unwrap_or(job.rate);
    let mut tries = Vec::new();
    for subject in subjects::ALL.iter().filter(suits) {
        tries.push((subject, job.rate));
        if job.miss_cost.is_some() && subject.role == Role::Filter && subject.least_rate == 0.0 {
            tries.extend([(subject, lower(100.0)), (subject, lower(10_000.0))]);
        }
    }
    let measure =
        |&(subject, asked): &_| size(job, subject, Request::new(job.capacity, asked), source);
    let outcomes: Vec<_> = tries.par_iter().with_max_len(1).map(measure).collect();

    let (mut candidates, mut left_out) = (Vec::new(), Vec::new());
    for ((subject, asked), outcome) in tries.into_iter().zip(outcomes) {
        match outcome {
            Ok(candidate) => candidates.push(candidate),
            Err(error) if asked == job.rate => {
                left_out.push(format!("{}: {error:#}", subject.name))
            }
            Err(_) => {}
        }
    }
    (candidates, left_out)
}

/// The memory and the rate that a small filter of the subject promises for `request`.
pub(super) fn size(
    job: &Job,
    subject: &'static Subject,
    request: Request,
    source: &KeySource,
) -> Result<Candidate> {
    let is_exact = subject.role == Role::Exact;
    if !is_exact {
        // No probing shows the floor of a 64-bit hash, so ours refuses for every filter.
        ClassicFilter::builder().capacity(request.capacity).rate(request.rate).plan()?;
    }
    // Halving keeps the load of those whose tables are powers of two.
    let halvings = (request.capacity / SMALL_KEYS).checked_ilog2().unwrap_or(0);
    let small = Request { capacity: request.capacity.div_ceil(1 << halvings), ..request };
    let probes = rates::probes_for(request.rate / 4.0, MOST_PROBES);
    let measured = stop::guard(|| rates::measure(subject, small, source, probes))?;

    let hits = measured.rate.value.unwrap_or(0.0) * probes as f64;
    let allowed = 1.05 * job.rate * probes as f64;
    let delivered = show::rate(measured.rate.at_most());
    ensure!(hits <= allowed + 4.5 * allowed.sqrt() + 1.0, "delivers {delivered}");
    Ok(Candidate {
        subject,
        asked: request.rate,
        bytes: (measured.bytes as u64).saturating_mul(1 << halvings),
        rate: if is_exact { Estimate::exact(0.0) } else { measured.rate },
    })
}

/// Races the candidates. Those that fail join `left_out`.
pub(super) fn time_all(
    job: &Job,
    candidates: &[Candidate],
    source: &KeySource,
    left_out: &mut Vec<String>,
) -> Vec<Timed> {
    let capacity = job.capacity.min(MOST_KEYS);
    let entrants: Vec<_> =
        candidates.iter().map(|it| (it.subject, Request::new(capacity, it.asked))).collect();
    let (metrics, modes) = (&[Metric::Mixed], &[Mode::Single, Mode::Batch]);
    let race =
        Race { source, metrics, modes, batch: 4096, rounds: 3, sample: Duration::from_millis(4) };

    let mut timed = Vec::new();
    for (entry, &(mut candidate)) in race.run(&entrants).into_iter().zip(candidates) {
        let name = candidate.subject.name;
        let k = match &entry.bench {
            Ok(bench) => bench.filter.k(),
            Err(error) => {
                left_out.push(format!("{name}: {error:#}"));
                continue;
            }
        };
        if capacity == job.capacity {
            candidate.bytes = entry.bytes as u64;
        }
        if job.max_memory.is_some_and(|budget| candidate.bytes > budget) {
            left_out.push(format!("{name}: needs {}", show::bytes(candidate.bytes)));
            continue;
        }
        let best = |metric, modes: &[Mode]| {
            let times = entry.times().filter(|(it, mode, _)| *it == metric && modes.contains(mode));
            times.map(|(_, _, time)| time.at_most()).fold(f64::INFINITY, f64::min)
        };
        let (lookup, insert) = (best(Metric::Mixed, modes), best(Metric::Insert, modes));
        timed.push(Timed {
            candidate,
            k,
            lookup,
            insert,
            single_lookup: best(Metric::Mixed, &[Mode::Single]),
        });
    }
    timed
}
