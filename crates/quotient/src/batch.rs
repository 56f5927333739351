//! The fingerprints of a batch, on their way from the keys to the table.

use core::ops::Deref;

use bloomlab_core::Key;
use bloomlab_core::kit::{Prefetcher, prefetch_text_after};

use crate::shape::Fingerprint;

/// The most keys that are hashed at once.
pub(crate) const BATCH: usize = 1024;

/// How many fingerprints ahead a bin is prefetched.
pub(crate) const AHEAD: usize = 64;

/// Up to [`BATCH`] fingerprints. Hashing them in a pass of their own means that only that pass is
/// compiled for each type of key, and the table's many kernels are compiled once.
pub(crate) struct Batch {
    fingerprints: [Fingerprint; BATCH + AHEAD],
    len: usize,
}

impl Batch {
    #[inline]
    pub(crate) fn new() -> Self {
        Self { fingerprints: [0; BATCH + AHEAD], len: 0 }
    }

    /// Replaces its fingerprints with those of up to [`BATCH`] keys.
    #[inline]
    pub(crate) fn fill<K: Key>(&mut self, keys: &[K], hash: impl Fn(&K) -> Fingerprint) -> &Self {
        for (at, (slot, key)) in self.fingerprints[..keys.len()].iter_mut().zip(keys).enumerate() {
            // The next batch's keys arrive while the table works on this one's.
            Prefetcher::new(keys).fetch(at + BATCH);
            prefetch_text_after(keys, at);
            *slot = hash(key);
        }
        self.len = keys.len();
        self
    }

    /// Its fingerprints and then [`AHEAD`] stale ones, so that a loop can look ahead with no test.
    #[inline(always)]
    pub(crate) fn padded(&self) -> &[Fingerprint] {
        &self.fingerprints[..self.len + AHEAD]
    }
}

impl Deref for Batch {
    type Target = [Fingerprint];

    #[inline(always)]
    fn deref(&self) -> &[Fingerprint] {
        &self.fingerprints[..self.len]
    }
}
