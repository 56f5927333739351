//! What the bloomlab filters share: keys, hashing, memory, batches and files. It also has
//! [`Filter`], the plain bitmap that the classic and blocked filters are, with its shared and
//! growing forms.
//!
//! Programs do not depend on this crate. They depend on one filter's crate, which re-exports all
//! that they need from here, or on `bloomlab`, which has every filter.

#![no_std]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod batch;
mod bitmap;
mod builder;
mod cpu;
mod error;
mod filter;
mod format;
mod growing;
mod hash;
mod hashed;
mod health;
mod key;
mod kind;
pub mod kit;
mod layout;
mod lines;
mod membership;
#[cfg(feature = "rayon")]
mod parallel;
mod prober;
mod several;
#[cfg(all(feature = "std", target_has_atomic = "64"))]
mod shared;
mod sizing;
mod spec;

pub use bitmap::Bitmap;
pub use builder::{Builder, Plan};
pub use cpu::VectorPath;
pub use error::Error;
pub use filter::Filter;
#[cfg(feature = "std")]
pub use filter::view::Mapped;
pub use filter::view::Saved;
#[cfg(all(feature = "std", any(unix, windows)))]
pub use format::disk::check_writable;
pub use growing::Growing;
pub use hashed::Hashed;
pub use health::Health;
pub use key::Key;
pub use kind::Kind;
pub use membership::Membership;
#[cfg(all(feature = "std", target_has_atomic = "64"))]
pub use shared::Shared;
