//! What the bloomlab filters share: keys, hashing, sizing, batches, files and threads.
//!
//! Programs depend on a variant, which re-exports all that they need from here:
//! `bloomlab-blocked` (the fastest), `bloomlab-classic` (the smallest) or `bloomlab-counting`
//! (deletes). Depend on this crate to be generic over variants.
//!
//! ```
//! use bloomlab_core::{Error, Filter, variant::Variant};
//!
//! fn index<V: Variant>(words: &[&str]) -> Result<Filter<V>, Error> {
//!     let mut filter = Filter::new(words.len() as u64, 0.001)?;
//!     filter.insert_many(words);
//!     Ok(filter)
//! }
//!
//! let filter: bloomlab_blocked::BlockedFilter = index(&["ash", "elm"])?;
//! assert!(filter.contains("elm"));
//! # Ok::<(), Error>(())
//! ```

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
mod key;
mod layout;
mod lines;
#[cfg(feature = "rayon")]
mod parallel;
mod prober;
#[cfg(all(feature = "std", target_has_atomic = "64"))]
mod shared;
mod sizing;
pub mod variant;

pub use bitmap::Bitmap;
pub use builder::{Builder, Plan};
pub use cpu::VectorPath;
pub use error::Error;
#[cfg(feature = "std")]
pub use filter::Mapped;
pub use filter::{Filter, Health};
pub use format::Kind;
#[cfg(feature = "std")]
pub use format::check_writable;
pub use growing::Growing;
pub use key::Key;
#[cfg(all(feature = "std", target_has_atomic = "64"))]
pub use shared::Shared;
