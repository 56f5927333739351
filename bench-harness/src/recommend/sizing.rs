//! The first pass: each subject's memory and rate, from a small filter.

use anyhow::{Result, ensure};
use bloomlab_classic::ClassicFilter;
use bloomlab_input::show;
use rayon::prelude::*;

use super::needs::Needs;
use crate::estimate::Estimate;
use crate::keys::KeySource;
use crate::subjects::{self, Job, Request, Role, Subject};
use crate::{machine, memory, rates, stop};

/// The most absent keys with which a rate is measured.
pub(super) const MOST_PROBES: u64 = 4_000_000;
/// Size and rate are measured on between this many integers and twice as many.
const SMALL_KEYS: u64 = 200_000;
/// A growing filter's bits a key change with its size, so it is measured on more.
const SMALL_GROWING_KEYS: u64 = 1_000_000;

/// A subject at one rate, which delivers the rate that is needed.
#[derive(Clone, Copy)]
pub(super) struct Sizing {
    pub subject: &'static Subject,
    pub asked: f64,
    pub bytes: u64,
    pub rate: Estimate,
}

/// The subjects that deliver the rate, and why the others do not.
pub(super) fn size_all(needs: &Needs, source: &KeySource) -> (Vec<Sizing>, Vec<String>) {
    let mut tries = Vec::new();
    for subject in subjects::all().filter(|it| needs.admits(it)) {
        tries.push((subject, needs.rate));
        if needs.miss_cost.is_some() && subject.role == Role::Filter && !subject.minor {
            tries.extend([100.0, 10_000.0].map(|factor| (subject, rounded(needs.rate / factor))));
        }
    }
    let measure =
        |&(subject, asked): &_| size(subject, Request::new(needs.capacity(), asked), source);
    let outcomes: Vec<_> = tries.par_iter().with_max_len(1).map(measure).collect();

    let (mut sized, mut left_out) = (Vec::new(), Vec::new());
    for ((subject, asked), outcome) in tries.into_iter().zip(outcomes) {
        match outcome {
            Ok(it) => sized.push(it),
            Err(error) if asked == needs.rate => {
                left_out.push(format!("{}: {error:#}", subject.name))
            }
            Err(_) => {}
        }
    }
    (sized, left_out)
}

/// To three digits, so that a constructor shows 1e-6 and not 1.0000000000000002e-6.
fn rounded(rate: f64) -> f64 {
    format!("{rate:.2e}").parse().unwrap_or(rate)
}

/// The memory and the rate that a small filter of the subject predicts for `request`.
fn size(subject: &'static Subject, request: Request, source: &KeySource) -> Result<Sizing> {
    let is_exact = subject.role == Role::Exact;
    if !is_exact {
        // Collisions of 64-bit hashes set a lowest rate for every filter, too low to show in any
        // probing here. Our planner knows it.
        ClassicFilter::builder().capacity(request.capacity).rate(request.rate).plan()?;
    }
    let most = if subject.job == Job::Growing { SMALL_GROWING_KEYS } else { SMALL_KEYS };
    let (most, share_of_memory) =
        (most / source.slowness(), memory::for_filters() / machine::cores() as u64);
    let capacity = scaled_down(request.capacity, |capacity| {
        capacity < 2 * most
            && subject.most_bytes(Request { capacity, ..request }, source) < share_of_memory
    });
    let small = Request { capacity, ..request };
    let probes = rates::probes_for(request.rate, MOST_PROBES / source.slowness());
    let measured = stop::guard(|| rates::measure(subject, small, source, probes))?;
    check_rate(measured.rate, request.rate)?;
    Ok(Sizing {
        subject,
        asked: request.rate,
        bytes: (measured.bytes as f64 * (request.capacity as f64 / small.capacity as f64).round())
            as u64,
        rate: if is_exact { Estimate::exact(0.0) } else { measured.rate },
    })
}

/// `capacity`, halved until it `fits`. Halving keeps the load of the subjects whose tables are
/// powers of two.
pub(super) fn scaled_down(mut capacity: u64, fits: impl Fn(u64) -> bool) -> u64 {
    while capacity > 1 && !fits(capacity) {
        capacity = capacity.div_ceil(2);
    }
    capacity
}

pub(super) fn check_rate(measured: Estimate, asked: f64) -> Result<()> {
    ensure!(!measured.misses(asked), "delivers {}", show::rate(measured.at_most()));
    Ok(())
}

/// Says what would fit in a `budget` that even the `smallest` subject passes.
pub(super) fn what_would_fit(
    needs: &Needs,
    smallest: &Sizing,
    budget: u64,
    source: &KeySource,
) -> String {
    let (name, needed) = (smallest.subject.name, show::bytes(smallest.bytes));
    let mut text =
        format!("nothing fits in {}. The smallest, {name}, needs {needed}", show::bytes(budget));
    let fits = |capacity, rate| {
        size(smallest.subject, Request::new(capacity, rate), source)
            .is_ok_and(|it| it.bytes <= budget)
    };

    // Some sizes move in steps, so the proportion is only a start.
    let share = budget as f64 / smallest.bytes as f64;
    let capacities =
        (0..12).map(|step| two_digits_of(needs.capacity() as f64 * share * 0.9f64.powi(step)));
    if let Some(keys) = capacities.filter(|&keys| keys > 0).find(|&keys| fits(keys, needs.rate)) {
        text += &format!("; the budget holds {} keys at this rate", show::exact(keys));
    }
    // Memory goes roughly with the logarithm of the rate.
    let rates = (0..12).map(|step| rounded(needs.rate.powf(share * 0.95f64.powi(step))));
    if let Some(rate) = rates.filter(|&rate| rate < 0.9).find(|&rate| fits(needs.capacity(), rate))
    {
        text += &format!("; it holds all of them at {}", show::rate(rate));
    }
    text
}

/// Rounded down to two significant digits.
fn two_digits_of(count: f64) -> u64 {
    let unit = 10u64.pow((count as u64).checked_ilog10().unwrap_or(0).saturating_sub(1));
    count as u64 / unit * unit
}
