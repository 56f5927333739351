#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod cost;
mod counts;
mod filter;
mod format;
mod kernels;
mod overflow;
#[cfg(feature = "rayon")]
mod parallel;
mod union;

pub use bloomlab_blocked::{Blocked, BlockedFilter};
pub use bloomlab_core::{Builder, Error, Hashed, Health, Key, Kind, Membership, Plan, VectorPath};
pub use filter::CountingFilter;
