//! Inserting, removing and merging.

use bloomlab_core::{Error, Key};

use super::AnyFilter;

/// # Inserting
///
/// Only a growing filter's inserts can fail: when it needs to grow and cannot.
impl AnyFilter {
    /// Inserts `key`. True means that it was certainly new; false, that it tested present.
    #[inline]
    pub fn insert(&mut self, key: impl Key) -> Result<bool, Error> {
        let digest = key.digest();
        on!(self, filter => Ok(filter.insert(digest)), growing => filter.insert(digest))
    }

    /// Inserts all of `keys`. On a large filter this is several times as fast as single calls.
    pub fn insert_many(&mut self, keys: &[impl Key]) -> Result<(), Error> {
        on!(self, filter => filter.insert_many(keys), growing => filter.insert_many(keys)?);
        Ok(())
    }

    /// Inserts the keys of an iterator, at batch speed.
    pub fn try_extend(&mut self, keys: impl IntoIterator<Item: Key>) -> Result<(), Error> {
        on!(self, filter => filter.extend(keys), growing => filter.try_extend(keys)?);
        Ok(())
    }

    /// Inserts all of `keys`, and writes to `new` what [`insert`](Self::insert) would have
    /// returned for each in turn.
    ///
    /// # Panics
    /// If `keys` and `new` differ in length.
    #[track_caller]
    pub fn insert_and_report(&mut self, keys: &[impl Key], new: &mut [bool]) -> Result<(), Error> {
        on!(self, filter => filter.insert_and_report(keys, new), growing => filter.insert_and_report(keys, new)?);
        Ok(())
    }

    /// [`insert_many`](Self::insert_many) on rayon's threads, for the kinds that can use them.
    #[cfg(feature = "rayon")]
    pub fn par_insert_many(&mut self, keys: &[impl Key + Sync]) -> Result<(), Error> {
        match self {
            Self::Blocked(filter) => filter.par_insert_many(keys),
            Self::Classic(filter) => filter.par_insert_many(keys),
            Self::Counting(filter) => filter.par_insert_many(keys),
            Self::Quotient(filter) => filter.par_insert_many(keys),
            _ => self.insert_many(keys)?,
        }
        Ok(())
    }
}

/// # Removing and combining
impl AnyFilter {
    /// **Remove only keys that you inserted:** removing a false positive can lose other keys.
    ///
    /// Takes one insert of `key` back. If the key tests absent, returns false and changes nothing.
    ///
    /// # Errors
    /// [`Error::Unsupported`] unless it [`deletes`](Self::deletes).
    pub fn remove(&mut self, key: impl Key) -> Result<bool, Error> {
        self.remove_many(&[key.digest()]).map(|removed| removed == 1)
    }

    /// Does as [`remove`](Self::remove) on each key in turn, and returns how many it removed.
    ///
    /// # Errors
    /// As [`remove`](Self::remove).
    pub fn remove_many(&mut self, keys: &[impl Key]) -> Result<usize, Error> {
        match self {
            Self::Counting(filter) => Ok(filter.remove_many(keys)),
            Self::Quotient(filter) => Ok(filter.remove_many(keys)),
            _ => Err(Error::Unsupported { kind: self.kind(), action: "remove keys" }),
        }
    }

    /// Forgets all keys.
    pub fn clear(&mut self) {
        on!(self, filter => filter.clear());
    }

    /// Adds the keys of `other`, giving exactly the filter that both inputs would have built.
    ///
    /// # Errors
    /// If the two differ in kind, seed or size, or are growing filters. Nothing has then changed.
    pub fn union(&mut self, other: &Self) -> Result<(), Error> {
        let kind = self.kind();
        match (self, other) {
            (Self::Blocked(ours), Self::Blocked(theirs)) => ours.union(theirs),
            (Self::Classic(ours), Self::Classic(theirs)) => ours.union(theirs),
            (Self::Counting(ours), Self::Counting(theirs)) => ours.union(theirs),
            (Self::Quotient(ours), Self::Quotient(theirs)) => ours.union(theirs),
            (Self::ExpiringBlocked(ours), Self::ExpiringBlocked(theirs)) => ours.union(theirs),
            _ if kind == other.kind() => Err(Error::Unsupported { kind, action: "be merged" }),
            _ => Err(Error::WrongKind { expected: kind, found: other.kind() }),
        }
    }
}
