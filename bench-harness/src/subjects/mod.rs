//! The filters under test. A new one is an [`Adapter`] and an entry in `catalog.rs`.

mod adapter;
#[cfg(feature = "boost")]
mod boost;
mod catalog;
mod floor;
mod ours;
mod peers;

use anyhow::{Context, Result};

pub use adapter::{Adapter, AnyFilter, Request};
#[cfg(feature = "boost")]
pub use boost::version as boost_version;
pub use catalog::ALL;

use crate::results::Mode;

/// A library's filter, and what the harness needs to know of it.
#[derive(Clone, Copy, Debug)]
pub struct Subject {
    /// Its name in flags, results and charts.
    pub name: &'static str,
    /// The bloomlab variant that it is, or competes with.
    pub family: Family,
    /// Which experiments it takes part in.
    pub role: Role,
    /// Whether it is bloomlab's.
    pub ours: bool,
    /// Whether the library itself turns a rate into a size.
    pub sizes_by_rate: bool,
    /// The lowest rate that it can deliver, whatever it is asked for.
    pub least_rate: f64,
    /// Whether it takes too long to fill past the cache for a quick run.
    pub slow: bool,
    /// The ways in which it can be called.
    pub modes: &'static [Mode],
    /// Its colour in every chart, as 0xRRGGBB.
    pub colour: u32,
    /// What to add to a project.
    pub dependency: &'static str,
    /// How to make one, with `{n}` for the capacity, `{p}` for the rate, `{bits}` for the size and
    /// `{k}` for [`Adapter::k`].
    pub constructor: &'static str,
    /// `None` if this build leaves it out.
    make: Option<Make>,
}

type Make = fn(Request) -> Result<Box<dyn AnyFilter>>;

/// Subjects that suit the same job, and share a chart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Built for speed.
    Blocked,
    /// Built for size.
    Classic,
    /// Able to delete.
    Counting,
}

/// What a subject is there for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A filter of fixed size that takes keys at any time.
    Filter,
    /// A filter that is built once from all its keys.
    Static,
    /// An exact set.
    Exact,
    /// A filter that grows.
    Growing,
    /// A filter that threads share.
    Shared,
    /// No filter: the cost of touching one cache line.
    Floor,
}

impl Subject {
    /// An empty filter.
    pub fn make(&self, request: Request) -> Result<Box<dyn AnyFilter>> {
        self.make.context("the harness was built without its `boost` feature")?(request)
    }

    /// Whether this build has it.
    pub fn is_built(&self) -> bool {
        self.make.is_some()
    }

    /// Whether it can remove keys.
    pub fn deletes(&self) -> bool {
        self.family == Family::Counting
    }

    /// The modes that use one thread.
    pub fn serial_modes(&self) -> impl DoubleEndedIterator<Item = Mode> + use<> {
        self.modes.iter().copied().filter(|&mode| mode != Mode::Parallel)
    }

    /// The mode to use when the time is not of interest.
    pub fn quick_mode(&self) -> Mode {
        self.serial_modes().next_back().unwrap_or(Mode::Single)
    }
}

/// The subject called `name`.
pub fn find(name: &str) -> Option<&'static Subject> {
    ALL.iter().find(|subject| subject.name == name)
}

fn make<A: Adapter + 'static>(request: Request) -> Result<Box<dyn AnyFilter>> {
    Ok(Box::new(A::new(request)?))
}
