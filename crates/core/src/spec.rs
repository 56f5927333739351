//! A filter's parameters.

use core::fmt;

use crate::error::mismatch;
use crate::{Error, Kind};

/// The most bits that one key may set. No rate that 64-bit digests allow needs as many.
pub const MAX_HASHES: u32 = 128;

/// The size of a bitmap, and how many of its bits a key sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Geometry {
    /// Bits in the bitmap.
    pub bits: u64,
    /// Bits that a key sets.
    pub hashes: u32,
}

/// All that a file's header records about a filter, but for its kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spec {
    /// Its size.
    pub geometry: Geometry,
    /// Its seed.
    pub seed: u64,
    /// How many distinct keys it was sized for.
    pub capacity: u64,
    /// The false-positive rate that it was sized for.
    pub rate: f64,
}

// The rate is never NaN.
impl Eq for Spec {}

impl Spec {
    /// Fails unless both filters put every key in the same place, and so can be combined.
    pub fn check_matches(&self, other: &Self) -> Result<(), Error> {
        mismatch([
            ("seed", self.seed, other.seed),
            ("bits", self.geometry.bits, other.geometry.bits),
            ("hashes", self.geometry.hashes.into(), other.geometry.hashes.into()),
        ])
    }

    /// The `Debug` output of a filter whose type is called `name`.
    pub fn debug(&self, kind: Kind, f: &mut fmt::Formatter<'_>, name: &str) -> fmt::Result {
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
