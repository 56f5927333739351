//! A filter that adds stages as it fills.

mod files;
mod stage;

use alloc::vec::Vec;
use core::fmt;

use self::stage::{new_stage, next_capacity};
use crate::batch::{adapters::try_in_batches, assert_same_length};
use crate::layout::Layout;
use crate::several::{self, Pending, any_contains, any_contains_many};
use crate::spec::Spec;
use crate::{Bitmap, Error, Filter, Health, Key, VectorPath, sizing};

/// A smaller first stage would save little memory and cost every lookup more stages.
const LEAST_CAPACITY: u64 = 64;

/// The keys that `insert_many` reports on at once.
const CHUNK: usize = 4096;

/// A filter that keeps its rate however many keys arrive.
///
/// It is a list of ever larger and tighter filters, its stages; each doubles the capacity, or
/// quadruples it while that takes only a few megabytes. Once large, it takes two to four times the
/// memory of a filter sized in advance. A lookup asks each stage, so start it at your best guess.
/// It has no union.
///
/// ```
/// # use bloomlab_blocked::GrowingBlockedFilter as Growing;
/// // `Growing` is `GrowingBlockedFilter` or `GrowingClassicFilter`.
/// let mut seen = Growing::new(1000, 0.01)?;
/// for key in 0..100_000 {
///     seen.insert(key)?;
/// }
/// assert!(seen.contains(99_999));
/// assert!(seen.health().current_rate < 0.01);
/// # Ok::<(), bloomlab_blocked::Error>(())
/// ```
#[derive(Clone)]
pub struct Growing<L: Layout> {
    /// The whole filter's rate, with the first stage's other parameters.
    spec: Spec,
    /// Never empty. All but the last are full.
    stages: Vec<Filter<L, Bitmap>>,
    /// How many more new keys the last stage takes.
    room: u64,
    /// The least capacity of the next stage. A hint, and no part of the filter's value.
    expected: u64,
}

impl<L: Layout> Growing<L> {
    /// An empty filter with room for `capacity` keys before it first grows.
    ///
    /// # Errors
    /// As [`Filter::new`].
    pub fn new(capacity: u64, rate: f64) -> Result<Self, Error> {
        Self::with_seed(capacity, rate, 0)
    }

    /// As [`new`](Self::new), with a seed that changes which keys are false positives.
    ///
    /// # Errors
    /// As [`Filter::new`].
    pub fn with_seed(capacity: u64, rate: f64, seed: u64) -> Result<Self, Error> {
        sizing::check_rate(rate)?;
        let capacity = capacity.max(LEAST_CAPACITY);
        let first = new_stage(rate, seed, 0, 0, capacity..=capacity)?;
        let spec = Spec { rate, ..first.spec };
        Ok(Self { spec, room: spec.capacity, expected: 0, stages: alloc::vec![first] })
    }

    /// Says that about `keys` more new keys will come. Nothing is allocated now, but if it has to
    /// grow it makes room for them in one step, which keeps lookups faster.
    pub fn expect_more(&mut self, keys: u64) {
        self.expected = keys.saturating_sub(self.room);
    }

    /// As [`Filter::insert`].
    ///
    /// # Errors
    /// If it needs to grow and cannot: memory ran out, or it holds so many keys that their digests
    /// collide at the rate, which at 1e-9 takes over two billion. The key is then not inserted.
    pub fn insert(&mut self, key: impl Key) -> Result<bool, Error> {
        let digest = key.digest();
        if any_contains(&self.stages[..self.full_stages()], digest) {
            return Ok(false);
        }
        let new = self.open_stage()?.insert(digest);
        self.room -= u64::from(new);
        Ok(new)
    }

    /// As [`Filter::insert_many`].
    ///
    /// # Errors
    /// As [`insert`](Self::insert). The keys before the one that failed are inserted.
    pub fn insert_many(&mut self, keys: &[impl Key]) -> Result<(), Error> {
        let mut new = alloc::vec![false; keys.len().min(CHUNK)];
        keys.chunks(CHUNK).try_for_each(|keys| self.insert_and_report(keys, &mut new[..keys.len()]))
    }

    /// Inserts the keys of an iterator, at batch speed.
    ///
    /// # Errors
    /// As [`insert_many`](Self::insert_many). Up to 1,024 keys past the one that failed may have
    /// been drawn from the iterator.
    pub fn try_extend(&mut self, keys: impl IntoIterator<Item: Key>) -> Result<(), Error> {
        try_in_batches(keys, |digests| self.insert_many(digests))
    }

    /// Forgets all keys, and gives back the memory of every stage but the first.
    pub fn clear(&mut self) {
        self.stages.truncate(1);
        self.stages[0].clear();
        (self.room, self.expected) = (self.spec.capacity, 0);
    }

    /// As [`Filter::insert_and_report`].
    ///
    /// # Errors
    /// As [`insert_many`](Self::insert_many). `new` is then true for just the keys that went in.
    ///
    /// # Panics
    /// If `keys` and `new` differ in length.
    #[track_caller]
    pub fn insert_and_report(&mut self, keys: &[impl Key], new: &mut [bool]) -> Result<(), Error> {
        assert_same_length(keys.len(), new.len());
        if keys.len() < several::SHORT {
            new.fill(false);
            return keys
                .iter()
                .zip(new)
                .try_for_each(|(key, new)| self.insert(key).map(|it| *new = it));
        }
        Pending::in_chunks(keys, new, false, |pending, new| self.insert_pending(pending, new))
    }

    /// As [`Filter::contains`].
    #[must_use]
    pub fn contains(&self, key: impl Key) -> bool {
        any_contains(&self.stages, key.digest())
    }

    /// As [`Filter::contains_many`].
    ///
    /// # Panics
    /// If `keys` and `present` differ in length.
    #[track_caller]
    pub fn contains_many(&self, keys: &[impl Key], present: &mut [bool]) {
        any_contains_many(&self.stages, keys, present);
    }

    /// How many keys it holds before it next grows.
    pub fn capacity(&self) -> u64 {
        self.stages.iter().map(Filter::capacity).sum()
    }

    /// The false-positive rate that it keeps.
    pub fn rate(&self) -> f64 {
        self.spec.rate
    }

    /// Its seed.
    pub fn seed(&self) -> u64 {
        self.spec.seed
    }

    /// The instructions that it runs on.
    pub fn vector_path(&self) -> VectorPath {
        self.stages[0].vector_path()
    }

    /// Runs on `path` from now on, in place of the CPU's best.
    pub fn set_vector_path(&mut self, path: VectorPath) {
        self.stages.iter_mut().for_each(|stage| stage.set_vector_path(path));
    }

    /// As [`Filter::memory_bytes`].
    pub fn memory_bytes(&self) -> usize {
        self.stages.iter().map(Filter::memory_bytes).sum()
    }

    /// How many inserts were new: the distinct keys, less the false positives among them.
    #[must_use]
    pub fn estimated_len(&self) -> u64 {
        self.capacity() - self.room
    }

    /// As [`Filter::health`], over all stages. It is never over capacity.
    #[must_use]
    pub fn health(&self) -> Health {
        Health {
            estimated_len: self.estimated_len(),
            over_capacity: false,
            ..several::joint_health(&self.stages)
        }
    }

    fn full_stages(&self) -> usize {
        self.stages.len() - usize::from(self.room > 0)
    }

    /// The stage that takes new keys, added now if the last is full.
    fn open_stage(&mut self) -> Result<&mut Filter<L, Bitmap>, Error> {
        if self.room == 0 {
            let held = self.capacity();
            let stage =
                |keys| new_stage(self.spec.rate, self.spec.seed, self.stages.len(), held, 1..=keys);
            // A guess too large for the memory is no reason to fail.
            let mut stage =
                stage(next_capacity(held).max(self.expected)).or_else(|_| stage(held))?;
            stage.set_vector_path(self.vector_path());
            self.expected = 0;
            self.room = stage.capacity();
            self.stages.push(stage);
        }
        let last = self.stages.len() - 1;
        Ok(&mut self.stages[last])
    }

    fn insert_pending(&mut self, pending: &mut Pending, new: &mut [bool]) -> Result<(), Error> {
        let mut asked = 0;
        loop {
            pending.drop_present(&self.stages[asked..self.full_stages()]);
            asked = self.full_stages();
            if pending.count() == 0 {
                return Ok(());
            }
            self.open_stage()?;
            let count = pending.fitting(&self.stages[asked], self.room);
            self.room -= pending.insert_into(&mut self.stages[asked], count, new);
        }
    }
}

crate::forward_membership!([L: Layout] Growing<L>);

impl<L: Layout> PartialEq for Growing<L> {
    fn eq(&self, other: &Self) -> bool {
        (self.spec, self.room, &self.stages) == (other.spec, other.room, &other.stages)
    }
}

impl<L: Layout> Eq for Growing<L> {}

impl<L: Layout> fmt::Debug for Growing<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Growing")
            .field("kind", &L::GROWING_KIND)
            .field("stages", &self.stages.len())
            .field("capacity", &self.capacity())
            .field("rate", &self.spec.rate)
            .field("seed", &self.spec.seed)
            .finish()
    }
}
