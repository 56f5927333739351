#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;

mod cost;
mod counts;
mod excess;
mod files;
mod kernels;
#[cfg(feature = "rayon")]
mod parallel;
mod variant;

pub use bloomlab_blocked::BlockedFilter;
pub use bloomlab_core::{Builder, Error, Filter, Health, Key, Kind, Plan, VectorPath};
pub use variant::Counting;

/// A Bloom filter that deletes: a [`BlockedFilter`] with an exact counter behind each bit.
///
/// Start with [`new`](Filter::new), [`insert`](Filter::insert) and [`contains`](Filter::contains);
/// for speed, [`insert_many`](Filter::insert_many) and [`contains_many`](Filter::contains_many).
///
/// ```
/// let mut seen = bloomlab_counting::CountingFilter::new(1_000_000, 0.01)?;
/// seen.insert("a");
/// assert!(seen.remove("a") && !seen.contains("a"));
/// # Ok::<(), bloomlab_counting::Error>(())
/// ```
pub type CountingFilter = Filter<Counting, bloomlab_core::variant::Counted<counts::Counts>>;
