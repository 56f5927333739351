//! Putting keys in.

use bytemuck::must_cast_slice_mut;

use super::Filter;
use crate::batch::{is_unread, singly_or_batched, text, unread};
use crate::cpu::LAST_CACHE_BYTES;
use crate::layout::Layout;
use crate::{Bitmap, Key};

/// # Inserting
impl<L: Layout> Filter<L, Bitmap> {
    /// Inserts `key`. True means that it was certainly new; false, that it tested present.
    ///
    /// ```
    /// # let mut filter = bloomlab_blocked::BlockedFilter::new(100, 0.01)?;
    /// assert!(filter.insert("a"));
    /// assert!(!filter.insert(b"a"));
    /// # Ok::<(), bloomlab_blocked::Error>(())
    /// ```
    #[inline(always)]
    pub fn insert(&mut self, key: impl Key) -> bool {
        L::insert(&self.prober, must_cast_slice_mut(&mut self.store.lines), key.digest())
    }

    /// Inserts all of `keys`. On a large filter this is several times as fast as single calls.
    /// For keys from an iterator, use `extend`.
    ///
    /// ```
    /// # let mut filter = bloomlab_blocked::BlockedFilter::new(100, 0.01)?;
    /// filter.insert_many(&["a", "b"]);
    /// filter.extend(0..50);
    /// assert!(filter.contains("b") && filter.contains(49));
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
    /// # let mut filter = bloomlab_blocked::BlockedFilter::new(100, 0.01)?;
    /// let mut new = [false; 3];
    /// filter.insert_and_report(&["a", "b", "a"], &mut new);
    /// assert_eq!(new, [true, true, false]);
    /// # Ok::<(), bloomlab_blocked::Error>(())
    /// ```
    ///
    /// # Panics
    /// If `keys` and `new` differ in length.
    #[inline]
    #[track_caller]
    pub fn insert_and_report(&mut self, keys: &[impl Key], new: &mut [bool]) {
        self.insert_batch(keys, new);
    }

    #[inline(always)]
    #[track_caller]
    fn insert_batch(&mut self, keys: &[impl Key], new: &mut [impl From<bool>]) {
        singly_or_batched(
            L::is_short(&self.prober, keys.len()),
            self,
            keys,
            new,
            |filter, key| filter.insert(key),
            |filter, new| {
                let (prober, blocks) =
                    (filter.prober, must_cast_slice_mut(&mut filter.store.lines));
                if !text::are_text(keys) {
                    L::insert_many(prober, blocks, keys, new);
                } else if is_unread(new) && size_of_val(blocks) > LAST_CACHE_BYTES {
                    // A large classic filter has to know of all the keys at once, to use its bins.
                    L::extend(prober, blocks, text::digests(keys));
                } else {
                    text::hash_first(keys, new, |digests, new| {
                        L::insert_many(prober, blocks, digests, new)
                    });
                }
            },
        );
    }

    /// [`insert_many`](Self::insert_many) on rayon's threads, to the same result. It pays from
    /// about a hundred thousand keys, if they are text or the filter is larger than 16 MiB.
    #[cfg(feature = "rayon")]
    pub fn par_insert_many(&mut self, keys: &[impl Key + Sync]) {
        if !crate::parallel::insert::<L>(self.prober, &mut self.store.lines, keys) {
            self.insert_many(keys);
        }
    }

    /// Forgets all keys.
    pub fn clear(&mut self) {
        self.store.lines.clear();
    }
}

/// Inserts at batch speed.
impl<L: Layout, K: Key> Extend<K> for Filter<L, Bitmap> {
    fn extend<I: IntoIterator<Item = K>>(&mut self, keys: I) {
        L::extend(self.prober, must_cast_slice_mut(&mut self.store.lines), keys.into_iter());
    }
}
