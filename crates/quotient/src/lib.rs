#![doc = include_str!("../README.md")]
#![no_std]

// From the bottom up: `shape` divides a fingerprint, `bins` store 64 each, and the `spare`
// takes those that do not fit. A `table` makes these one multiset, and `filter` gives it keys.

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod batch;
mod bins;
mod builder;
mod cpu;
mod filter;
mod shape;
mod sizing;
mod spare;
mod table;

pub use bloomlab_core::{Error, Hashed, Health, Key, Kind, Membership, Plan, VectorPath};
pub use builder::Builder;
pub use filter::QuotientFilter;
