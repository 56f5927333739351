//! Tests of every filter of fixed capacity. `Filter` is each of them in turn.

mod damage;
mod files;
mod keys;
mod parameters;
mod paths;
mod rates;
mod sets;

use super::{Filter, Oracle};
use crate::support::*;

/// Checks that a filter of odd parameters takes keys, reports on itself and can be saved.
#[track_caller]
pub(super) fn assert_works(mut filter: Filter) {
    assert!(filter.insert("a") && filter.contains("a"), "{filter:?}");
    filter.insert_many(&random(0..100));
    assert!((0.0..=1.0).contains(&filter.health().current_rate), "{filter:?}");
    assert_eq!(Filter::from_bytes(&filter.to_bytes()).unwrap(), filter);
}
