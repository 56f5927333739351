//! From Python's keys to their digests. A digest is its own key, so a filter takes it in the key's
//! place.

pub mod arrow;
pub mod column;
pub mod numpy;
pub mod object;
