//! Tests of what only the quotient filter does.

mod damage;
mod load;
mod model;
mod oracle;
mod resizing;
mod sizing;

pub use self::oracle::Oracle;
use super::Filter;
use crate::support::*;

/// An empty filter that starts as small as it can.
fn growing(capacity: u64, rate: f64) -> Filter {
    Filter::builder().capacity(capacity).rate(rate).initial_capacity(0).build().unwrap()
}

fn bits_per_key(filter: &Filter, keys: u64) -> f64 {
    filter.memory_bytes() as f64 * 8.0 / keys as f64
}
