//! The subcommands: each is its flags, and a `run`.

pub mod build;
pub mod check;
pub mod dedup;
pub mod describe;
pub mod update;

use std::path::Path;

use anyhow::{Result, bail};
use bloomlab_input::show;

use crate::distinct::Distinct;
use crate::filter::AnyFilter;
use crate::input::Input;
use crate::output::{count, note};

/// What is known, apart from the filter's bits, of the distinct keys put into it.
struct Held {
    at_least: u64,
    at_most: u64,
}

fn insert_all(filter: &mut AnyFilter, input: &mut Input, distinct: &mut Distinct) -> Result<()> {
    while let Some(keys) = input.next()? {
        distinct.add(&keys.digests);
        filter.insert(&keys.digests)?;
    }
    Ok(())
}

/// Saves `filter`, unless it now holds more keys than keep its rate. `done` starts the summary.
fn save_within_capacity(filter: &AnyFilter, held: Held, path: &Path, done: &str) -> Result<()> {
    let (health, capacity) = (filter.health(), filter.capacity());
    if health.over_capacity || (held.at_least > capacity && !filter.grows()) {
        // A bitmap that is nearly all ones no longer tells how many keys it took.
        let by_bits = if health.fill < 0.9 { with_margin(health.estimated_len) } else { u64::MAX };
        bail!(
            "{}: not written, as its capacity is {} and these keys would take it past its rate of {}. \
             A filter that will be added to or merged is built with --capacity: this needs --capacity {}",
            path.display(),
            show::exact(capacity),
            show::rate(filter.rate()),
            held.at_most.min(by_bits).max(held.at_least),
        );
    }
    filter.save(path)?;
    note(format_args!(
        "{done}; {} holds about {} of {} ({}, rate {}, {})",
        path.display(),
        show::exact(health.estimated_len.min(held.at_most)),
        count(capacity, "key"),
        filter.kind(),
        show::rate(filter.rate()),
        show::bytes(filter.memory_bytes()),
    ));
    Ok(())
}

/// An upper bound from a filter's estimate, whose error grows as the square root of the keys.
fn with_margin(estimate: u64) -> u64 {
    estimate.saturating_add(4 * estimate.isqrt())
}
