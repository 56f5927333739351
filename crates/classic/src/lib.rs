#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;

mod bins;
mod bits;
mod group;
mod insert;
mod layout;
mod lookup;

#[cfg(feature = "std")]
pub use bloomlab_core::Mapped;
#[cfg(all(feature = "std", target_has_atomic = "64"))]
pub use bloomlab_core::Shared;
pub use bloomlab_core::{
    Bitmap, Builder, Error, Filter, Growing, Hashed, Health, Key, Kind, Membership, Plan, Saved,
    VectorPath,
};
pub use layout::Classic;

/// A Bloom filter that sets a key's bits anywhere in one bitmap: no Bloom filter is smaller.
///
/// Start with [`new`](Filter::new), [`insert`](Filter::insert) and [`contains`](Filter::contains);
/// for speed, [`insert_many`](Filter::insert_many) and [`contains_many`](Filter::contains_many).
/// In the examples of its methods, `Filter` stands for `ClassicFilter`.
///
/// Given millions of keys at once, `insert_many`, `par_insert_many` and `extend` on a filter of 96 MiB
/// or more allocate a temporary buffer of a quarter of its size. If that fails, they insert without it.
///
/// ```
/// let mut seen = bloomlab_classic::ClassicFilter::new(1_000_000, 0.01)?;
/// seen.insert("a");
/// assert!(seen.contains("a") && !seen.contains(42));
/// # Ok::<(), bloomlab_classic::Error>(())
/// ```
pub type ClassicFilter = Filter<Classic, Bitmap>;

/// A read-only [`ClassicFilter`] over borrowed bytes, from [`Filter::view`].
pub type ClassicView<'a> = Filter<Classic, Saved<&'a [u8]>>;

/// A read-only [`ClassicFilter`] that owns its bytes, such as an `Arc<[u8]>`, from [`Filter::view_owned`].
pub type OwnedClassicView<B> = Filter<Classic, Saved<B>>;

/// A read-only [`ClassicFilter`] over a mapped file, from [`Filter::map`].
#[cfg(feature = "std")]
pub type MappedClassicFilter = Filter<Classic, Mapped>;

/// A [`ClassicFilter`] that threads share through `&self`.
#[cfg(all(feature = "std", target_has_atomic = "64"))]
pub type SharedClassicFilter = Shared<Classic>;

/// A [`ClassicFilter`] that grows to keep its rate.
pub type GrowingClassicFilter = Growing<Classic>;
