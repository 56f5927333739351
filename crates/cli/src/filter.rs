//! A filter whose kind is known only at run time.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use bloomlab_blocked::{BlockedFilter, GrowingBlockedFilter};
use bloomlab_classic::{ClassicFilter, GrowingClassicFilter};
use bloomlab_core::{Error, Health, Kind};
use bloomlab_counting::CountingFilter;
use clap::ValueEnum;

/// The filters that can be built.
#[derive(Clone, Copy, ValueEnum)]
pub enum Variant {
    /// The fastest
    Blocked,
    /// The smallest
    Classic,
    /// Can remove keys
    Counting,
}

pub enum AnyFilter {
    Blocked(BlockedFilter),
    Classic(ClassicFilter),
    Counting(CountingFilter),
    GrowingBlocked(GrowingBlockedFilter),
    GrowingClassic(GrowingClassicFilter),
}

/// Runs one expression on a filter of any kind, or one on fixed filters and another on growing ones.
macro_rules! on {
    ($any:expr, $filter:pat => $fixed:expr, growing => $growing:expr) => {
        match $any {
            AnyFilter::Blocked($filter) => $fixed,
            AnyFilter::Classic($filter) => $fixed,
            AnyFilter::Counting($filter) => $fixed,
            AnyFilter::GrowingBlocked($filter) => $growing,
            AnyFilter::GrowingClassic($filter) => $growing,
        }
    };
    ($any:expr, $filter:pat => $either:expr) => {
        on!($any, $filter => $either, growing => $either)
    };
}

impl AnyFilter {
    pub fn new(variant: Variant, capacity: u64, rate: f64) -> Result<Self, Error> {
        match variant {
            Variant::Blocked => BlockedFilter::new(capacity, rate).map(Self::Blocked),
            Variant::Classic => ClassicFilter::new(capacity, rate).map(Self::Classic),
            Variant::Counting => CountingFilter::new(capacity, rate).map(Self::Counting),
        }
    }

    /// Reads the file in one pass, so that it can be a pipe.
    pub fn load(path: &Path) -> Result<Self> {
        let read = || {
            let (header, mut rest) = crate::file::open_header(path)?;
            let whole = header.chain(&mut rest);
            let filter = match Kind::of(&header)? {
                Kind::Blocked => Self::Blocked(BlockedFilter::read_from(whole)?),
                Kind::Classic => Self::Classic(ClassicFilter::read_from(whole)?),
                Kind::Counting => Self::Counting(CountingFilter::read_from(whole)?),
                Kind::GrowingBlocked => {
                    Self::GrowingBlocked(GrowingBlockedFilter::read_from(whole)?)
                }
                Kind::GrowingClassic => {
                    Self::GrowingClassic(GrowingClassicFilter::read_from(whole)?)
                }
                kind => bail!("this command cannot read a {kind} filter"),
            };
            ensure!(rest.read(&mut [0])? == 0, "stray bytes follow the filter");
            Ok(filter)
        };
        read().with_context(|| path.display().to_string())
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        on!(self, filter => filter.save(path)).with_context(|| path.display().to_string())
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Blocked(_) => Kind::Blocked,
            Self::Classic(_) => Kind::Classic,
            Self::Counting(_) => Kind::Counting,
            Self::GrowingBlocked(_) => Kind::GrowingBlocked,
            Self::GrowingClassic(_) => Kind::GrowingClassic,
        }
    }

    pub fn grows(&self) -> bool {
        on!(self, _ => false, growing => true)
    }

    pub fn capacity(&self) -> u64 {
        on!(self, filter => filter.capacity())
    }

    pub fn rate(&self) -> f64 {
        on!(self, filter => filter.rate())
    }

    pub fn seed(&self) -> u64 {
        on!(self, filter => filter.seed())
    }

    pub fn memory_bytes(&self) -> u64 {
        on!(self, filter => filter.memory_bytes() as u64)
    }

    pub fn health(&self) -> Health {
        on!(self, filter => filter.health())
    }

    /// A large batch goes on all cores.
    pub fn insert(&mut self, digests: &[u64]) -> Result<(), Error> {
        on!(self, filter => filter.par_insert_many(digests), growing => filter.insert_many(digests)?);
        Ok(())
    }

    pub fn contains(&self, digests: &[u64], present: &mut [bool]) {
        on!(self, filter => filter.contains_many(digests, present));
    }

    pub fn union(&mut self, other: &Self) -> Result<()> {
        let outcome = match (&mut *self, other) {
            (Self::Blocked(ours), Self::Blocked(theirs)) => ours.union(theirs),
            (Self::Classic(ours), Self::Classic(theirs)) => ours.union(theirs),
            (Self::Counting(ours), Self::Counting(theirs)) => ours.union(theirs),
            _ => bail!("the filters differ in variant: {} and {}", self.kind(), other.kind()),
        };
        Ok(outcome?)
    }
}
