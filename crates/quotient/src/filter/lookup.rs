//! Asking for keys.

use bloomlab_core::Key;
use bloomlab_core::kit::{self, singly_or_batched};

use super::{QuotientFilter, SHORT_BATCH};
use crate::batch::{BATCH, Batch};

/// # Looking up
impl QuotientFilter {
    /// False means that `key` is certainly absent. True means that it was inserted and not
    /// removed, or is a false positive.
    #[inline]
    #[must_use]
    pub fn contains(&self, key: impl Key) -> bool {
        self.table.contains(self.fingerprint(key))
    }

    /// Writes to `present` what [`contains`](Self::contains) returns for each key. On a large
    /// filter this is several times as fast as single calls.
    ///
    /// ```
    /// # let mut cached = bloomlab_quotient::QuotientFilter::new(100, 0.01)?;
    /// cached.insert("a");
    /// let mut present = [false; 2];
    /// cached.contains_many(&["a", "b"], &mut present);
    /// assert_eq!(present, [true, false]);
    /// # Ok::<(), bloomlab_quotient::Error>(())
    /// ```
    ///
    /// # Panics
    /// If `keys` and `present` differ in length.
    #[inline]
    #[track_caller]
    pub fn contains_many(&self, keys: &[impl Key], present: &mut [bool]) {
        let single = |filter: &mut &Self, key: &_| filter.contains(key);
        singly_or_batched(keys.len() < SHORT_BATCH, self, keys, present, single, |_, present| {
            let mut batch = Batch::new();
            for (keys, present) in keys.chunks(BATCH).zip(present.chunks_mut(BATCH)) {
                self.table.contains_many(self.hash_into(&mut batch, keys), present);
            }
        });
    }

    /// Answers for keys from an iterator, in order and at batch speed. It draws up to 1,024 keys
    /// ahead of the answers taken.
    pub fn contains_iter(&self, keys: impl IntoIterator<Item: Key>) -> impl Iterator<Item = bool> {
        kit::contains_iter(self, keys)
    }

    /// [`contains_many`](Self::contains_many) on rayon's threads.
    ///
    /// # Panics
    /// If `keys` and `present` differ in length.
    #[cfg(feature = "rayon")]
    #[track_caller]
    pub fn par_contains_many(&self, keys: &[impl Key + Sync], present: &mut [bool]) {
        kit::par_contains_many(self, keys, present);
    }

    /// An upper bound on the times that `key` was inserted and not removed. It is too high only
    /// as often as an absent key tests present.
    ///
    /// ```
    /// # let mut cached = bloomlab_quotient::QuotientFilter::new(100, 0.01)?;
    /// cached.insert_many(&["a", "b", "a"]);
    /// assert_eq!(cached.count("a"), 2);
    /// # Ok::<(), bloomlab_quotient::Error>(())
    /// ```
    #[must_use]
    pub fn count(&self, key: impl Key) -> u64 {
        self.table.count(self.fingerprint(key))
    }
}

bloomlab_core::forward_membership!([] QuotientFilter);
