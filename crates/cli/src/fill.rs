//! Putting keys into a filter, and saving it only if they fit.

use std::iter;
use std::path::Path;

use anyhow::{Result, bail};
use bloomlab::{AnyFilter, Health, Kind};
use bloomlab_input::show;

use crate::distinct::{Bounds, Distinct};
use crate::input::Input;
use crate::output::{count, note};

/// Inserts all of `input`, and returns how many distinct keys it had.
pub fn insert_all(filter: &mut AnyFilter, input: &mut Input) -> Result<Bounds> {
    let mut distinct = Distinct::default();
    if filter.kind() == Kind::Classic {
        // A large classic filter sorts its probes by region, if it gets millions of keys in one call.
        let mut outcome = Ok(());
        let batches = iter::from_fn(|| {
            let batch = input.next().map_err(|error| outcome = Err(error)).ok()??;
            distinct.add(&batch.digests);
            Some(batch.digests.clone())
        });
        filter.try_extend(batches.flatten())?;
        outcome?;
    } else {
        while let Some(batch) = input.next()? {
            distinct.add(&batch.digests);
            filter.par_insert_many(&batch.digests)?;
        }
    }
    Ok(distinct.bounds())
}

/// An upper bound on the distinct keys in `filter`. The error of its estimate grows as the square
/// root of the keys.
pub fn keys_at_most(filter: &AnyFilter) -> u64 {
    with_margin(filter.estimated_len())
}

fn with_margin(estimate: u64) -> u64 {
    estimate.saturating_add(4 * estimate.isqrt())
}

/// Saves `filter`, unless it now holds too many keys to keep its rate. `held` is what the caller
/// knows of their number, and `done` starts the summary.
pub fn save_within_capacity(
    filter: &AnyFilter,
    held: Bounds,
    path: &Path,
    done: &str,
) -> Result<()> {
    let (health, capacity) = (filter.health(), filter.capacity());
    if health.over_capacity || (held.at_least > capacity && !filter.grows()) {
        bail!(
            "{}: not written, as its capacity is {} and these keys would take it past its rate of {}. {}",
            path.display(),
            capacity_of(filter),
            show::rate(filter.rate()),
            advice(filter, health, held),
        );
    }
    filter.save(path)?;
    note(format_args!(
        "{done}; {} holds about {} of {} ({}, rate {}, {})",
        path.display(),
        show::exact(health.estimated_len.min(held.at_most)),
        capacity_of(filter),
        filter.kind(),
        show::rate(filter.rate()),
        show::bytes(filter.memory_bytes() as u64),
    ));
    Ok(())
}

fn capacity_of(filter: &AnyFilter) -> String {
    let keys = count(filter.capacity(), "key");
    match filter {
        AnyFilter::ExpiringBlocked(expiring) => {
            format!("{} of {keys}", count(expiring.generations().into(), "generation"))
        }
        _ => keys,
    }
}

/// What to do about a filter that is over its capacity.
fn advice(filter: &AnyFilter, health: Health, held: Bounds) -> String {
    if filter.kind() == Kind::ExpiringBlocked {
        return "The program that keeps it has to rotate it, or give it a larger capacity".into();
    }
    // A bitmap that is nearly all ones no longer tells how many keys it took.
    let estimate = if health.fill < 0.9 { with_margin(health.estimated_len) } else { u64::MAX };
    format!(
        "A filter that will be added to or merged is built with --capacity: this needs --capacity {}",
        held.at_most.min(estimate).max(held.at_least)
    )
}
