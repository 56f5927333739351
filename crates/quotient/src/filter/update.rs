//! Inserting, removing, shrinking and merging.

use bloomlab_core::kit::{self, singly_or_batched};
use bloomlab_core::{Error, Key};

use super::{QuotientFilter, SHORT_BATCH};
use crate::batch::{BATCH, Batch};

/// # Inserting
///
/// An insert is never refused. A key's first eight copies take a slot each, and any more are a
/// count. When the slots run short the filter doubles, in one pass over its memory.
impl QuotientFilter {
    /// Inserts `key`, and counts it even if it tested present. True means that it was certainly
    /// new.
    ///
    /// ```
    /// # let mut cached = bloomlab_quotient::QuotientFilter::new(100, 0.01)?;
    /// assert!(cached.insert("a"));
    /// assert!(!cached.insert(b"a"));
    /// # Ok::<(), bloomlab_quotient::Error>(())
    /// ```
    #[inline]
    pub fn insert(&mut self, key: impl Key) -> bool {
        self.table.insert(self.fingerprint(key))
    }

    /// Inserts all of `keys`. On a large filter this is several times as fast as single calls.
    /// For keys from an iterator, use `extend`.
    #[inline]
    pub fn insert_many(&mut self, keys: &[impl Key]) {
        if keys.len() < SHORT_BATCH {
            return keys.iter().for_each(|key| _ = self.insert(key));
        }
        let mut batch = Batch::new();
        for keys in keys.chunks(BATCH) {
            self.table.insert_many(self.hash_into(&mut batch, keys));
        }
    }

    /// Inserts all of `keys`, and writes to `new` what [`insert`](Self::insert) would have
    /// returned for each in turn.
    ///
    /// # Panics
    /// If `keys` and `new` differ in length.
    #[inline]
    #[track_caller]
    pub fn insert_and_report(&mut self, keys: &[impl Key], new: &mut [bool]) {
        let single = |filter: &mut &mut Self, key: &_| filter.insert(key);
        singly_or_batched(keys.len() < SHORT_BATCH, self, keys, new, single, |filter, new| {
            let mut batch = Batch::new();
            for (keys, new) in keys.chunks(BATCH).zip(new.chunks_mut(BATCH)) {
                filter.table.insert_and_report(filter.hash_into(&mut batch, keys), new);
            }
        });
    }

    /// [`insert_many`](Self::insert_many), to the same result, with the keys hashed on rayon's
    /// threads. One thread then stores them, so it pays only for keys that are slow to hash, such
    /// as long text.
    #[cfg(feature = "rayon")]
    pub fn par_insert_many(&mut self, keys: &[impl Key + Sync]) {
        if !kit::par_digests(keys, |digests| self.insert_many(digests)) {
            self.insert_many(keys);
        }
    }
}

/// Inserts at batch speed.
impl<K: Key> Extend<K> for QuotientFilter {
    fn extend<I: IntoIterator<Item = K>>(&mut self, keys: I) {
        kit::in_batches(keys, |digests| self.insert_many(digests));
    }
}

/// # Removing
impl QuotientFilter {
    /// **Remove only keys that you inserted.** Removing a false positive takes the fingerprint of
    /// another key, which can then test absent; no filter can tell the difference.
    ///
    /// Takes one insert of `key` back. If the key tests absent, returns false and changes nothing.
    ///
    /// ```
    /// # let mut cached = bloomlab_quotient::QuotientFilter::new(100, 0.01)?;
    /// cached.insert("a");
    /// assert!(cached.remove("a"));
    /// assert!(!cached.remove("a"));
    /// # Ok::<(), bloomlab_quotient::Error>(())
    /// ```
    #[inline]
    pub fn remove(&mut self, key: impl Key) -> bool {
        self.table.remove(self.fingerprint(key))
    }

    /// Does as [`remove`](Self::remove) on each key in turn, and returns how many it removed.
    #[inline]
    pub fn remove_many(&mut self, keys: &[impl Key]) -> usize {
        if keys.len() < SHORT_BATCH {
            return keys.iter().filter(|&key| self.remove(key)).count();
        }
        let mut batch = Batch::new();
        let remove = |keys| self.table.remove_many(self.hash_into(&mut batch, keys));
        keys.chunks(BATCH).map(remove).sum()
    }

    /// Forgets all keys, and keeps its present size.
    pub fn clear(&mut self) {
        self.table.clear();
    }

    /// Gives back the memory that its keys do not need. No answer changes, and it grows again as
    /// keys come. It builds the smaller table before it frees the larger, and stays as it is if
    /// there is no memory for that.
    ///
    /// ```
    /// # let mut cached = bloomlab_quotient::QuotientFilter::new(1_000_000, 0.01)?;
    /// cached.extend(0..1000);
    /// cached.shrink_to_fit();
    /// assert!(cached.memory_bytes() < 5000 && cached.contains(999));
    /// # Ok::<(), bloomlab_quotient::Error>(())
    /// ```
    pub fn shrink_to_fit(&mut self) {
        self.table.shrink_to_fit();
    }
}

/// # Combining
impl QuotientFilter {
    /// Adds the counts of `other`, giving a filter equal to the one that both inputs would have
    /// built. The two may differ in their present sizes. Give every shard the capacity of the
    /// whole: with [`initial_capacity`](crate::Builder::initial_capacity), that costs little.
    ///
    /// # Errors
    /// [`Error::Mismatch`] if seed, bits or hashes differ; or if a count would pass 64 bits, or
    /// the memory to grow cannot be had. After any error, it holds just the keys that it did.
    pub fn union(&mut self, other: &Self) -> Result<(), Error> {
        self.spec.check_matches(&other.spec)?;
        self.table.merge(&other.table)
    }
}
