//! A filter whose kind is known only at run time.

/// Runs one expression on a filter of any kind; or one on the kinds whose inserts cannot fail, and
/// another on the growing ones.
macro_rules! on {
    ($any:expr, $filter:pat => $fixed:expr, growing => $growing:expr) => {
        match $any {
            AnyFilter::Blocked($filter) => $fixed,
            AnyFilter::Classic($filter) => $fixed,
            AnyFilter::Counting($filter) => $fixed,
            AnyFilter::Quotient($filter) => $fixed,
            AnyFilter::ExpiringBlocked($filter) => $fixed,
            AnyFilter::GrowingBlocked($filter) => $growing,
            AnyFilter::GrowingClassic($filter) => $growing,
        }
    };
    ($any:expr, $filter:pat => $either:expr) => {
        on!($any, $filter => $either, growing => $either)
    };
}

pub(crate) mod builder;
mod files;
mod update;

use bloomlab_blocked::{BlockedFilter, ExpiringBlockedFilter, GrowingBlockedFilter};
use bloomlab_classic::{ClassicFilter, GrowingClassicFilter};
use bloomlab_core::{Error, Health, Key, Kind, kit};
use bloomlab_counting::CountingFilter;
use bloomlab_quotient::QuotientFilter;

/// A filter whose kind is chosen at run time, or read from its file.
///
/// Each method does what the filter's own of that name does. For anything else, match on it.
///
/// ```
/// use bloomlab::{AnyFilter, Kind};
///
/// let mut filter = AnyFilter::new(Kind::Counting, 1000, 0.01)?;
/// filter.insert_many(&["a", "b", "a"])?;
/// assert!(filter.contains("b"));
/// if let AnyFilter::Counting(counting) = &filter {
///     assert_eq!(counting.count("a"), 2);
/// }
/// # Ok::<(), bloomlab::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AnyFilter {
    /// The fastest.
    Blocked(BlockedFilter),
    /// The smallest at usual rates.
    Classic(ClassicFilter),
    /// Removes keys, and looks up as fast as a blocked filter.
    Counting(CountingFilter),
    /// Removes keys, in about the memory of a Bloom filter.
    Quotient(QuotientFilter),
    /// Grows to keep its rate.
    GrowingBlocked(GrowingBlockedFilter),
    /// Grows to keep its rate, in a little less memory.
    GrowingClassic(GrowingClassicFilter),
    /// Forgets by age.
    ExpiringBlocked(ExpiringBlockedFilter),
}

/// # Making a filter
impl AnyFilter {
    /// An empty filter of `kind` that holds `capacity` distinct keys at a false-positive rate of
    /// `rate`. For a growing filter, that is the capacity before it first grows. An expiring
    /// filter gets two generations of that capacity; for more, wrap one of your own.
    ///
    /// # Errors
    /// If `rate` is out of range, or the memory cannot be had.
    pub fn new(kind: Kind, capacity: u64, rate: f64) -> Result<Self, Error> {
        match kind {
            Kind::Blocked => BlockedFilter::new(capacity, rate).map(Self::Blocked),
            Kind::Classic => ClassicFilter::new(capacity, rate).map(Self::Classic),
            Kind::Counting => CountingFilter::new(capacity, rate).map(Self::Counting),
            Kind::Quotient => QuotientFilter::new(capacity, rate).map(Self::Quotient),
            Kind::GrowingBlocked => {
                GrowingBlockedFilter::new(capacity, rate).map(Self::GrowingBlocked)
            }
            Kind::GrowingClassic => {
                GrowingClassicFilter::new(capacity, rate).map(Self::GrowingClassic)
            }
            Kind::ExpiringBlocked => {
                ExpiringBlockedFilter::new(capacity, 2, rate).map(Self::ExpiringBlocked)
            }
            kind => Err(unknown(kind)),
        }
    }
}

/// `Kind` is open to additions, so a match on it needs a last arm.
fn unknown(kind: Kind) -> Error {
    Error::Unsupported { kind, action: "be chosen at run time" }
}

/// # Looking up
impl AnyFilter {
    /// False means that `key` is certainly absent. True means that it was inserted, or is a
    /// false positive.
    #[inline]
    #[must_use]
    pub fn contains(&self, key: impl Key) -> bool {
        let digest = key.digest();
        on!(self, filter => filter.contains(digest))
    }

    /// Writes to `present` what [`contains`](Self::contains) returns for each key.
    ///
    /// # Panics
    /// If `keys` and `present` differ in length.
    #[track_caller]
    pub fn contains_many(&self, keys: &[impl Key], present: &mut [bool]) {
        on!(self, filter => filter.contains_many(keys, present));
    }

    /// Answers for keys from an iterator, in order and at batch speed.
    pub fn contains_iter(&self, keys: impl IntoIterator<Item: Key>) -> impl Iterator<Item = bool> {
        kit::contains_iter(self, keys)
    }

    /// [`contains_many`](Self::contains_many) on rayon's threads.
    ///
    /// # Panics
    /// If `keys` and `present` differ in length.
    #[cfg(feature = "rayon")]
    #[track_caller]
    pub fn par_contains_many(&self, keys: &[impl Key + Sync], present: &mut [bool]) {
        kit::par_contains_many(self, keys, present);
    }
}

/// # Parameters and health
impl AnyFilter {
    /// Which filter it is.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Blocked(_) => Kind::Blocked,
            Self::Classic(_) => Kind::Classic,
            Self::Counting(_) => Kind::Counting,
            Self::Quotient(_) => Kind::Quotient,
            Self::ExpiringBlocked(_) => Kind::ExpiringBlocked,
            Self::GrowingBlocked(_) => Kind::GrowingBlocked,
            Self::GrowingClassic(_) => Kind::GrowingClassic,
        }
    }

    /// Whether it keeps its rate past its capacity, by growing.
    pub fn grows(&self) -> bool {
        on!(self, _ => false, growing => true)
    }

    /// Whether it can [`remove`](Self::remove) keys.
    pub fn deletes(&self) -> bool {
        matches!(self, Self::Counting(_) | Self::Quotient(_))
    }

    /// How many distinct keys it was sized for: in an expiring filter for each generation, and in a
    /// growing one until it next grows.
    pub fn capacity(&self) -> u64 {
        on!(self, filter => filter.capacity())
    }

    /// The false-positive rate that it was sized for.
    pub fn rate(&self) -> f64 {
        on!(self, filter => filter.rate())
    }

    /// Its seed.
    pub fn seed(&self) -> u64 {
        on!(self, filter => filter.seed())
    }

    /// The memory that it holds.
    pub fn memory_bytes(&self) -> usize {
        on!(self, filter => filter.memory_bytes())
    }

    /// About how many distinct keys it holds.
    #[must_use]
    pub fn estimated_len(&self) -> u64 {
        on!(self, filter => filter.estimated_len())
    }

    /// Its fill, its present rate and whether it is over capacity.
    #[must_use]
    pub fn health(&self) -> Health {
        on!(self, filter => filter.health())
    }
}

bloomlab_core::forward_membership!([] AnyFilter);
