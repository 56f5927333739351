//! Sizing a filter whose kind is known only at run time.

use bloomlab_blocked::BlockedFilter;
use bloomlab_classic::ClassicFilter;
use bloomlab_core::{Error, Kind, Plan};
use bloomlab_counting::CountingFilter;
use bloomlab_quotient::QuotientFilter;

use super::AnyFilter;

/// Sizes an [`AnyFilter`] of fixed capacity from any two of capacity, rate and memory.
///
/// ```
/// use bloomlab::{AnyFilter, Kind};
///
/// let holds = |kind| AnyFilter::builder(kind).memory_bytes(1 << 20).rate(0.01).plan();
/// assert!(holds(Kind::Classic)?.capacity > 3 * holds(Kind::Counting)?.capacity);
/// # Ok::<(), bloomlab::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct AnyBuilder {
    kind: Kind,
    capacity: Option<u64>,
    rate: Option<f64>,
    memory_bytes: Option<u64>,
    seed: u64,
}

/// Runs an expression on the builder of the kind's own type, with `$wrap` to make its filter an
/// `AnyFilter`.
macro_rules! with_builder {
    ($any:expr, $builder:ident, $wrap:pat => $body:expr) => {
        with_builder!(@ $any, $builder, $wrap, $body,
            Blocked BlockedFilter, Classic ClassicFilter, Counting CountingFilter,
            Quotient QuotientFilter)
    };
    (@ $any:expr, $builder:ident, $wrap:pat, $body:expr, $($kind:ident $type:ident),+) => {
        match $any.kind {
            $(Kind::$kind => {
                let (mut $builder, $wrap) = ($type::builder().seed($any.seed), AnyFilter::$kind);
                if let Some(keys) = $any.capacity {
                    $builder = $builder.capacity(keys);
                }
                if let Some(rate) = $any.rate {
                    $builder = $builder.rate(rate);
                }
                if let Some(bytes) = $any.memory_bytes {
                    $builder = $builder.memory_bytes(bytes);
                }
                $body
            })+
            kind => Err(Error::Unsupported { kind, action: "be sized by a builder" }),
        }
    };
}

impl AnyFilter {
    /// Starts a filter with a seed, or sized by its memory, or asks for a size without allocating.
    pub fn builder(kind: Kind) -> AnyBuilder {
        AnyBuilder { kind, capacity: None, rate: None, memory_bytes: None, seed: 0 }
    }
}

impl AnyBuilder {
    /// How many distinct keys the filter is to hold.
    pub fn capacity(self, keys: u64) -> Self {
        Self { capacity: Some(keys), ..self }
    }

    /// The false-positive rate at capacity, above 0 and below 1.
    pub fn rate(self, rate: f64) -> Self {
        Self { rate: Some(rate), ..self }
    }

    /// The most bytes that the filter may hold while its keys are distinct.
    pub fn memory_bytes(self, bytes: u64) -> Self {
        Self { memory_bytes: Some(bytes), ..self }
    }

    /// Changes which keys are false positives. Only filters of one seed merge; the default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Works out the filter without allocating it.
    ///
    /// # Errors
    /// If a value is out of range, if not exactly two of capacity, rate and memory are given, or
    /// if the kind is a growing or expiring one.
    pub fn plan(&self) -> Result<Plan, Error> {
        with_builder!(self, builder, _ => builder.plan())
    }

    /// Makes the filter, empty.
    ///
    /// # Errors
    /// As [`plan`](Self::plan), or if the memory cannot be had.
    pub fn build(&self) -> Result<AnyFilter, Error> {
        with_builder!(self, builder, wrap => builder.build().map(wrap))
    }
}
