#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[cfg(target_arch = "x86_64")]
mod assembly;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod batch;
mod expiring;
mod group;
mod layout;
#[doc(hidden)]
pub mod line;
mod model;
mod single;

#[cfg(feature = "std")]
pub use bloomlab_core::Mapped;
#[cfg(all(feature = "std", target_has_atomic = "64"))]
pub use bloomlab_core::Shared;
pub use bloomlab_core::{
    Bitmap, Builder, Error, Filter, Growing, Hashed, Health, Key, Kind, Membership, Plan, Saved,
    VectorPath,
};
pub use expiring::ExpiringBlockedFilter;
pub use layout::Blocked;

/// A Bloom filter that keeps a key's bits in one cache line, or a few at low rates: the fastest.
///
/// Start with [`new`](Filter::new), [`insert`](Filter::insert) and [`contains`](Filter::contains);
/// for speed, [`insert_many`](Filter::insert_many) and [`contains_many`](Filter::contains_many).
/// In the examples of its methods, `Filter` stands for `BlockedFilter`.
///
/// ```
/// let mut seen = bloomlab_blocked::BlockedFilter::new(1_000_000, 0.01)?;
/// seen.insert("a");
/// assert!(seen.contains("a") && !seen.contains(42));
/// # Ok::<(), bloomlab_blocked::Error>(())
/// ```
pub type BlockedFilter = Filter<Blocked, Bitmap>;

/// A read-only [`BlockedFilter`] over borrowed bytes, from [`Filter::view`].
pub type BlockedView<'a> = Filter<Blocked, Saved<&'a [u8]>>;

/// A read-only [`BlockedFilter`] that owns its bytes, such as an `Arc<[u8]>`, from [`Filter::view_owned`].
pub type OwnedBlockedView<B> = Filter<Blocked, Saved<B>>;

/// A read-only [`BlockedFilter`] over a mapped file, from [`Filter::map`].
#[cfg(feature = "std")]
pub type MappedBlockedFilter = Filter<Blocked, Mapped>;

/// A [`BlockedFilter`] that threads share through `&self`.
#[cfg(all(feature = "std", target_has_atomic = "64"))]
pub type SharedBlockedFilter = Shared<Blocked>;

/// A [`BlockedFilter`] that grows to keep its rate.
pub type GrowingBlockedFilter = Growing<Blocked>;
