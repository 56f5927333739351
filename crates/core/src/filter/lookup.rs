//! Asking for keys.

use crate::batch::{CHUNK, assert_same_length, gather};
use crate::variant::{Bits, Variant};
use crate::{Filter, Key};

/// # Looking up
impl<V: Variant, S: Bits> Filter<V, S> {
    /// False means that `key` is certainly absent. True means that it was inserted, or is a
    /// false positive.
    ///
    /// ```
    /// # let mut seen = bloomlab_blocked::BlockedFilter::new(100, 0.01)?;
    /// seen.insert(42u8);
    /// assert!(seen.contains(42u64));
    /// assert!(!seen.contains("42"));
    /// # Ok::<(), bloomlab_blocked::Error>(())
    /// ```
    #[inline]
    #[must_use]
    pub fn contains(&self, key: impl Key) -> bool {
        self.prober.contains(self.store.lines(), key)
    }

    /// Writes to `present` what [`contains`](Self::contains) returns for each key. On a large
    /// filter this is several times as fast as single calls.
    ///
    /// ```
    /// # let mut seen = bloomlab_blocked::BlockedFilter::new(100, 0.01)?;
    /// seen.insert("a");
    /// let mut present = [false; 2];
    /// seen.contains_many(&["a", "b"], &mut present);
    /// assert_eq!(present, [true, false]);
    /// # Ok::<(), bloomlab_blocked::Error>(())
    /// ```
    ///
    /// # Panics
    /// If `keys` and `present` differ in length.
    #[inline]
    #[track_caller]
    pub fn contains_many(&self, keys: &[impl Key], present: &mut [bool]) {
        assert_same_length(keys.len(), present.len());
        if self.prober.is_few(keys.len(), size_of_val(self.store.lines())) {
            keys.iter().zip(present).for_each(|(key, present)| *present = self.contains(key));
        } else {
            self.prober.contains_many(self.store.lines(), keys, present);
        }
    }

    /// Answers for keys from an iterator, in order and at batch speed. It draws up to 1,024 keys
    /// ahead of the answers taken.
    ///
    /// ```
    /// # let mut seen = bloomlab_blocked::BlockedFilter::new(100, 1e-6)?;
    /// seen.extend(0..10);
    /// assert_eq!(seen.contains_iter(5..50).filter(|&present| present).count(), 5);
    /// # Ok::<(), bloomlab_blocked::Error>(())
    /// ```
    pub fn contains_iter(&self, keys: impl IntoIterator<Item: Key>) -> impl Iterator<Item = bool> {
        let mut keys = keys.into_iter().fuse();
        let mut buffer = [0; CHUNK];
        core::iter::from_fn(move || {
            let digests = gather(&mut keys, &mut buffer);
            let mut present = [false; CHUNK];
            self.contains_many(digests, &mut present[..digests.len()]);
            (!digests.is_empty()).then(|| present.into_iter().take(digests.len()))
        })
        .flatten()
    }

    /// [`contains_many`](Self::contains_many) on rayon's threads.
    ///
    /// # Panics
    /// If `keys` and `present` differ in length.
    #[cfg(feature = "rayon")]
    #[track_caller]
    pub fn par_contains_many(&self, keys: &[impl Key + Sync], present: &mut [bool]) {
        assert_same_length(keys.len(), present.len());
        self.prober.par_contains_many(self.store.lines(), keys, present);
    }
}
