//! Timing subjects against each other.
//!
//! They take turns, so that a noisy moment falls on all alike. Keys are made, and answers
//! checked, outside the timed calls.

mod calls;
mod clock;
mod race;

pub use calls::{Call, lookup_id};
pub use clock::{Clock, Samples, Time};
pub use race::{Figures, Race};
