//! Taking keys out, for variants that count.

use crate::variant::{Bits, Counted, Deletes};
use crate::{Bitmap, Filter, Key};

/// # Deleting
impl<V: Deletes<Store = Counted<C>>, C> Filter<V, Counted<C>> {
    /// **Remove only keys that you inserted.** Removing a false positive takes counts that belong
    /// to other keys, which can then test absent; no counting filter can tell the difference.
    ///
    /// Takes one insert of `key` back. If the key tests absent, returns false and changes nothing.
    ///
    /// ```
    /// # let mut cached = bloomlab_counting::CountingFilter::new(100, 0.01)?;
    /// cached.insert("a");
    /// assert!(cached.remove("a"));
    /// assert!(!cached.remove("a"));
    /// # Ok::<(), bloomlab_counting::Error>(())
    /// ```
    #[inline]
    pub fn remove(&mut self, key: impl Key) -> bool {
        V::remove(&self.prober, &mut self.store, key.digest())
    }

    /// Does as [`remove`](Self::remove) on each key in turn, and returns how many it removed.
    #[inline]
    pub fn remove_many(&mut self, keys: &[impl Key]) -> usize {
        if self.prober.is_few(keys.len(), self.store.bitmap.memory_bytes()) {
            keys.iter().filter(|&key| self.remove(key)).count()
        } else {
            V::remove_many(self.prober, &mut self.store, keys)
        }
    }

    /// An upper bound on the times that `key` was inserted and not removed.
    ///
    /// ```
    /// # let mut cached = bloomlab_counting::CountingFilter::new(100, 0.01)?;
    /// cached.insert_many(&["a", "b", "a"]);
    /// assert_eq!(cached.count("a"), 2);
    /// # Ok::<(), bloomlab_counting::Error>(())
    /// ```
    #[must_use]
    pub fn count(&self, key: impl Key) -> u64 {
        V::count(self.prober, &self.store, key.digest())
    }

    /// A copy without the counters: a `BlockedFilter` that gives the same answers in under a
    /// third of the memory.
    #[must_use]
    pub fn to_blocked(&self) -> Filter<V::Layout, Bitmap> {
        Filter { spec: self.spec, prober: self.prober, store: self.store.bitmap.clone() }
    }
}
