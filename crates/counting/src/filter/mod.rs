//! The counting filter: making one, and all that only reads it.

mod files;
mod update;

use core::fmt;

use bloomlab_blocked::{Blocked, BlockedFilter};
use bloomlab_core::kit::{self, LINE_BITS, Layout, Probe};
use bloomlab_core::{Builder, Error, Health, Key, Kind, VectorPath};

use crate::cost;
use crate::counts::Counts;

/// A Bloom filter that deletes: a [`BlockedFilter`] with an exact counter behind each bit.
///
/// It allocates as its counts grow. If memory runs out then, the program aborts, as it does with
/// std's collections.
///
/// ```
/// let mut cached = bloomlab_counting::CountingFilter::new(1_000_000, 0.01)?;
/// cached.insert("a");
/// assert!(cached.remove("a") && !cached.contains("a"));
/// # Ok::<(), bloomlab_counting::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct CountingFilter {
    /// A bit is set while its count is above zero. Lookups read nothing else.
    present: BlockedFilter,
    counts: Counts,
}

/// # Making a filter
impl CountingFilter {
    /// An empty filter that holds `capacity` distinct keys at a false-positive rate of `rate`.
    /// Past its capacity it still loses no key, but its rate rises; [`health`](Self::health) tells.
    ///
    /// # Errors
    /// If `rate` is not between 0 and 1, or is below `capacity` / 2⁶³, where digests collide; or
    /// if the memory cannot be had.
    pub fn new(capacity: u64, rate: f64) -> Result<Self, Error> {
        Self::builder().capacity(capacity).rate(rate).build()
    }

    /// Starts a filter with a seed, or sized by its memory, or asks for a size without allocating.
    pub fn builder() -> Builder<Blocked, Self> {
        kit::builder_over(cost::expected_bytes, |present| {
            Ok(Self { counts: Counts::new(present.bits())?, present })
        })
    }

    /// A copy without the counters, which gives the same answers in under a third of the memory.
    #[must_use]
    pub fn to_blocked(&self) -> BlockedFilter {
        self.present.clone()
    }
}

/// # Looking up
impl CountingFilter {
    /// False means that `key` is certainly absent. True means that it was inserted and not
    /// removed, or is a false positive.
    #[inline(always)]
    #[must_use]
    pub fn contains(&self, key: impl Key) -> bool {
        self.present.contains(key)
    }

    /// Writes to `present` what [`contains`](Self::contains) returns for each key. On a large
    /// filter this is several times as fast as single calls.
    ///
    /// # Panics
    /// If `keys` and `present` differ in length.
    #[inline]
    #[track_caller]
    pub fn contains_many(&self, keys: &[impl Key], present: &mut [bool]) {
        self.present.contains_many(keys, present);
    }

    /// Answers for keys from an iterator, in order and at batch speed. It draws up to 1,024 keys
    /// ahead of the answers taken.
    pub fn contains_iter(&self, keys: impl IntoIterator<Item: Key>) -> impl Iterator<Item = bool> {
        self.present.contains_iter(keys)
    }

    /// [`contains_many`](Self::contains_many) on rayon's threads.
    ///
    /// # Panics
    /// If `keys` and `present` differ in length.
    #[cfg(feature = "rayon")]
    #[track_caller]
    pub fn par_contains_many(&self, keys: &[impl Key + Sync], present: &mut [bool]) {
        self.present.par_contains_many(keys, present);
    }

    /// An upper bound on the times that `key` was inserted and not removed.
    ///
    /// ```
    /// # let mut cached = bloomlab_counting::CountingFilter::new(100, 0.01)?;
    /// cached.insert_many(&["a", "b", "a"]);
    /// assert_eq!(cached.count("a"), 2);
    /// # Ok::<(), bloomlab_counting::Error>(())
    /// ```
    #[must_use]
    pub fn count(&self, key: impl Key) -> u64 {
        let digest = key.digest();
        if !self.contains(digest) {
            return 0;
        }
        let (_, prober, _) = kit::parts(&self.present);
        let bits = prober.probes(digest, Blocked::locate).flat_map(|Probe { block, positions }| {
            let in_line =
                move |word| word as u64 * 64 + u64::from(Blocked::position(positions, word));
            (0..8).map(move |word| block as u64 * LINE_BITS + in_line(word))
        });
        bits.map(|bit| self.counts.repeats(bit).saturating_add(1)).min().unwrap_or(0)
    }
}

/// # Parameters and health
impl CountingFilter {
    /// How many distinct keys it was sized for.
    pub fn capacity(&self) -> u64 {
        self.present.capacity()
    }

    /// The false-positive rate that it was sized for, at capacity.
    pub fn rate(&self) -> f64 {
        self.present.rate()
    }

    /// Its seed.
    pub fn seed(&self) -> u64 {
        self.present.seed()
    }

    /// The bits in its bitmap, each with a counter behind it.
    pub fn bits(&self) -> u64 {
        self.present.bits()
    }

    /// The counters that a key adds to.
    pub fn hashes(&self) -> u32 {
        self.present.hashes()
    }

    /// The bytes of its bitmap and its counters.
    pub fn memory_bytes(&self) -> usize {
        self.present.memory_bytes() + self.counts.memory_bytes()
    }

    /// The instructions that it runs on.
    pub fn vector_path(&self) -> VectorPath {
        self.present.vector_path()
    }

    /// Runs on `path` from now on, in place of the CPU's best.
    pub fn set_vector_path(&mut self, path: VectorPath) {
        self.present.set_vector_path(path);
    }

    /// About how many distinct keys it holds. It reads the whole bitmap.
    #[doc(alias = "len")]
    #[must_use]
    pub fn estimated_len(&self) -> u64 {
        self.present.estimated_len()
    }

    /// Its fill, its present rate and whether it is over capacity. It reads the whole bitmap.
    #[must_use]
    pub fn health(&self) -> Health {
        self.present.health()
    }
}

bloomlab_core::forward_membership!([] CountingFilter);

impl fmt::Debug for CountingFilter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        kit::parts(&self.present).0.debug(Kind::Counting, f, "CountingFilter")
    }
}
