//! Asking for keys, and about the bitmap.

use super::Filter;
use crate::batch::{singly_or_batched, text};
use crate::health::{Census, Health};
use crate::layout::Layout;
use crate::lines::Line;
use crate::{Key, dispatch};

/// # Looking up
impl<L: Layout, S: AsRef<[Line]>> Filter<L, S> {
    /// False means that `key` is certainly absent. True means that it was inserted, or is a
    /// false positive.
    ///
    /// ```
    /// # let mut filter = bloomlab_blocked::BlockedFilter::new(100, 0.01)?;
    /// # filter.insert(42u8);
    /// // With 42u8 inserted:
    /// assert!(filter.contains(42u64));
    /// assert!(!filter.contains("42"));
    /// # Ok::<(), bloomlab_blocked::Error>(())
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn contains(&self, key: impl Key) -> bool {
        L::contains(&self.prober, self.blocks(), key.digest())
    }

    /// Writes to `present` what [`contains`](Self::contains) returns for each key. On a large
    /// filter this is several times as fast as single calls.
    ///
    /// ```
    /// # let mut filter = bloomlab_blocked::BlockedFilter::new(100, 0.01)?;
    /// # filter.insert("a");
    /// // With "a" inserted:
    /// let mut present = [false; 2];
    /// filter.contains_many(&["a", "b"], &mut present);
    /// assert_eq!(present, [true, false]);
    /// # Ok::<(), bloomlab_blocked::Error>(())
    /// ```
    ///
    /// # Panics
    /// If `keys` and `present` differ in length.
    #[inline]
    #[track_caller]
    pub fn contains_many(&self, keys: &[impl Key], present: &mut [bool]) {
        singly_or_batched(
            L::is_short(&self.prober, keys.len()),
            self,
            keys,
            present,
            |filter, key| filter.contains(key),
            |filter, present| {
                let (prober, blocks) = (filter.prober, filter.blocks());
                if text::are_text(keys) {
                    text::hash_first(keys, present, |digests, present| {
                        L::contains_many(prober, blocks, digests, present)
                    });
                } else {
                    L::contains_many(prober, blocks, keys, present);
                }
            },
        );
    }

    /// Answers for keys from an iterator, in order and at batch speed. It draws up to 1,024 keys
    /// ahead of the answers taken.
    ///
    /// ```
    /// # let mut filter = bloomlab_blocked::BlockedFilter::new(100, 1e-6)?;
    /// # filter.extend(0..10);
    /// // With 0 to 9 inserted:
    /// assert_eq!(filter.contains_iter(5..50).filter(|&present| present).count(), 5);
    /// # Ok::<(), bloomlab_blocked::Error>(())
    /// ```
    pub fn contains_iter(&self, keys: impl IntoIterator<Item: Key>) -> impl Iterator<Item = bool> {
        crate::membership::contains_iter(self, keys)
    }

    /// [`contains_many`](Self::contains_many) on rayon's threads.
    ///
    /// # Panics
    /// If `keys` and `present` differ in length.
    #[cfg(feature = "rayon")]
    #[track_caller]
    pub fn par_contains_many(&self, keys: &[impl Key + Sync], present: &mut [bool])
    where
        S: Sync,
    {
        crate::parallel::par_contains_many(self, keys, present);
    }
}

/// # Health
impl<L: Layout, S: AsRef<[Line]>> Filter<L, S> {
    /// About how many distinct keys it holds: within 1% from a hundred thousand keys up. Far
    /// past its capacity, with nearly every bit set, this is only a lower bound. It reads the whole bitmap.
    #[doc(alias = "len")]
    #[must_use]
    pub fn estimated_len(&self) -> u64 {
        self.health().estimated_len
    }

    /// Its fill, its present rate and whether it is over capacity. It reads the whole bitmap.
    ///
    /// ```
    /// # let mut filter = bloomlab_blocked::BlockedFilter::new(1000, 0.01)?;
    /// # filter.extend(0..5000);
    /// // With five times its capacity inserted:
    /// let health = filter.health();
    /// assert!(health.over_capacity && health.current_rate > 0.5);
    /// # Ok::<(), bloomlab_blocked::Error>(())
    /// ```
    #[must_use]
    pub fn health(&self) -> Health {
        let mut census = Census::default();
        dispatch!(self.prober.level(), _ => census.add::<L>(self.blocks()));
        census.health::<L>(&self.spec)
    }
}

crate::forward_membership!([L: Layout, S: AsRef<[Line]>] Filter<L, S>);
