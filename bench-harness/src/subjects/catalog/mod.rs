//! Every subject, in the order of charts and tables.
//!
//! Ours have the strong colours of the Okabe-Ito palette, which stay apart under colour blindness.
//! The peers have muted ones.

mod boost;
mod ours;
mod peers;

use super::subject::Subject;

/// Every subject, those left out of this build too: their results can still be drawn.
pub fn all() -> impl Iterator<Item = &'static Subject> {
    [ours::SUBJECTS, boost::SUBJECTS, peers::SUBJECTS].into_iter().flatten()
}

/// The subject called `name`.
pub fn find(name: &str) -> Option<&'static Subject> {
    all().find(|subject| subject.name == name)
}
