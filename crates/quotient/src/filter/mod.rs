//! The public type: it turns keys into fingerprints, and leaves the rest to its table.

mod files;
mod health;
mod lookup;
mod update;

use core::fmt;

use bloomlab_core::kit::{MixedSeed, Spec};
use bloomlab_core::{Key, Kind, VectorPath};

use crate::batch::Batch;
use crate::shape::Fingerprint;
use crate::table::Table;

/// With fewer keys than this, single calls are quicker than setting up a batch.
const SHORT_BATCH: usize = 16;

/// A filter that deletes, counts, resizes and merges, in about the memory of a Bloom filter.
///
/// It keeps a short hash of each key, its *fingerprint*, and holds those exactly. So a false
/// positive is a key that shares a fingerprint with another, and nothing else is approximate.
///
/// ```
/// let mut cached = bloomlab_quotient::QuotientFilter::new(1_000_000, 0.01)?;
/// cached.insert("a");
/// assert!(cached.remove("a") && !cached.contains("a"));
/// # Ok::<(), bloomlab_quotient::Error>(())
/// ```
///
/// Filters with the same parameters and the same keys are equal, whatever their sizes and history.
///
/// It allocates as it fills. If memory runs out then, the program aborts, as it does with std's
/// collections. And as in a hash table, keys that are chosen to collide make it slow: if others
/// choose your keys, give it a secret [`seed`](crate::Builder::seed).
#[derive(Clone)]
pub struct QuotientFilter {
    spec: Spec,
    seed: MixedSeed,
    table: Table,
}

impl QuotientFilter {
    pub(crate) fn from_parts(spec: Spec, table: Table) -> Self {
        Self { spec, seed: MixedSeed::new(spec.seed), table }
    }

    #[inline(always)]
    fn fingerprint(&self, key: impl Key) -> Fingerprint {
        self.seed.start(key.digest()).draw(self.table.shape().range)
    }

    #[inline(always)]
    fn hash_into<'a>(&self, batch: &'a mut Batch, keys: &[impl Key]) -> &'a Batch {
        batch.fill(keys, |key| self.fingerprint(key))
    }
}

/// # Parameters
impl QuotientFilter {
    /// How many distinct keys it holds within its rate. Resizing does not change this.
    pub fn capacity(&self) -> u64 {
        self.spec.capacity
    }

    /// The false-positive rate that it was sized for, at capacity.
    pub fn rate(&self) -> f64 {
        self.spec.rate
    }

    /// Its seed.
    pub fn seed(&self) -> u64 {
        self.spec.seed
    }

    /// The bits in its bins when it is sized for its capacity. Resizing does not change this.
    pub fn bits(&self) -> u64 {
        self.spec.geometry.bits
    }

    /// The bits of a key's hash that a slot stores, when it is sized for its capacity. Like a
    /// Bloom filter's number of hashes, this is about log₂(1 / rate).
    #[doc(alias = "remainder_bits")]
    pub fn hashes(&self) -> u32 {
        self.spec.geometry.hashes
    }

    /// All the memory that it holds now.
    pub fn memory_bytes(&self) -> usize {
        self.table.memory_bytes()
    }

    /// The instructions that it runs on.
    pub fn vector_path(&self) -> VectorPath {
        self.table.path
    }

    /// Runs on `path` from now on, in place of the CPU's best.
    pub fn set_vector_path(&mut self, path: VectorPath) {
        self.table.path = path;
    }
}

/// Filters are equal when their parameters and their keys' counts are. Their sizes may differ.
impl PartialEq for QuotientFilter {
    fn eq(&self, other: &Self) -> bool {
        self.spec == other.spec && self.table == other.table
    }
}

impl Eq for QuotientFilter {}

impl fmt::Debug for QuotientFilter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spec.debug(Kind::Quotient, f, "QuotientFilter")
    }
}
