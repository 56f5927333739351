#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;

mod cost;
mod counts;
mod files;
mod kernels;
#[cfg(feature = "rayon")]
mod parallel;
mod variant;

pub use bloomlab_blocked::BlockedFilter;
pub use bloomlab_core::{Builder, Error, Filter, Health, Key, Kind, Plan, VectorPath};
pub use variant::Counting;

/// A Bloom filter that deletes: a [`BlockedFilter`] with an exact counter behind each bit.
pub type CountingFilter = Filter<Counting, bloomlab_core::variant::Counted<counts::Counts>>;
