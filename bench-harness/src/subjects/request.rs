//! What a subject is asked for, and how it is called.

use anyhow::{Result, ensure};
use bloomlab_core::VectorPath;
use serde::{Deserialize, Serialize};

/// The keys in a batch, and those that a thread takes at a time from a larger one.
pub const BATCH: usize = 4096;
/// The largest capacity that can be asked for.
pub const MOST_KEYS: u64 = 10_000_000_000;
/// The keys that a growing filter has room for at first.
pub const GROWTH_START: u64 = 1000;
/// The bound given to growing filters that need one. It is far off, as if the size were unknown.
pub(super) const GROWTH_LIMIT: u64 = MOST_KEYS;

/// The filter that an experiment asks a subject for.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    /// The keys that it is to hold.
    pub capacity: u64,
    /// The false-positive rate that it is to have.
    pub rate: f64,
    /// Whether its keys will be text, not integers.
    pub text: bool,
    /// The instructions that bloomlab's filters run on.
    pub path: VectorPath,
}

impl Request {
    /// A request for integer keys, on the best vector path.
    pub fn new(capacity: u64, rate: f64) -> Self {
        Self { capacity, rate, text: false, path: VectorPath::best() }
    }

    /// The keys that a growing filter is told to expect.
    pub(super) fn start(self) -> u64 {
        self.capacity.min(GROWTH_START)
    }

    /// Refuses values that peers do not check for themselves.
    pub(super) fn checked(self) -> Result<Self> {
        let Self { capacity, rate, .. } = self;
        ensure!(rate > 0.0 && rate < 1.0, "rate {rate:?} is not between 0 and 1");
        ensure!((1..=MOST_KEYS).contains(&capacity), "capacity {capacity} is not from 1 to 10 G");
        Ok(self)
    }
}

/// How a subject is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// A call for each key.
    Single,
    /// A call for many keys.
    Batch,
    /// Many keys, on several threads.
    Parallel,
}
