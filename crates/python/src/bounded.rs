//! A filter that refuses keys past its capacity.
//!
//! Repeats take no room, so only keys that test absent count. Two things can show that a filter is
//! full. One is the count of such keys, which is sharp but misses false positives and whatever a
//! file or a union brought. The other is the filter's health, which misses nothing but is an
//! estimate and reads the whole filter, and so is consulted only now and then.

use bloomlab::AnyFilter;
use pyo3::PyResult;

use crate::errors::{Cause, Stopped, raise};

/// Near its capacity, a filter's health is read this many times for each capacity of new keys.
const REVIEWS_PER_CAPACITY: u64 = 256;

pub struct Bounded {
    filter: AnyFilter,
    /// It holds at least this many distinct keys.
    counted: u64,
    /// How many more new keys go in before the next review.
    allowance: u64,
}

impl Bounded {
    /// For a filter that may hold any number of keys.
    pub fn loaded(filter: AnyFilter) -> Self {
        Self { filter, counted: 0, allowance: 0 }
    }

    /// For a new filter, whose memory need not be read to know that there is room.
    pub fn empty(filter: AnyFilter) -> Self {
        let mut empty = Self::loaded(filter);
        empty.allow(empty.filter.capacity());
        empty
    }

    pub fn filter(&self) -> &AnyFilter {
        &self.filter
    }

    #[inline(always)]
    pub fn insert(&mut self, digest: u64) -> Result<bool, Cause> {
        if self.allowance == 0 && !self.filter.contains(digest) {
            self.review()?;
        }
        let new = self.filter.insert(digest).map_err(raise)?;
        self.spend(new.into());
        Ok(new)
    }

    /// Inserts `digests` up to the first that does not fit, and writes to `new` which were new.
    pub fn insert_and_report(&mut self, digests: &[u64], new: &mut [bool]) -> Result<(), Stopped> {
        let mut done = 0;
        while done < digests.len() {
            let end = done + self.allowed(&digests[done..], &mut new[done..]);
            if end == done {
                self.review().map_err(|cause| Stopped { done, cause })?;
                continue;
            }
            let (digests, new) = (&digests[done..end], &mut new[done..end]);
            if let Err(error) = self.filter.insert_and_report(digests, new) {
                // It could not grow. Every key up to the last new one is in.
                done += new.iter().rposition(|&new| new).map_or(0, |last| last + 1);
                return Err(Stopped { done, cause: raise(error).into() });
            }
            self.spend(new.iter().map(|&new| u32::from(new)).sum::<u32>().into());
            done = end;
        }
        Ok(())
    }

    /// Removes `digests`, and returns how many tested present.
    pub fn remove_many(&mut self, digests: &[u64]) -> PyResult<usize> {
        let removed = self.filter.remove_many(digests).map_err(raise)?;
        self.counted = self.counted.saturating_sub(removed as u64);
        Ok(removed)
    }

    /// Gives the filter to a call that adds an unknown number of keys, as a union does.
    pub fn uncounted(&mut self) -> &mut AnyFilter {
        self.allowance = 0;
        &mut self.filter
    }

    /// How many of `digests`, from the first, the allowance certainly covers.
    fn allowed(&self, digests: &[u64], present: &mut [bool]) -> usize {
        if self.allowance >= digests.len() as u64 {
            return digests.len();
        }
        self.filter.contains_many(digests, present);
        let mut absent = (0..digests.len()).filter(|&index| !present[index]);
        absent.nth(self.allowance as usize).unwrap_or(digests.len())
    }

    #[inline(always)]
    fn spend(&mut self, new_keys: u64) {
        self.counted += new_keys;
        self.allowance -= new_keys;
    }

    /// Allows more new keys, unless it is full.
    #[cold]
    fn review(&mut self) -> Result<(), Cause> {
        if self.filter.grows() {
            self.allowance = u64::MAX;
            return Ok(());
        }
        // A filter for no keys is sized for one.
        let capacity = self.filter.capacity().max(1);
        let full = Cause::Full { capacity };
        if self.counted >= capacity {
            return Err(full);
        }
        let health = self.filter.health();
        if health.over_capacity {
            return Err(full);
        }
        let room = capacity.saturating_sub(health.estimated_len);
        self.allow(room.max(capacity / REVIEWS_PER_CAPACITY).min(capacity - self.counted));
        Ok(())
    }

    /// Allows as many new keys as will fill `room`, with the false positives that go in uncounted.
    fn allow(&mut self, room: u64) {
        self.allowance = ((room as f64 * (1.0 - self.filter.rate())) as u64).max(1);
    }
}
