//! Where a filter's bits are: in memory of its own, or in a mapped file.

use bloomlab::{AnyFilter, Error, Kind, MappedBlockedFilter, MappedClassicFilter};
use pyo3::PyResult;
use pyo3::exceptions::PyTypeError;

use crate::bounded::Bounded;
use crate::errors::{Cause, raise};

pub enum Store {
    Owned(Bounded),
    MappedBlocked(MappedBlockedFilter),
    MappedClassic(MappedClassicFilter),
}

/// Runs an expression that only reads, on the filter in any store.
macro_rules! reading {
    ($store:expr, $filter:ident => $body:expr) => {
        match &*$store {
            Store::Owned(bounded) => {
                let $filter = bounded.filter();
                $body
            }
            Store::MappedBlocked($filter) => $body,
            Store::MappedClassic($filter) => $body,
        }
    };
}
pub(crate) use reading;

impl Store {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Owned(bounded) => bounded.filter().kind(),
            Self::MappedBlocked(_) => Kind::Blocked,
            Self::MappedClassic(_) => Kind::Classic,
        }
    }

    /// The filter, to write out.
    pub fn owned(&self) -> PyResult<&AnyFilter> {
        match self {
            Self::Owned(bounded) => Ok(bounded.filter()),
            _ => Err(only_answers()),
        }
    }

    /// The filter, to change.
    #[inline(always)]
    pub fn owned_mut(&mut self) -> PyResult<&mut Bounded> {
        match self {
            // Renewing a key takes room without being new, so `Bounded` could not keep count.
            Self::Owned(bounded) if bounded.filter().kind() == Kind::ExpiringBlocked => {
                Err(PyTypeError::new_err("in Python, an expiring filter only answers lookups"))
            }
            Self::Owned(bounded) => Ok(bounded),
            _ => Err(only_answers()),
        }
    }

    /// Adds all the keys of `other`, and then fails if they were too many.
    pub fn union(&mut self, other: &Self) -> PyResult<()> {
        let filter = self.owned_mut()?.uncounted();
        let merged = match (&mut *filter, other) {
            (ours, Self::Owned(theirs)) => ours.union(theirs.filter()),
            (AnyFilter::Blocked(ours), Self::MappedBlocked(theirs)) => ours.union(theirs),
            (AnyFilter::Classic(ours), Self::MappedClassic(theirs)) => ours.union(theirs),
            (ours, _) => Err(Error::WrongKind { expected: ours.kind(), found: other.kind() }),
        };
        merged.map_err(raise)?;

        let health = filter.health();
        if !health.over_capacity {
            return Ok(());
        }
        let (keys, rate) = (health.estimated_len, health.current_rate);
        let outcome = format!(
            "all of the other's keys went in, so it holds about {keys}, at a rate of {rate:.2e}"
        );
        Err(Cause::Full { capacity: filter.capacity() }.raise(outcome))
    }
}

#[cold]
fn only_answers() -> pyo3::PyErr {
    PyTypeError::new_err("a mapped filter only answers lookups; open the file with bloomlab.load")
}
