//! The filter that every variant is an instance of.

mod files;
mod health;
mod insert;
mod lookup;
mod remove;
mod sets;
mod view;

use core::fmt;

#[cfg(all(feature = "std", target_has_atomic = "64"))]
pub(crate) use health::Census;
pub use health::Health;
#[cfg(feature = "std")]
pub use view::Mapped;

use crate::variant::{Bits, Geometry, Prober, Store, Variant};
use crate::{Bitmap, Builder, Error, Kind, VectorPath};

/// A Bloom filter of variant `V`, whose bits are held in `S`.
///
/// Programs name it through a variant's alias, such as `BlockedFilter`.
pub struct Filter<V: Variant, S = <V as Variant>::Store> {
    pub(crate) spec: Spec,
    pub(crate) prober: Prober<V::Layout>,
    pub(crate) store: S,
}

/// A filter's parameters: all that a file's header records.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spec {
    pub(crate) geometry: Geometry,
    pub(crate) seed: u64,
    pub(crate) capacity: u64,
    pub(crate) rate: f64,
}

// The rate is never NaN.
impl Eq for Spec {}

impl Spec {
    pub(crate) fn debug(&self, kind: Kind, f: &mut fmt::Formatter<'_>, name: &str) -> fmt::Result {
        f.debug_struct(name)
            .field("kind", &kind)
            .field("capacity", &self.capacity)
            .field("rate", &self.rate)
            .field("bits", &self.geometry.bits)
            .field("hashes", &self.geometry.hashes)
            .field("seed", &self.seed)
            .finish()
    }
}

/// # Making a filter
impl<V: Variant> Filter<V> {
    /// An empty filter that holds `capacity` distinct keys at a false-positive rate of `rate`.
    ///
    /// The rate is an average over filters, and small ones vary: at 1e-6, about one blocked
    /// filter of 100 keys in a hundred delivers twice it. Past its capacity a filter still loses
    /// no key, but its rate rises; [`health`](Self::health) tells.
    ///
    /// ```
    /// # use bloomlab_blocked::BlockedFilter;
    /// let seen = BlockedFilter::new(1_000_000, 0.01)?;
    /// assert!(seen.memory_bytes() < 1_300_000);
    /// # Ok::<(), bloomlab_blocked::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `rate` is not between 0 and 1, or is below `capacity` / 2⁶³, where digests collide; or
    /// if the memory cannot be had.
    pub fn new(capacity: u64, rate: f64) -> Result<Self, Error> {
        Self::builder().capacity(capacity).rate(rate).build()
    }

    /// Starts a filter with a seed, or sized by its memory, or asks for a size without allocating.
    pub fn builder() -> Builder<V> {
        Builder::default()
    }

    /// Forgets all keys.
    pub fn clear(&mut self) {
        self.store.clear();
    }
}

/// # Parameters
impl<V: Variant, S: Bits> Filter<V, S> {
    pub(crate) fn from_parts(spec: Spec, store: S) -> Self {
        Self { spec, prober: Prober::new(spec.geometry, spec.seed), store }
    }

    /// How many distinct keys it was sized for.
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

    /// The bits in its bitmap.
    pub fn bits(&self) -> u64 {
        self.spec.geometry.bits
    }

    /// The bits that a key sets.
    pub fn hashes(&self) -> u32 {
        self.spec.geometry.hashes
    }

    /// All the memory that it holds, on the heap or mapped.
    pub fn memory_bytes(&self) -> usize {
        self.store.memory_bytes()
    }

    /// The instructions that it runs on.
    pub fn vector_path(&self) -> VectorPath {
        self.prober.path
    }

    /// Runs on `path` from now on, in place of the CPU's best.
    pub fn set_vector_path(&mut self, path: VectorPath) {
        self.prober.path = path;
    }
}

impl<V: Variant> Filter<V, Bitmap> {
    /// Its bits.
    pub fn bitmap(&self) -> &Bitmap {
        &self.store
    }
}

impl<V: Variant, S: Clone> Clone for Filter<V, S> {
    fn clone(&self) -> Self {
        Self { store: self.store.clone(), ..*self }
    }
}

/// Filters are equal when their parameters and their bits, or counts, are.
impl<V: Variant, S: PartialEq> PartialEq for Filter<V, S> {
    fn eq(&self, other: &Self) -> bool {
        self.spec == other.spec && self.store == other.store
    }
}

impl<V: Variant, S: Eq> Eq for Filter<V, S> {}

impl<V: Variant, S> fmt::Debug for Filter<V, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spec.debug(V::KIND, f, "Filter")
    }
}
