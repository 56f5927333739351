//! The filters that the command can build, and how they are sized.

use bloomlab::{AnyBuilder, AnyFilter, Kind};
use clap::ValueEnum;

#[derive(Clone, Copy, ValueEnum)]
pub enum Variant {
    /// The fastest
    Blocked,
    /// The smallest at 1% or 0.1%
    Classic,
    /// Can remove keys, and looks up as fast as blocked
    Counting,
    /// Can remove keys, and is the smallest at 1e-6
    Quotient,
}

/// Any two of these fix the third.
#[derive(Clone, Copy)]
pub struct Size {
    pub capacity: Option<u64>,
    pub rate: Option<f64>,
    pub memory: Option<u64>,
}

impl Size {
    /// How many of the three are given.
    pub fn given(self) -> usize {
        self.capacity.iter().count() + self.rate.iter().count() + self.memory.iter().count()
    }
}

impl Variant {
    pub fn kind(self) -> Kind {
        match self {
            Self::Blocked => Kind::Blocked,
            Self::Classic => Kind::Classic,
            Self::Counting => Kind::Counting,
            Self::Quotient => Kind::Quotient,
        }
    }

    pub fn builder(self, size: Size) -> AnyBuilder {
        let mut builder = AnyFilter::builder(self.kind());
        if let Some(capacity) = size.capacity {
            builder = builder.capacity(capacity);
        }
        if let Some(rate) = size.rate {
            builder = builder.rate(rate);
        }
        if let Some(bytes) = size.memory {
            builder = builder.memory_bytes(bytes);
        }
        builder
    }
}
