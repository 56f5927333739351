//! From what the user knows to a filter's shape.

use bloomlab_core::kit::{self, Geometry, Size, Spec, greatest, out_of_range, too_little};
use bloomlab_core::{Error, Plan};

use crate::QuotientFilter;
use crate::shape::{PLANNED_LOAD, Shape};
use crate::sizing;
use crate::table::Table;

/// Sizes a [`QuotientFilter`] from any two of capacity, rate and memory.
///
/// ```
/// use bloomlab_quotient::QuotientFilter;
///
/// let filter = QuotientFilter::builder().capacity(10_000).bits_per_key(16.0).seed(7).build()?;
/// assert!(filter.rate() < 0.001);
///
/// // How many keys fit in a gibibyte at one in a million? This allocates nothing.
/// let plan = QuotientFilter::builder().memory_bytes(1 << 30).rate(1e-6).plan()?;
/// assert!(plan.capacity > 320_000_000);
/// # Ok::<(), bloomlab_quotient::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Builder {
    capacity: Option<u64>,
    initial_capacity: Option<u64>,
    rate: Option<f64>,
    size: Option<Size>,
    seed: u64,
}

impl Builder {
    /// How many distinct keys the filter is to hold within its rate.
    pub fn capacity(self, keys: u64) -> Self {
        Self { capacity: Some(keys), ..self }
    }

    /// Starts with room for only this many keys, and doubles as more come. It changes no answer:
    /// the rate is still that of the whole capacity, which is also the default and the most.
    ///
    /// ```
    /// # use bloomlab_quotient::QuotientFilter;
    /// let builder = QuotientFilter::builder().capacity(10_000_000_000).rate(1e-6);
    /// assert!(builder.initial_capacity(1000).build()?.memory_bytes() < 64_000);
    /// # Ok::<(), bloomlab_quotient::Error>(())
    /// ```
    pub fn initial_capacity(self, keys: u64) -> Self {
        Self { initial_capacity: Some(keys), ..self }
    }

    /// The false-positive rate at capacity, above 0 and below 1.
    pub fn rate(self, rate: f64) -> Self {
        Self { rate: Some(rate), ..self }
    }

    /// The bytes that the filter may hold when filled to its capacity with distinct keys. It takes
    /// more for repeats, for keys past its capacity, and for a moment when it doubles.
    pub fn memory_bytes(self, bytes: u64) -> Self {
        Self { size: Some(Size::Memory(bytes)), ..self }
    }

    /// The memory as bits for each key of the capacity, rounded up to whole cache lines. The
    /// least that works is about 4.5.
    pub fn bits_per_key(self, bits: f64) -> Self {
        Self { size: Some(Size::BitsPerKey(bits)), ..self }
    }

    /// The exact [`bits`](QuotientFilter::bits) and [`hashes`](QuotientFilter::hashes), in place
    /// of memory. A bin of 64 slots takes 64 × (`hashes` + 2) bits, and `bits` is a multiple of that.
    ///
    /// The capacity is at most 54 keys a bin, and is that if neither capacity nor rate is given.
    pub fn exact(self, bits: u64, hashes: u32) -> Self {
        Self { size: Some(Size::Exact(Geometry { bits, hashes })), ..self }
    }

    /// Changes which keys are false positives. Only filters of one seed merge; the default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Works out the filter, as it will be at its capacity, without allocating it.
    ///
    /// # Errors
    /// If a value is out of range, or not exactly two of capacity, rate and memory are given.
    pub fn plan(&self) -> Result<Plan, Error> {
        let (spec, shape) = self.resolve()?;
        Ok(kit::plan(&spec, sizing::memory_bytes(shape, spec.capacity)))
    }

    /// Makes the filter, empty.
    ///
    /// # Errors
    /// As [`plan`](Self::plan), or if the memory cannot be had.
    pub fn build(&self) -> Result<QuotientFilter, Error> {
        let (spec, full_size) = self.resolve()?;
        let keys = self.initial_capacity.unwrap_or(u64::MAX);
        let shape = full_size.shrunk_for(keys, full_size);
        // The error names the size of the whole filter, not of the part that failed.
        let table = Table::new(shape, full_size).map_err(|_| Error::Allocation {
            bytes: sizing::memory_bytes(shape, keys.min(spec.capacity)).into(),
        })?;
        Ok(QuotientFilter::from_parts(spec, table))
    }

    /// The filter's parameters, and its shape at capacity.
    fn resolve(&self) -> Result<(Spec, Shape), Error> {
        self.rate.map(kit::check_rate).transpose()?;
        let (shape, capacity) = match (self.capacity, self.rate, self.size) {
            (Some(keys), Some(rate), None) => (sizing::for_rate(keys.max(1), rate)?, keys),
            (Some(keys), None, Some(Size::Memory(bytes))) => (within(keys, bytes)?, keys),
            (Some(keys), None, Some(Size::BitsPerKey(bits))) => {
                (at_bits_per_key(keys, bits)?, keys)
            }
            (None, Some(rate), Some(Size::Memory(bytes))) => most_keys(rate, bytes)?,
            (keys @ None, rate, Some(Size::Exact(geometry)))
            | (keys, rate @ None, Some(Size::Exact(geometry))) => exactly(geometry, keys, rate)?,
            _ => return Err(Error::Sizing),
        };
        let rate = self.rate.unwrap_or_else(|| sizing::rate(shape.range, capacity.max(1)));
        Ok((Spec { geometry: shape.geometry()?, capacity, rate, seed: self.seed }, shape))
    }
}

/// The bytes of the smallest filter that holds `keys` keys.
fn least_bytes(keys: u64) -> Result<u64, Error> {
    Ok(sizing::memory_bytes(sizing::smallest(keys)?, keys))
}

/// The shape with the lowest rate for `keys` keys in `bytes` bytes.
fn within(keys: u64, bytes: u64) -> Result<Shape, Error> {
    let least = least_bytes(keys)?;
    sizing::for_memory(keys, bytes).ok_or_else(|| too_little(bytes, least))
}

/// As [`within`], for `bits` bits a key. A few keys get a whole bin, however few bits that is.
fn at_bits_per_key(keys: u64, bits: f64) -> Result<Shape, Error> {
    let bytes = kit::budget(keys, bits)?.max(least_bytes(1)?);
    let least = least_bytes(keys)? as f64 * 8.0 / keys.max(1) as f64;
    sizing::for_memory(keys, bytes).ok_or_else(|| {
        let least = libm::ceil(least * 10.0) / 10.0;
        out_of_range("bits per key", bits, format_args!("at least {least} for that capacity"))
    })
}

/// The most keys that `bytes` bytes hold at `rate`, and their shape.
fn most_keys(rate: f64, bytes: u64) -> Result<(Shape, u64), Error> {
    let needed = |keys| sizing::for_rate(keys, rate).map(|shape| sizing::memory_bytes(shape, keys));
    let least = needed(1)?;
    let keys = greatest(u64::MAX, |keys| needed(keys).is_ok_and(|needed| needed <= bytes))
        .ok_or_else(|| too_little(bytes, least))?;
    Ok((sizing::for_rate(keys, rate)?, keys))
}

/// The shape of `geometry`, and its capacity: `keys`, or the most that it holds at `rate`.
fn exactly(
    geometry: Geometry,
    keys: Option<u64>,
    rate: Option<f64>,
) -> Result<(Shape, u64), Error> {
    let shape = Shape::of_geometry(geometry)?;
    let most = shape.at_load(PLANNED_LOAD);
    let capacity = match (keys, rate) {
        (Some(keys), _) if keys > most => {
            return Err(out_of_range(
                "capacity",
                keys,
                format_args!("at most {most} in those bits"),
            ));
        }
        (_, Some(rate)) => greatest(most, |keys| sizing::rate(shape.range, keys) <= rate)
            .ok_or_else(|| {
                out_of_range("bits", geometry.bits, "enough for one key at that rate")
            })?,
        _ => keys.unwrap_or(most),
    };
    Ok((shape, capacity))
}

/// # Making a filter
impl QuotientFilter {
    /// An empty filter that holds `capacity` distinct keys at a false-positive rate of `rate`.
    /// Past its capacity it still takes every key, and grows, but its rate rises in step with the
    /// keys; [`health`](Self::health) tells.
    ///
    /// ```
    /// let cached = bloomlab_quotient::QuotientFilter::new(1_000_000, 0.01)?;
    /// assert!(cached.memory_bytes() < 1_600_000);
    /// # Ok::<(), bloomlab_quotient::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `rate` is not between 0 and 1, or is below about `capacity` / 2⁶², where 64-bit hashes
    /// collide; or if the memory cannot be had.
    pub fn new(capacity: u64, rate: f64) -> Result<Self, Error> {
        Self::builder().capacity(capacity).rate(rate).build()
    }

    /// Starts a filter that begins small, or has a seed, or is sized by its memory; or asks for a
    /// size without allocating.
    pub fn builder() -> Builder {
        Builder::default()
    }
}
