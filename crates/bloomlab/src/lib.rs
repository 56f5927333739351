#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod any;

pub use any::AnyFilter;
pub use any::builder::AnyBuilder;
pub use bloomlab_blocked::*;
pub use bloomlab_classic::*;
#[cfg(feature = "std")]
pub use bloomlab_core::check_writable;
pub use bloomlab_counting::CountingFilter;
pub use bloomlab_quotient::{Builder as QuotientBuilder, QuotientFilter};
