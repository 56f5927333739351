//! From what the user knows to a filter's size.

use core::f64::consts::LN_2;
use core::fmt;
use core::marker::PhantomData;

use crate::filter::Spec;
use crate::sizing::{self, MAX_BITS};
use crate::variant::{Geometry, Layout, Store, Variant};
use crate::{Error, Filter};

/// Sizes a filter from any two of capacity, rate and memory.
///
/// ```
/// use bloomlab_blocked::BlockedFilter;
///
/// let filter = BlockedFilter::builder().capacity(10_000).bits_per_key(12.0).seed(7).build()?;
/// assert!(filter.rate() < 0.005);
///
/// // How many keys fit in a gibibyte at one in a million? This allocates nothing.
/// let plan = BlockedFilter::builder().memory_bytes(1 << 30).rate(1e-6).plan()?;
/// assert!(plan.capacity > 280_000_000);
/// # Ok::<(), bloomlab_blocked::Error>(())
/// ```
#[must_use]
pub struct Builder<V> {
    capacity: Option<u64>,
    rate: Option<f64>,
    size: Option<Size>,
    seed: u64,
    variant: PhantomData<fn() -> V>,
}

#[derive(Clone, Copy, Debug)]
enum Size {
    Memory(u64),
    BitsPerKey(f64),
    Exact(Geometry),
}

/// The filter that a [`Builder`] would build.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// How many distinct keys it is sized for.
    pub capacity: u64,
    /// Its false-positive rate at capacity, at most.
    pub rate: f64,
    /// The bytes that it holds at capacity.
    pub memory_bytes: u64,
    /// The bits in its bitmap.
    pub bits: u64,
    /// The bits that a key sets.
    pub hashes: u32,
}

impl<V: Variant> Builder<V> {
    /// How many distinct keys the filter is to hold.
    pub fn capacity(self, keys: u64) -> Self {
        Self { capacity: Some(keys), ..self }
    }

    /// The false-positive rate at capacity, above 0 and below 1.
    pub fn rate(self, rate: f64) -> Self {
        Self { rate: Some(rate), ..self }
    }

    /// The most bytes that the filter may hold. A counting filter keeps to it while its keys are
    /// distinct, and takes more to count repeats.
    pub fn memory_bytes(self, bytes: u64) -> Self {
        Self { size: Some(Size::Memory(bytes)), ..self }
    }

    /// The memory as bits for each key of the capacity, rounded up to whole cache lines.
    pub fn bits_per_key(self, bits: f64) -> Self {
        Self { size: Some(Size::BitsPerKey(bits)), ..self }
    }

    /// The exact size of the bitmap and the number of bits that a key sets, in place of memory.
    /// Blocked and counting filters take multiples of 512 and of 8.
    ///
    /// Given neither capacity nor rate, the capacity is that which sets half the bits.
    pub fn exact(self, bits: u64, hashes: u32) -> Self {
        Self { size: Some(Size::Exact(Geometry { bits, hashes })), ..self }
    }

    /// Changes which keys are false positives. Only filters of one seed merge; the default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Works out the filter without allocating it.
    ///
    /// # Errors
    /// If a value is out of range, or not exactly two of capacity, rate and memory are given.
    pub fn plan(&self) -> Result<Plan, Error> {
        let Spec { geometry, capacity, rate, .. } = self.spec()?;
        let memory_bytes = V::memory_bytes(geometry, capacity);
        Ok(Plan { capacity, rate, memory_bytes, bits: geometry.bits, hashes: geometry.hashes })
    }

    /// Makes the filter, empty.
    ///
    /// # Errors
    /// As [`plan`](Self::plan), or if the memory cannot be had.
    pub fn build(&self) -> Result<Filter<V>, Error> {
        let spec = self.spec()?;
        let store = V::Store::new(spec.geometry.bits).map_err(|_| Error::Allocation {
            bytes: V::memory_bytes(spec.geometry, spec.capacity).into(),
        })?;
        Ok(Filter::from_parts(spec, store))
    }

    fn spec(&self) -> Result<Spec, Error> {
        self.rate.map(sizing::check_rate).transpose()?;
        if let Some(Size::Exact(geometry)) = self.size {
            geometry.check::<V::Layout>()?;
        }
        let (geometry, capacity) = match (self.capacity, self.rate, self.size) {
            (Some(keys), Some(rate), None) => {
                (sizing::for_rate::<V::Layout>(keys.max(1), rate)?, keys)
            }
            (Some(keys), None, Some(Size::Memory(bytes))) => (Self::within(keys, bytes)?, keys),
            (Some(keys), None, Some(Size::BitsPerKey(bits))) => {
                (Self::within(keys, Self::budget(keys, bits)?)?, keys)
            }
            (None, Some(rate), Some(Size::Memory(bytes))) => Self::most_keys(rate, bytes)?,
            (None, Some(rate), Some(Size::Exact(geometry))) => {
                let holds = |keys| sizing::rate::<V::Layout>(geometry, keys) <= rate;
                let enough = "enough for one key at that rate";
                let keys = sizing::greatest(u64::MAX, holds);
                (geometry, keys.ok_or_else(|| Error::parameter("bits", geometry.bits, enough))?)
            }
            (keys, None, Some(Size::Exact(geometry))) => {
                let half_full = geometry.bits as f64 * LN_2 / f64::from(geometry.hashes);
                (geometry, keys.unwrap_or(half_full as u64))
            }
            _ => return Err(Error::Sizing),
        };
        let rate =
            self.rate.unwrap_or_else(|| sizing::rate::<V::Layout>(geometry, capacity.max(1)));
        Ok(Spec { geometry, capacity, rate, seed: self.seed })
    }

    /// The bytes of the smallest filter.
    fn smallest(keys: u64) -> u64 {
        V::memory_bytes(Geometry { bits: V::Layout::GRAIN, hashes: V::Layout::WORDS }, keys)
    }

    fn budget(keys: u64, bits_per_key: f64) -> Result<u64, Error> {
        if !(bits_per_key > 0.0 && bits_per_key.is_finite()) {
            return Err(Error::parameter("bits per key", bits_per_key, "above 0 and finite"));
        }
        let bytes = libm::ceil(keys.max(1) as f64 * bits_per_key / 8.0);
        if bytes > (MAX_BITS / 8) as f64 {
            return Err(Error::Allocation { bytes: bytes as u128 });
        }
        Ok((bytes as u64).next_multiple_of(64).max(Self::smallest(keys)))
    }

    /// The geometry with the lowest rate for `keys` keys in `bytes` bytes.
    fn within(keys: u64, bytes: u64) -> Result<Geometry, Error> {
        sizing::for_budget::<V::Layout>(keys.max(1), |it| V::memory_bytes(it, keys) <= bytes)
            .ok_or_else(|| too_little(bytes, Self::smallest(keys)))
    }

    /// The most keys that `bytes` bytes hold at `rate`.
    fn most_keys(rate: f64, bytes: u64) -> Result<(Geometry, u64), Error> {
        let geometry = |keys| sizing::for_rate::<V::Layout>(keys, rate);
        let fits = |keys| geometry(keys).is_ok_and(|it| V::memory_bytes(it, keys) <= bytes);
        match sizing::greatest(u64::MAX, fits) {
            Some(keys) => Ok((geometry(keys)?, keys)),
            None => Err(too_little(bytes, V::memory_bytes(geometry(1)?, 1))),
        }
    }
}

fn too_little(bytes: u64, least: u64) -> Error {
    Error::parameter("memory", bytes, format_args!("at least {least} bytes"))
}

impl<V: Variant> Default for Builder<V> {
    fn default() -> Self {
        Self { capacity: None, rate: None, size: None, seed: 0, variant: PhantomData }
    }
}

impl<V> Clone for Builder<V> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<V> fmt::Debug for Builder<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder")
            .field("capacity", &self.capacity)
            .field("rate", &self.rate)
            .field("size", &self.size)
            .field("seed", &self.seed)
            .finish()
    }
}
