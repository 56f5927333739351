//! Combining filters.

use super::Filter;
use crate::layout::Layout;
use crate::lines::Line;
use crate::{Bitmap, Error};

/// # Combining
impl<L: Layout> Filter<L, Bitmap> {
    /// Adds the keys of `other`, giving exactly the filter that both inputs would have built.
    /// It can be a view or a mapped filter.
    ///
    /// Give every shard the capacity of the whole, since the merged filter has to hold it:
    ///
    /// ```
    /// # use bloomlab_blocked::BlockedFilter as Filter;
    /// let mut east = Filter::new(2000, 0.01)?;
    /// let mut west = Filter::new(2000, 0.01)?;
    /// east.extend(0..1000);
    /// west.extend(1000..2000);
    ///
    /// let sent = west.to_bytes();
    /// east.union(&Filter::view(&sent)?)?;
    /// assert!(east.contains(1999));
    /// # Ok::<(), bloomlab_blocked::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Mismatch`] if seed, bits or hashes differ. After any error, nothing has changed.
    pub fn union(&mut self, other: &Filter<L, impl AsRef<[Line]>>) -> Result<(), Error> {
        self.spec.check_matches(&other.spec)?;
        self.store.combine(other.all_lines(), |ours, theirs| ours | theirs);
        Ok(())
    }

    /// Keeps only what also tests present in `other`. No key common to both is lost, but the rate
    /// can be higher than if only those keys had been inserted, and so can the estimated length.
    ///
    /// # Errors
    /// As [`union`](Self::union).
    pub fn intersect(&mut self, other: &Filter<L, impl AsRef<[Line]>>) -> Result<(), Error> {
        self.spec.check_matches(&other.spec)?;
        self.store.combine(other.all_lines(), |ours, theirs| ours & theirs);
        Ok(())
    }
}
