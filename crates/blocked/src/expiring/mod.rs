//! A filter that forgets by age.

mod files;

use alloc::vec::Vec;
use core::convert::Infallible;
use core::fmt;

use bloomlab_core::kit::{self, Pending, Spec, any_contains, any_contains_many};
use bloomlab_core::{Error, Filter, Health, Key, VectorPath};

use crate::layout::Blocked;

/// Every lookup asks each generation, so with more than this a filter is the wrong tool.
const MOST_GENERATIONS: u32 = 1024;

/// A blocked filter that forgets by age, so that an endless stream needs only bounded memory.
///
/// It is a list of equal filters, its generations. Inserts go to the newest, lookups ask them all,
/// and [`rotate`](Self::rotate) drops the oldest. You own the clock: with seven generations and a
/// rotation each midnight, a key is forgotten six to seven days after its last insert.
///
/// ```
/// use bloomlab_blocked::ExpiringBlockedFilter;
///
/// let mut seen = ExpiringBlockedFilter::new(100_000, 2, 1e-6)?; // keys a generation, generations, rate
/// seen.insert("a");
/// seen.rotate();
/// assert!(seen.contains("a"));
/// seen.rotate();
/// assert!(!seen.contains("a"));
/// # Ok::<(), bloomlab_blocked::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct ExpiringBlockedFilter {
    /// The whole filter's rate, with a generation's other parameters.
    spec: Spec,
    /// The oldest first. Never empty.
    generations: Vec<Filter<Blocked>>,
}

/// # Making a filter
impl ExpiringBlockedFilter {
    /// An empty filter of so many `generations`, each of which takes `capacity` distinct keys.
    /// `rate` is the false-positive rate of the whole, with every generation full.
    ///
    /// # Errors
    /// If `generations` is not from 1 to 1,024, and otherwise as [`Filter::new`].
    pub fn new(capacity: u64, generations: u32, rate: f64) -> Result<Self, Error> {
        Self::with_seed(capacity, generations, rate, 0)
    }

    /// As [`new`](Self::new), with a seed that changes which keys are false positives.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn with_seed(capacity: u64, generations: u32, rate: f64, seed: u64) -> Result<Self, Error> {
        if !(1..=MOST_GENERATIONS).contains(&generations) {
            return Err(kit::out_of_range(
                "generations",
                generations,
                format_args!("from 1 to {MOST_GENERATIONS}"),
            ));
        }
        kit::check_rate(rate)?;
        let keys = capacity.max(1).saturating_mul(generations.into());
        if rate <= kit::floor(keys) {
            return Err(Error::BelowFloor { rate, keys, floor: kit::floor(keys) });
        }
        let builder =
            Filter::builder().capacity(capacity).rate(share(rate, generations.into())).seed(seed);
        let bytes = u128::from(builder.plan()?.memory_bytes) * u128::from(generations);
        let generations: Vec<_> = (0..generations)
            .map(|_| builder.build().map_err(|_| Error::Allocation { bytes }))
            .collect::<Result<_, _>>()?;
        Ok(Self { spec: Spec { rate, ..*kit::parts(&generations[0]).0 }, generations })
    }
}

/// A generation's share of the rate. The chance that any says yes is at most the sum of theirs.
fn share(rate: f64, generations: u64) -> f64 {
    rate / generations as f64
}

/// # Inserting and forgetting
impl ExpiringBlockedFilter {
    /// Inserts `key`, or renews it: it is present until the `generations`-th rotation from now.
    /// True means that it was certainly absent before.
    #[inline]
    pub fn insert(&mut self, key: impl Key) -> bool {
        let (digest, (newest, older)) = (key.digest(), self.split());
        newest.insert(digest) & !any_contains(older, digest)
    }

    /// Inserts `key` only if it tests absent, and tells whether it did. A key that is present keeps
    /// its age, so a crawler that asks this of every link fetches a page again once it has expired.
    ///
    /// ```
    /// # let mut seen = bloomlab_blocked::ExpiringBlockedFilter::new(100, 2, 1e-6)?;
    /// let mut fetched = Vec::new();
    /// for day in 0..5 {
    ///     if seen.insert_if_absent("/news") {
    ///         fetched.push(day);
    ///     }
    ///     seen.rotate();
    /// }
    /// assert_eq!(fetched, [0, 2, 4]); // with two generations
    /// # Ok::<(), bloomlab_blocked::Error>(())
    /// ```
    #[inline]
    pub fn insert_if_absent(&mut self, key: impl Key) -> bool {
        let (digest, (newest, older)) = (key.digest(), self.split());
        !any_contains(older, digest) && newest.insert(digest)
    }

    /// Inserts or renews all of `keys`. For keys from an iterator, use `extend`.
    pub fn insert_many(&mut self, keys: &[impl Key]) {
        self.split().0.insert_many(keys);
    }

    /// Writes to `new` what [`insert`](Self::insert) returns for each key in turn.
    ///
    /// # Panics
    /// If `keys` and `new` differ in length.
    #[track_caller]
    pub fn insert_and_report(&mut self, keys: &[impl Key], new: &mut [bool]) {
        kit::assert_same_length(keys.len(), new.len());
        let ((newest, older), mut unreported) = (self.split(), new);
        let mut in_older = Vec::new();
        kit::in_batches(keys, |digests| {
            let new = unreported.split_off_mut(..digests.len()).unwrap_or_default();
            newest.insert_and_report(digests, new);
            in_older.resize(digests.len(), false);
            any_contains_many(older, digests, &mut in_older);
            new.iter_mut().zip(&in_older).for_each(|(new, in_older)| *new &= !in_older);
        });
    }

    /// Writes to `new` what [`insert_if_absent`](Self::insert_if_absent) returns for each key in
    /// turn.
    ///
    /// # Panics
    /// If `keys` and `new` differ in length.
    #[track_caller]
    pub fn insert_absent_and_report(&mut self, keys: &[impl Key], new: &mut [bool]) {
        kit::assert_same_length(keys.len(), new.len());
        let (newest, older) = self.split();
        let Ok(()) = Pending::in_chunks::<Infallible>(keys, new, false, |pending, new| {
            pending.drop_present(older);
            pending.insert_into(newest, pending.count(), new);
            Ok(())
        });
    }

    /// Forgets the oldest generation, and starts a new one in its memory.
    pub fn rotate(&mut self) {
        self.generations.rotate_left(1);
        self.split().0.clear();
    }

    /// Forgets all keys.
    pub fn clear(&mut self) {
        self.generations.iter_mut().for_each(Filter::clear);
    }

    /// Adds the keys of `other`, each at the age that it has there. That gives exactly the filter
    /// that both inputs would have built, if the two were rotated together.
    ///
    /// # Errors
    /// [`Error::Mismatch`] if they differ in generations, seed or size. Nothing has then changed.
    pub fn union(&mut self, other: &Self) -> Result<(), Error> {
        kit::mismatch([("generations", self.generations().into(), other.generations().into())])?;
        self.generations
            .iter_mut()
            .zip(&other.generations)
            .try_for_each(|(ours, theirs)| ours.union(theirs))
    }

    /// The newest generation, and the others.
    #[inline]
    fn split(&mut self) -> (&mut Filter<Blocked>, &[Filter<Blocked>]) {
        let (newest, older) = self.generations.split_last_mut().expect("there is a generation");
        (newest, older)
    }
}

/// Inserts at batch speed.
impl<K: Key> Extend<K> for ExpiringBlockedFilter {
    fn extend<I: IntoIterator<Item = K>>(&mut self, keys: I) {
        self.split().0.extend(keys);
    }
}

/// # Looking up
impl ExpiringBlockedFilter {
    /// False means that `key` is certainly absent: never inserted, or expired. It does not renew
    /// the key.
    #[inline]
    #[must_use]
    pub fn contains(&self, key: impl Key) -> bool {
        any_contains(&self.generations, key.digest())
    }

    /// Writes to `present` what [`contains`](Self::contains) returns for each key.
    ///
    /// # Panics
    /// If `keys` and `present` differ in length.
    #[track_caller]
    pub fn contains_many(&self, keys: &[impl Key], present: &mut [bool]) {
        any_contains_many(&self.generations, keys, present);
    }
}

/// # Parameters and health
impl ExpiringBlockedFilter {
    /// How many distinct keys a generation was sized for.
    pub fn capacity(&self) -> u64 {
        self.spec.capacity
    }

    /// How many generations it has.
    pub fn generations(&self) -> u32 {
        self.generations.len() as u32
    }

    /// The false-positive rate that the whole was sized for.
    pub fn rate(&self) -> f64 {
        self.spec.rate
    }

    /// Its seed.
    pub fn seed(&self) -> u64 {
        self.spec.seed
    }

    /// The bytes of all its generations.
    pub fn memory_bytes(&self) -> usize {
        self.generations.iter().map(Filter::memory_bytes).sum()
    }

    /// The instructions that it runs on.
    pub fn vector_path(&self) -> VectorPath {
        self.generations[0].vector_path()
    }

    /// Runs on `path` from now on, in place of the CPU's best.
    pub fn set_vector_path(&mut self, path: VectorPath) {
        self.generations.iter_mut().for_each(|generation| generation.set_vector_path(path));
    }

    /// About how many keys its generations hold in all. A renewed key counts in each that has it.
    #[must_use]
    pub fn estimated_len(&self) -> u64 {
        self.health().estimated_len
    }

    /// As [`Filter::health`], over all generations. It is over capacity while any one of them is.
    #[must_use]
    pub fn health(&self) -> Health {
        kit::joint_health(&self.generations)
    }
}

bloomlab_core::forward_membership!([] ExpiringBlockedFilter);

impl fmt::Debug for ExpiringBlockedFilter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ExpiringBlockedFilter")
            .field("generations", &self.generations())
            .field("capacity", &self.capacity())
            .field("rate", &self.rate())
            .field("seed", &self.seed())
            .finish()
    }
}
