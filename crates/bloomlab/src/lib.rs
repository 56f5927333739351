#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod any;

pub use any::AnyFilter;
pub use any::builder::AnyBuilder;
pub use bloomlab_blocked::{
    Blocked, BlockedFilter, BlockedView, ExpiringBlockedFilter, GrowingBlockedFilter,
    OwnedBlockedView,
};
pub use bloomlab_classic::{
    Classic, ClassicFilter, ClassicView, GrowingClassicFilter, OwnedClassicView,
};
#[cfg(all(feature = "std", any(unix, windows)))]
pub use bloomlab_core::check_writable;
pub use bloomlab_core::{
    Bitmap, Builder, Error, Filter, Growing, Hashed, Health, Key, Kind, Membership, Plan, Saved,
    VectorPath,
};
pub use bloomlab_counting::CountingFilter;
pub use bloomlab_quotient::{Builder as QuotientBuilder, QuotientFilter};
#[cfg(feature = "std")]
pub use {
    bloomlab_blocked::MappedBlockedFilter, bloomlab_classic::MappedClassicFilter,
    bloomlab_core::Mapped,
};
#[cfg(all(feature = "std", target_has_atomic = "64"))]
pub use {
    bloomlab_blocked::SharedBlockedFilter, bloomlab_classic::SharedClassicFilter,
    bloomlab_core::Shared,
};
