//! Putting keys in.

use crate::batch::{CHUNK, assert_same_length, gather, unread};
use crate::variant::{Answer, Bits, Variant};
use crate::{Filter, Key};

/// # Inserting
///
/// A counting filter allocates as its counts grow. If memory runs out then, the program aborts,
/// as it does with std's collections.
impl<V: Variant> Filter<V> {
    /// Inserts `key`. True means that it was certainly new; false, that it tested present.
    ///
    /// ```
    /// # let mut seen = bloomlab_blocked::BlockedFilter::new(100, 0.01)?;
    /// assert!(seen.insert("a"));
    /// assert!(!seen.insert(b"a"));
    /// # Ok::<(), bloomlab_blocked::Error>(())
    /// ```
    #[inline]
    pub fn insert(&mut self, key: impl Key) -> bool {
        V::insert(&self.prober, &mut self.store, key.digest())
    }

    /// Inserts all of `keys`. On a large filter this is several times as fast as single calls.
    /// For keys from an iterator, use `extend`.
    ///
    /// ```
    /// # let mut seen = bloomlab_blocked::BlockedFilter::new(100, 0.01)?;
    /// seen.insert_many(&["a", "b"]);
    /// seen.extend(0..50);
    /// assert!(seen.contains("b") && seen.contains(49));
    /// # Ok::<(), bloomlab_blocked::Error>(())
    /// ```
    #[inline]
    pub fn insert_many(&mut self, keys: &[impl Key]) {
        self.insert_batch(keys, &mut unread(keys.len()));
    }

    /// Inserts all of `keys`, and writes to `new` what [`insert`](Self::insert) would have
    /// returned for each in turn.
    ///
    /// ```
    /// # let mut seen = bloomlab_blocked::BlockedFilter::new(100, 0.01)?;
    /// let mut new = [false; 3];
    /// seen.insert_and_report(&["a", "b", "a"], &mut new);
    /// assert_eq!(new, [true, true, false]);
    /// # Ok::<(), bloomlab_blocked::Error>(())
    /// ```
    ///
    /// # Panics
    /// If `keys` and `new` differ in length.
    #[inline]
    #[track_caller]
    pub fn insert_and_report(&mut self, keys: &[impl Key], new: &mut [bool]) {
        assert_same_length(keys.len(), new.len());
        self.insert_batch(keys, new);
    }

    #[inline(always)]
    fn insert_batch<A: Answer>(&mut self, keys: &[impl Key], new: &mut [A]) {
        if self.prober.is_few(keys.len(), size_of_val(self.store.lines())) {
            keys.iter().zip(new).for_each(|(key, new)| *new = A::keep(self.insert(key)));
        } else {
            V::insert_many(self.prober, &mut self.store, keys, new);
        }
    }

    /// [`insert_many`](Self::insert_many) on rayon's threads, to the same result. It pays from
    /// about a hundred thousand keys, if they are text or the filter is larger than 16 MiB.
    #[cfg(feature = "rayon")]
    pub fn par_insert_many(&mut self, keys: &[impl Key + Sync]) {
        let insert = |digests: &[u64]| V::par_insert_many(self.prober, &mut self.store, digests);
        if !crate::parallel::in_blocks(keys, insert) {
            self.insert_many(keys);
        }
    }
}

/// Inserts at batch speed.
impl<V: Variant, K: Key> Extend<K> for Filter<V> {
    fn extend<I: IntoIterator<Item = K>>(&mut self, keys: I) {
        let mut keys = keys.into_iter();
        let mut buffer = [0; CHUNK];
        loop {
            let digests = gather(&mut keys, &mut buffer);
            self.insert_many(digests);
            if digests.len() < CHUNK {
                return;
            }
        }
    }
}
