//! Reading the whole table in order: to compare it, to count it, and to merge it into another.

use core::ops::{Deref, DerefMut};

use bloomlab_core::Error;

use super::Table;
use crate::bins::Bin;
use crate::shape::{Fingerprint, MAX_BIN_WORDS};

/// The words of a bin, outside the table.
pub(super) struct Copied {
    words: [u64; MAX_BIN_WORDS],
    len: usize,
}

impl Deref for Copied {
    type Target = [u64];

    fn deref(&self) -> &[u64] {
        &self.words[..self.len]
    }
}

impl DerefMut for Copied {
    fn deref_mut(&mut self) -> &mut [u64] {
        &mut self.words[..self.len]
    }
}

impl Table {
    /// A sorted copy of each bin.
    pub(super) fn sorted_bins(&self) -> impl Iterator<Item = Bin<Copied>> {
        self.bins().map(|Bin(words)| {
            let mut copy = Bin(Copied { words: [0; MAX_BIN_WORDS], len: words.len() });
            copy.0.copy_from_slice(words);
            copy.sort();
            copy
        })
    }

    /// Every stored copy, from the lowest up.
    fn stored_fingerprints(&self) -> impl Iterator<Item = Fingerprint> {
        (0..).zip(self.sorted_bins()).flat_map(move |(number, bin)| {
            let in_bin = bin.into_entries().map(move |entry| self.shape.fingerprint(number, entry));
            in_bin.chain(self.spare.within(self.shape.fingerprints_of(number)))
        })
    }

    /// How many different fingerprints it holds.
    pub(crate) fn distinct(&self) -> u64 {
        let repeats_in_bins: u64 =
            self.sorted_bins().map(|bin| u64::from(bin.repeated().count_ones())).sum();
        let mut previous = None;
        let repeats_in_spare = self.spare.iter().filter(|&fingerprint| {
            previous.replace(fingerprint) == Some(fingerprint)
                || self.stored_copies(fingerprint) > self.spare.copies(fingerprint)
        });
        self.stored - repeats_in_bins - repeats_in_spare.count() as u64
    }

    /// The share of its slots that are in use.
    pub(crate) fn fill(&self) -> f64 {
        let used: u64 = self.bins().map(|bin| u64::from(bin.len())).sum();
        used as f64 / self.shape.slots() as f64
    }

    /// Adds every copy in `other`, which has the same range. After an error, it holds what it did.
    pub(crate) fn merge(&mut self, other: &Self) -> Result<(), Error> {
        let mut counted = self.surplus.keys().chain(other.surplus.keys());
        if counted.any(|&it| self.count(it).checked_add(other.count(it)).is_none()) {
            return Err(Error::CountOverflow);
        }
        // Fingerprints arrive in order, so growing on the way would first crowd the lowest bins.
        self.reserve(other.stored)?;
        self.insert_stored(other);
        for (&fingerprint, &copies) in &other.surplus {
            self.add_surplus(fingerprint, copies);
        }
        Ok(())
    }

    /// Inserts the copies that are in the bins and spare of `other`.
    pub(super) fn insert_stored(&mut self, other: &Self) {
        other.stored_fingerprints().for_each(|fingerprint| _ = self.insert(fingerprint));
    }
}

/// Tables are equal if they hold the same multiset, whatever their sizes.
impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        self.stored == other.stored
            && self.surplus == other.surplus
            && self.stored_fingerprints().eq(other.stored_fingerprints())
    }
}

impl Eq for Table {}
