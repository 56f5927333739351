//! Single calls: the kernel, and then the long way if the bin turns out to be crowded.

use fearless_simd::dispatch;

use super::Table;
use crate::shape::Fingerprint;

impl Table {
    pub(crate) fn contains(&self, fingerprint: Fingerprint) -> bool {
        dispatch!(self.level(), simd => {
            let found = self.kernel(simd).specialised(
                #[inline(always)]
                |kernel| kernel.contains(self.words(), fingerprint),
            );
            found.unwrap_or_else(|| self.stored_copies(fingerprint) > 0)
        })
    }

    /// Adds a copy, and tells whether it is the first.
    pub(crate) fn insert(&mut self, fingerprint: Fingerprint) -> bool {
        dispatch!(self.level(), simd => {
            let is_new = self.kernel(simd).specialised(
                #[inline(always)]
                |kernel| kernel.insert(self.words_mut(), fingerprint),
            );
            self.stored += u64::from(is_new.is_some());
            let is_new = is_new.unwrap_or_else(|| self.insert_crowded(fingerprint));
            self.grow_if_due();
            is_new
        })
    }

    /// Takes a copy out, and tells whether there was one.
    pub(crate) fn remove(&mut self, fingerprint: Fingerprint) -> bool {
        dispatch!(self.level(), simd => {
            let removed = self.kernel(simd).specialised(
                #[inline(always)]
                |kernel| kernel.remove(self.words_mut(), fingerprint),
            );
            self.stored -= u64::from(removed == Some(true));
            removed.unwrap_or_else(|| self.remove_crowded(fingerprint))
        })
    }

    /// How many copies it holds.
    pub(crate) fn count(&self, fingerprint: Fingerprint) -> u64 {
        u64::from(self.stored_copies(fingerprint)) + self.surplus.get(&fingerprint).unwrap_or(&0)
    }
}
