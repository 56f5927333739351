//! From what the user knows to a filter's size.

use core::f64::consts::LN_2;
use core::fmt;

use crate::error::out_of_range;
use crate::layout::Layout;
use crate::lines::{LINE_BITS, Line};
use crate::sizing::{self};
use crate::spec::{Geometry, Spec};
use crate::{Bitmap, Error, Filter};

/// Sizes a filter from any two of capacity, rate and memory.
///
/// ```
/// # use bloomlab_blocked::BlockedFilter as Filter;
/// // `Filter` is any of `ClassicFilter`, `BlockedFilter` and `CountingFilter`.
/// let filter = Filter::builder().capacity(10_000).bits_per_key(12.0).seed(7).build()?;
/// assert!(filter.memory_bytes() <= 15_040);
///
/// // How many keys fit in a gibibyte at one in a million? This allocates nothing.
/// let plan = Filter::builder().memory_bytes(1 << 30).rate(1e-6).plan()?;
/// println!("{} keys", plan.capacity);
/// # assert!(plan.capacity > 280_000_000);
/// # Ok::<(), bloomlab_blocked::Error>(())
/// ```
#[must_use]
pub struct Builder<L: Layout, F = Filter<L>> {
    capacity: Option<u64>,
    rate: Option<f64>,
    size: Option<Size>,
    seed: u64,
    bytes_at: BytesAt,
    finish: fn(Filter<L>) -> Result<F, Error>,
}

/// The bytes that a filter of this geometry takes once it holds this many distinct keys.
type BytesAt = fn(Geometry, u64) -> u64;

/// The size that a builder was given.
#[derive(Clone, Copy, Debug)]
pub enum Size {
    /// The most bytes.
    Memory(u64),
    /// The most bits for each key of the capacity.
    BitsPerKey(f64),
    /// This geometry and no other.
    Exact(Geometry),
}

/// The filter that a [`Builder`] would build.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// How many distinct keys it is sized for.
    pub capacity: u64,
    /// Its expected false-positive rate at capacity.
    pub rate: f64,
    /// The bytes that it holds at capacity.
    pub memory_bytes: u64,
    /// The bits in its bitmap, or in a quotient filter's bins.
    pub bits: u64,
    /// The bits that a key sets, or the width of a quotient filter's remainders.
    pub hashes: u32,
}

/// A builder for a filter that `finish` makes from an empty bitmap filter.
pub fn builder_over<L: Layout, F>(
    bytes_at: BytesAt,
    finish: fn(Filter<L>) -> Result<F, Error>,
) -> Builder<L, F> {
    Builder { capacity: None, rate: None, size: None, seed: 0, bytes_at, finish }
}

/// Makes a [`Plan`], which programs can read but not build.
pub fn plan(spec: &Spec, memory_bytes: u64) -> Plan {
    let Spec { geometry: Geometry { bits, hashes }, capacity, rate, .. } = *spec;
    Plan { capacity, rate, memory_bytes, bits, hashes }
}

impl<L: Layout, F> Builder<L, F> {
    /// How many distinct keys the filter is to hold.
    pub fn capacity(self, keys: u64) -> Self {
        Self { capacity: Some(keys), ..self }
    }

    /// The false-positive rate at capacity, above 0 and below 1.
    pub fn rate(self, rate: f64) -> Self {
        Self { rate: Some(rate), ..self }
    }

    /// The most bytes that the filter may hold while its keys are distinct. One that counts
    /// repeats takes more for those.
    pub fn memory_bytes(self, bytes: u64) -> Self {
        Self { size: Some(Size::Memory(bytes)), ..self }
    }

    /// The memory as bits for each key of the capacity, rounded up to whole cache lines.
    pub fn bits_per_key(self, bits: f64) -> Self {
        Self { size: Some(Size::BitsPerKey(bits)), ..self }
    }

    /// The exact size of the bitmap and the number of bits that a key sets, in place of memory.
    /// With the blocked layout, they are multiples of 512 and of 8.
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
        let spec = self.spec()?;
        Ok(plan(&spec, (self.bytes_at)(spec.geometry, spec.capacity)))
    }

    /// Makes the filter, empty.
    ///
    /// # Errors
    /// As [`plan`](Self::plan), or if the memory cannot be had.
    pub fn build(&self) -> Result<F, Error> {
        let spec = self.spec()?;
        Bitmap::new(spec.geometry.bits)
            .and_then(|bitmap| (self.finish)(Filter::from_parts(spec, bitmap)))
            // The error names the size of the whole filter, not of the part that failed.
            .map_err(|_| Error::Allocation {
                bytes: (self.bytes_at)(spec.geometry, spec.capacity).into(),
            })
    }

    fn spec(&self) -> Result<Spec, Error> {
        self.rate.map(sizing::check_rate).transpose()?;
        if let Some(Size::Exact(geometry)) = self.size {
            geometry.check::<L>()?;
        }
        let (geometry, capacity) = match (self.capacity, self.rate, self.size) {
            (Some(keys), Some(rate), None) => (sizing::for_rate::<L>(keys.max(1), rate)?, keys),
            (Some(keys), None, Some(Size::Memory(bytes))) => (self.within(keys, bytes)?, keys),
            (Some(keys), None, Some(Size::BitsPerKey(bits))) => {
                (self.within(keys, self.budget(keys, bits)?)?, keys)
            }
            (None, Some(rate), Some(Size::Memory(bytes))) => self.most_keys(rate, bytes)?,
            (None, Some(rate), Some(Size::Exact(geometry))) => {
                let holds = |keys| sizing::rate::<L>(geometry, keys) <= rate;
                let enough = "enough for one key at that rate";
                let keys = sizing::greatest(u64::MAX, holds);
                (geometry, keys.ok_or_else(|| out_of_range("bits", geometry.bits, enough))?)
            }
            (keys, None, Some(Size::Exact(geometry))) => {
                let half_full = geometry.bits as f64 * LN_2 / f64::from(geometry.hashes);
                (geometry, keys.unwrap_or(half_full as u64))
            }
            _ => return Err(Error::Sizing),
        };
        let rate = self.rate.unwrap_or_else(|| sizing::rate::<L>(geometry, capacity.max(1)));
        Ok(Spec { geometry, capacity, rate, seed: self.seed })
    }

    /// The bytes of the smallest filter.
    fn smallest(&self, keys: u64) -> u64 {
        (self.bytes_at)(Geometry { bits: L::UNIT_BITS, hashes: L::WORDS }, keys)
    }

    fn budget(&self, keys: u64, bits_per_key: f64) -> Result<u64, Error> {
        Ok(sizing::budget(keys, bits_per_key)?.max(self.smallest(keys)))
    }

    /// The geometry with the lowest rate for `keys` keys in `bytes` bytes.
    fn within(&self, keys: u64, bytes: u64) -> Result<Geometry, Error> {
        sizing::for_budget::<L>(keys.max(1), |it| (self.bytes_at)(it, keys) <= bytes)
            .ok_or_else(|| too_little(bytes, self.smallest(keys)))
    }

    /// The most keys that `bytes` bytes hold at `rate`.
    fn most_keys(&self, rate: f64, bytes: u64) -> Result<(Geometry, u64), Error> {
        let geometry = |keys| sizing::for_rate::<L>(keys, rate);
        let fits = |keys| geometry(keys).is_ok_and(|it| (self.bytes_at)(it, keys) <= bytes);
        match sizing::greatest(u64::MAX, fits) {
            Some(keys) => Ok((geometry(keys)?, keys)),
            None => Err(too_little(bytes, (self.bytes_at)(geometry(1)?, 1))),
        }
    }
}

/// The error for a budget of `bytes`, where the smallest filter takes `least`.
pub fn too_little(bytes: u64, least: u64) -> Error {
    out_of_range("memory", bytes, format_args!("at least {least} bytes"))
}

impl<L: Layout, F> Clone for Builder<L, F> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<L: Layout, F> fmt::Debug for Builder<L, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder")
            .field("capacity", &self.capacity)
            .field("rate", &self.rate)
            .field("size", &self.size)
            .field("seed", &self.seed)
            .finish()
    }
}

/// # Making a filter
///
/// The classic and blocked filters have the same methods. In the examples, `Filter` stands for
/// `ClassicFilter` or `BlockedFilter`, and `filter` for one of those.
impl<L: Layout> Filter<L, Bitmap> {
    /// An empty filter that holds `capacity` distinct keys at a false-positive rate of `rate`.
    ///
    /// The rate is an average over filters, and small ones vary: at 1e-6, about one filter of 100
    /// keys in a hundred delivers twice it. Past its capacity a filter still loses no key, but its
    /// rate rises; [`health`](Self::health) tells.
    ///
    /// ```
    /// # use bloomlab_blocked::BlockedFilter as Filter;
    /// let filter = Filter::new(1_000_000, 0.01)?;
    /// assert!(filter.memory_bytes() < 1_300_000);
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
    pub fn builder() -> Builder<L> {
        builder_over(|geometry, _| geometry.bits.div_ceil(LINE_BITS) * size_of::<Line>() as u64, Ok)
    }
}
