#![doc = include_str!("../README.md")]
#![no_std]

#[cfg(target_arch = "x86_64")]
mod avx2;
mod layout;
mod model;
#[doc(hidden)]
pub mod vector;

#[cfg(feature = "std")]
pub use bloomlab_core::Mapped;
#[cfg(all(feature = "std", target_has_atomic = "64"))]
pub use bloomlab_core::Shared;
pub use bloomlab_core::{
    Bitmap, Builder, Error, Filter, Growing, Health, Key, Kind, Plan, VectorPath,
};
pub use layout::Blocked;

/// A Bloom filter that keeps a key's bits in one cache line, or a few at low rates: the fastest.
pub type BlockedFilter = Filter<Blocked, Bitmap>;

/// A read-only [`BlockedFilter`] over borrowed bytes, from [`Filter::view`].
pub type BlockedView<'a> = Filter<Blocked, &'a [[u8; 64]]>;

/// A [`BlockedFilter`] that threads share through `&self`.
#[cfg(all(feature = "std", target_has_atomic = "64"))]
pub type SharedBlockedFilter = Shared<Blocked>;

/// A [`BlockedFilter`] that grows to keep its rate.
pub type GrowingBlockedFilter = Growing<Blocked>;
