//! What the harness knows of a subject. It never goes by the name.

use anyhow::{Context, Result};

use super::adapter::{Adapter, DynAdapter};
use super::request::{Mode, Request};
use crate::keys::KeySource;

/// A library's filter, at one choice of settings.
#[derive(Clone, Copy, Debug)]
pub struct Subject {
    /// Its name in flags, results and charts.
    pub name: &'static str,
    /// What a user would take it for. It is compared with the others that do this job.
    pub job: Job,
    /// What kind of thing it is.
    pub role: Role,
    /// Whether it is bloomlab's.
    pub ours: bool,
    /// Whether it can remove keys.
    pub deletes: bool,
    /// Whether it can be saved to a file and loaded.
    pub saves: bool,
    /// Whether the library itself turns a rate into a size.
    pub sizes_by_rate: bool,
    /// Whether another subject does its job better. Unless it is asked for by name, it is then left
    /// out of the larger sizes and the lesser experiments.
    pub minor: bool,
    /// Unless it is asked for by name, it is left out at rates above this one.
    pub highest_rate: f64,
    /// The ways in which it can be called.
    pub modes: &'static [Mode],
    /// Its colour in every chart, as 0xRRGGBB.
    pub colour: u32,
    /// Where it comes from.
    pub library: Library,
    /// How to make one, with `{n}` for the capacity, `{p}` for the rate, `{bits}` for the size and
    /// `{k}` for [`Adapter::k`].
    pub constructor: &'static str,
    /// For a variant of ours, the bytes that its model plans for a request.
    pub plan: Option<fn(Request) -> Result<u64>>,
    /// The most bits a key that it takes, given log₂(1 / rate). An exact set's text comes on top.
    pub(super) most_bits: fn(f64) -> f64,
    /// `None` if this build leaves it out.
    pub(super) make: Option<Make>,
}

pub(super) type Make = fn(Request) -> Result<Box<dyn DynAdapter>>;

/// What a user wants a filter for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    /// The fastest inserts and lookups.
    Speed,
    /// The least memory.
    Memory,
    /// Removing keys.
    Deleting,
    /// An unknown number of keys.
    Growing,
    /// Inserts from any thread at any time.
    Sharing,
    /// Forgetting keys by age.
    Expiring,
}

/// What kind of thing a subject is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A filter that takes keys at any time.
    Filter,
    /// A filter that is built once from all its keys.
    Static,
    /// An exact set.
    Exact,
    /// No filter: the cost of touching one cache line.
    Floor,
}

/// Where a subject's code comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Library {
    /// The crate in this folder of bloomlab's `crates`.
    Ours(&'static str),
    /// Published crates, as name and version: the filter's, then its hasher's if it needs one.
    Crates(&'static [(&'static str, &'static str)]),
    /// Boost.Bloom, in C++.
    Boost,
    /// The harness itself.
    Harness,
}

impl Subject {
    /// An empty filter.
    pub fn make(&self, request: Request) -> Result<Box<dyn DynAdapter>> {
        self.make.context("the harness was built without its `boost` feature")?(request.checked()?)
    }

    /// Whether this build has it.
    pub fn is_built(&self) -> bool {
        self.make.is_some()
    }

    /// Whether it is sized in advance and has one owner: neither a growing nor a shared form.
    pub fn is_plain(&self) -> bool {
        !matches!(self.job, Job::Growing | Job::Sharing)
    }

    /// Whether it can stand in for a plain Bloom filter. An expiring one has to be rotated.
    pub fn is_general(&self) -> bool {
        self.is_plain() && self.job != Job::Expiring
    }

    /// The modes that use one thread.
    pub fn serial_modes(&self) -> impl DoubleEndedIterator<Item = Mode> + use<> {
        self.modes.iter().copied().filter(|&mode| mode != Mode::Parallel)
    }

    /// The mode to use when the time is not of interest.
    pub fn quick_mode(&self) -> Mode {
        self.serial_modes().next_back().unwrap_or(Mode::Single)
    }

    /// The most memory that it takes while it is filled with keys from `source`.
    pub fn most_bytes(&self, request: Request, source: &KeySource) -> u64 {
        // Each text key is an allocation, and its slot in the table is twice an integer's.
        const BYTES_BESIDE_TEXT: u64 = 44;
        let owns_text = self.role == Role::Exact && source.is_text();
        let text = if owns_text { source.key_bytes() + BYTES_BESIDE_TEXT } else { 0 };
        let each = (self.most_bits)(-request.rate.log2()) / 8.0 + text as f64;
        (each * request.capacity as f64) as u64
    }
}

impl PartialEq for Subject {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// The usual values, for the catalog's entries to start from.
pub(super) const USUAL: Subject = Subject {
    name: "",
    job: Job::Memory,
    role: Role::Filter,
    ours: false,
    deletes: false,
    saves: false,
    sizes_by_rate: true,
    minor: false,
    highest_rate: 1.0,
    modes: &[Mode::Single],
    colour: 0x888888,
    library: Library::Harness,
    constructor: "",
    plan: None,
    most_bits: |bound| 1.7 * bound + 1.0,
    make: None,
};

/// The catalog's `make` for an adapter.
pub(super) const fn made_by<A: Adapter>() -> Option<Make> {
    Some(|request| Ok(Box::new(A::new(request)?)))
}
