//! Combining filters.

use super::Spec;
use crate::variant::{Bits, Layout, Union, Variant};
use crate::{Bitmap, Error, Filter};

/// # Combining
impl<V: Variant> Filter<V> {
    /// Adds the keys of `other`, giving exactly the filter that both inputs would have built.
    /// It can be a view or a mapped filter. Counting filters add their counts, and allocate
    /// for them as inserts do.
    ///
    /// Give every shard the capacity of the whole, since the merged filter has to hold it:
    ///
    /// ```
    /// # use bloomlab_blocked::BlockedFilter;
    /// let mut east = BlockedFilter::new(2000, 0.01)?;
    /// let mut west = BlockedFilter::new(2000, 0.01)?;
    /// east.extend(0..1000);
    /// west.extend(1000..2000);
    ///
    /// let sent = west.to_bytes();
    /// east.union(&BlockedFilter::view(&sent)?)?;
    /// assert!(east.contains(1999));
    /// # Ok::<(), bloomlab_blocked::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Mismatch`] if seed, bits or hashes differ. After any error, nothing has changed.
    pub fn union<S>(&mut self, other: &Filter<V, S>) -> Result<(), Error>
    where
        V::Store: Union<S>,
    {
        self.spec.check_matches(&other.spec)?;
        self.store.union(&other.store)
    }
}

impl<L: Layout> Filter<L, Bitmap> {
    /// Keeps only what also tests present in `other`. No key common to both is lost, but the rate
    /// can be higher than if only those keys had been inserted, and so can the estimated length.
    ///
    /// # Errors
    /// As [`union`](Self::union).
    pub fn intersect(&mut self, other: &Filter<L, impl Bits>) -> Result<(), Error> {
        self.spec.check_matches(&other.spec)?;
        self.store.combine(other.store.lines(), |ours, theirs| ours & theirs);
        Ok(())
    }
}

impl Spec {
    fn check_matches(&self, other: &Self) -> Result<(), Error> {
        [
            ("seed", self.seed, other.seed),
            ("bits", self.geometry.bits, other.geometry.bits),
            ("hashes", self.geometry.hashes.into(), other.geometry.hashes.into()),
        ]
        .into_iter()
        .find(|(_, ours, theirs)| ours != theirs)
        .map_or(Ok(()), |(field, ours, theirs)| Err(Error::Mismatch { field, ours, theirs }))
    }
}
