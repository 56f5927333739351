//! What `recommend` says.

use bloomlab_classic::ClassicFilter;
use bloomlab_counting::CountingFilter;
use bloomlab_input::show;

use super::Job;
use super::candidates::{self, Candidate, MOST_KEYS, MOST_PROBES, Timed};
use crate::keys::KeySource;
use crate::report::Table;
use crate::subjects::Request;

/// The table, the pick, and how to use it. `timed` is not empty.
pub(super) fn ranking(job: &Job, mut timed: Vec<Timed>, left_out: &[String]) -> String {
    let misses = |Timed { candidate: it, .. }: &Timed| {
        // With no hit to measure, the rate asked for is the better guess.
        let rate = it.rate.value.unwrap_or(it.asked.min(it.rate.high));
        rate * job.miss_cost.unwrap_or_default().as_nanos() as f64
    };
    let cost = |it: &Timed| it.lookup + it.insert + misses(it);
    timed.sort_by(|a, b| cost(a).total_cmp(&cost(b)));

    let lines = timed.iter().map(|it| {
        let Candidate { subject, asked, bytes, rate } = it.candidate;
        let measured =
            rate.value.map_or_else(|| format!("< {}", show::rate(rate.high)), show::rate);
        let times = [it.lookup, it.single_lookup, it.insert, cost(it)].map(show::number);
        [subject.name.into(), show::rate(asked), measured, show::bytes(bytes)]
            .into_iter()
            .chain(times)
            .collect()
    });
    let header = ["Subject", "Asked", "Measured", "Memory", "Lookup", "single", "Insert", "Cost"];
    let mut text = Table::new(caption(job), header, lines).to_text();
    for cause in left_out {
        text += &format!("Left out: {cause}\n");
    }

    let best = &timed[0];
    let subject = best.candidate.subject;
    let owner = if subject.ours { "" } else { ", which is not one of bloomlab's" };
    let (dependency, constructor) =
        (subject.dependency.replace('\n', "\n    "), constructor(job, best));
    text += &format!("\nTake {}{owner}:\n\n    {dependency}\n\n    {constructor}\n", subject.name);

    let single = |it: &Timed| it.single_lookup + misses(it);
    if let Some(other) = timed.iter().min_by(|a, b| single(a).total_cmp(&single(b)))
        && single(other) * 1.1 < single(best)
    {
        let name = other.candidate.subject.name;
        text += &format!("\nIf you look keys up one at a time, {name} is faster.\n");
    }
    text
}

fn caption(job: &Job) -> String {
    let (capacity, rate) = (show::exact(job.capacity), show::rate(job.rate));
    let mut text = format!(
        "Capacity {capacity} at {rate}. Times are ns a key, in batches where there are any.\n\
         Cost is a lookup plus an insert"
    );
    text += if job.miss_cost.is_some() { ", plus the rate times the miss cost." } else { "." };
    if job.capacity > MOST_KEYS {
        text += &format!(" Timed on {} keys.", show::count(MOST_KEYS));
    }
    if job.rate * (MOST_PROBES as f64) < 10.0 {
        text += "\nThe rate is too low to verify here, so only those far from it are left out.";
    }
    text
}

fn constructor(job: &Job, Timed { candidate, k, .. }: &Timed) -> String {
    let separator = if candidate.subject.name.starts_with("boost") { "'" } else { "_" };
    (candidate.subject.constructor)
        .replace("{n}", &show::exact(job.capacity).replace(',', separator))
        .replace("{p}", &format!("{:?}", candidate.asked))
        .replace("{bits}", &candidate.bytes.saturating_mul(8).to_string())
        .replace("{k}", &k.to_string())
}

/// For a budget that even the `smallest` candidate passes.
pub(super) fn what_would_fit(
    job: &Job,
    smallest: &Candidate,
    budget: u64,
    source: &KeySource,
) -> String {
    let (name, needed) = (smallest.subject.name, show::bytes(smallest.bytes));
    let mut text =
        format!("nothing fits in {}. The smallest, {name}, needs {needed}", show::bytes(budget));

    // Some sizes move in steps, so the proportion is only a start.
    let start = job.capacity as f64 * budget as f64 / smallest.bytes as f64;
    let capacities = (0..12).map(|step| two_digits_of(start * 0.9f64.powi(step)));
    let fits = |&capacity: &u64| {
        let sized =
            candidates::size(job, smallest.subject, Request::new(capacity, job.rate), source);
        sized.is_ok_and(|it| it.bytes <= budget)
    };
    if let Some(capacity) = capacities.filter(|&capacity| capacity > 0).find(fits) {
        text += &format!("; the budget holds {} keys at this rate", show::exact(capacity));
    }
    let plan = match job.delete {
        true => CountingFilter::builder().capacity(job.capacity).memory_bytes(budget).plan(),
        false => ClassicFilter::builder().capacity(job.capacity).memory_bytes(budget).plan(),
    };
    if let Some(plan) = plan.ok().filter(|plan| plan.rate < 0.9) {
        // A little more, so that the figure still fits once it is rounded.
        text += &format!("; it holds all of them at {}", show::rate(plan.rate * 1.05));
    }
    text
}

/// Rounded down to two significant digits.
fn two_digits_of(count: f64) -> u64 {
    let unit = 10u64.pow((count as u64).checked_ilog10().unwrap_or(0).saturating_sub(1));
    count as u64 / unit * unit
}
