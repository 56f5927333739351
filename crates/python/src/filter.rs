//! The class that every Python filter extends. Its comments are the methods' docstrings.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::errors::{Stopped, raise};
use crate::keys::object::digest;
use crate::lock::{Attached, Lock};
use crate::run::Run;
use crate::store::{Store, reading};

/// What every filter can do. Make one with a subclass, such as `BlockedFilter`, or with `load`.
///
/// Keys are `str`, `bytes` and `int`. A null is never inserted and never present. Where a method
/// takes many keys, they are any iterable, or a NumPy, pandas, Polars or Arrow column.
#[pyclass(frozen, subclass, module = "bloomlab")]
pub struct Filter(Arc<Lock<Store>>);

impl From<Store> for Filter {
    fn from(store: Store) -> Self {
        Self(Arc::new(Lock::new(store)))
    }
}

#[pymethods]
impl Filter {
    /// Lets a subclass adopt a filter that this module made.
    #[new]
    fn adopt(made: &Self) -> Self {
        Self(made.0.clone())
    }

    /// Inserts `key`, and returns True if it was certainly new.
    ///
    /// Raises `CapacityError` if the key is new and the filter is full.
    #[pyo3(signature = (key, /))]
    pub fn add(&self, key: &Bound<'_, PyAny>) -> PyResult<bool> {
        digest(key)?.map_or(Ok(false), |digest| self.add_digest(key.py(), digest))
    }

    /// Inserts all of `keys`.
    ///
    /// Raises `CapacityError` at the first new key that does not fit. After any error, its `done`
    /// says how many of the keys went in, and its `drawn` lists those that were taken from an
    /// iterator and did not.
    fn update(&self, keys: &Bound<'_, PyAny>) -> PyResult<()> {
        Run::silent(&mut |attached, digests, new| self.insert(attached, digests, new)).apply(keys)
    }

    /// Inserts all of `keys`, and returns a NumPy array of what `add` would return for each.
    ///
    /// It fails as `update` does. The error's `new` then has the answers for the keys that went in.
    fn add_many<'py>(&self, keys: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let step = &mut |attached: Attached<'_>, digests: &[u64], new: &mut [bool]| {
            self.insert(attached, digests, new)
        };
        let mut run = Run::answering(step);
        run.apply(keys)?;
        run.answers(keys.py())
    }

    fn __contains__(&self, key: &Bound<'_, PyAny>) -> PyResult<bool> {
        let Some(digest) = digest(key)? else { return Ok(false) };
        Ok(reading!(self.0.read(Some(key.py())), filter => filter.contains(digest)))
    }

    /// Returns a NumPy array of booleans: False for each of `keys` that is certainly absent.
    fn contains_many<'py>(&self, keys: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        Run::answering(&mut |attached, digests, present| {
            reading!(self.0.read(attached), filter => filter.contains_many(digests, present));
            Ok(())
        })
        .ask(keys)
    }

    /// Remove only keys that you added: removing a false positive can lose other keys.
    ///
    /// Takes one `add` of `key` back, in a counting or quotient filter. If the key tests absent,
    /// returns False and changes nothing.
    #[pyo3(signature = (key, /))]
    fn remove(&self, key: &Bound<'_, PyAny>) -> PyResult<bool> {
        let digest = digest(key)?;
        let removed = self.0.write(Some(key.py())).owned_mut()?.remove_many(digest.as_slice());
        Ok(removed? == 1)
    }

    /// Does as `remove` for each of `keys`, and returns how many it removed.
    fn remove_many(&self, keys: &Bound<'_, PyAny>) -> PyResult<usize> {
        let mut removed = 0;
        Run::<bool>::silent(&mut |attached, digests, _| {
            removed += self.0.write(attached).owned_mut()?.remove_many(digests)?;
            Ok(())
        })
        .apply(keys)?;
        Ok(removed)
    }

    fn __ior__(&self, other: &Bound<'_, Self>) -> PyResult<()> {
        let (py, other) = (other.py(), other.get());
        if Arc::ptr_eq(&self.0, &other.0) {
            return Ok(());
        }
        py.detach(|| {
            let (mut ours, theirs) =
                Lock::both((&self.0, |lock| lock.write(None)), (&other.0, |lock| lock.read(None)));
            ours.union(&theirs)
        })
    }

    fn __eq__(&self, other: &Bound<'_, Self>) -> bool {
        let (py, other) = (other.py(), other.get());
        Arc::ptr_eq(&self.0, &other.0)
            || py.detach(|| {
                let read = |lock| Lock::read(lock, None);
                let (ours, theirs) = Lock::both((&*self.0, read), (&*other.0, read));
                match (&*ours, &*theirs) {
                    (Store::Owned(a), Store::Owned(b)) => a.filter() == b.filter(),
                    (Store::MappedBlocked(a), Store::MappedBlocked(b)) => a == b,
                    (Store::MappedClassic(a), Store::MappedClassic(b)) => a == b,
                    _ => false,
                }
            })
    }

    /// Writes the filter to `path`, atomically and durably, for `load`, Rust or the command.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.read(None).owned()?.save(path).map_err(raise))
    }

    /// The bytes of its file, for `from_bytes`.
    fn to_bytes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        /// More than the header and the checksum, so that a bitmap's bytes are allocated once.
        const FRAME_BYTES: usize = 4096;
        let store = self.0.read(Some(py));
        let filter = store.owned()?;
        PyBytes::new_with_writer(py, filter.memory_bytes() + FRAME_BYTES, |writer| {
            filter.write_to(writer).map_err(raise)
        })
    }

    /// How full it is, and what that does to its answers. It reads the whole filter.
    fn health(&self, py: Python<'_>) -> Health {
        let bloomlab::Health { fill, estimated_len, current_rate, over_capacity, .. } =
            py.detach(|| reading!(self.0.read(None), filter => filter.health()));
        Health { fill, estimated_len, current_rate, over_capacity }
    }

    /// How many distinct keys it holds at its rate, or before it next grows.
    #[getter]
    fn capacity(&self, py: Python<'_>) -> u64 {
        reading!(self.0.read(Some(py)), filter => filter.capacity())
    }

    /// The false-positive rate that it was sized for.
    #[getter]
    fn rate(&self, py: Python<'_>) -> f64 {
        reading!(self.0.read(Some(py)), filter => filter.rate())
    }

    /// The memory that it holds.
    #[getter]
    fn memory_bytes(&self, py: Python<'_>) -> usize {
        reading!(self.0.read(Some(py)), filter => filter.memory_bytes())
    }

    #[getter]
    fn _kind(&self, py: Python<'_>) -> String {
        self.0.read(Some(py)).kind().to_string()
    }

    fn __repr__(this: &Bound<'_, Self>) -> PyResult<String> {
        let (capacity, rate) = (this.get().capacity(this.py()), this.get().rate(this.py()));
        Ok(format!("{}(capacity={capacity}, rate={rate:?})", this.get_type().name()?))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<impl IntoPyObject<'py>> {
        Ok((py.import("bloomlab")?.getattr("from_bytes")?, (self.to_bytes(py)?,)))
    }
}

impl Filter {
    #[inline(always)]
    pub fn add_digest(&self, py: Python<'_>, digest: u64) -> PyResult<bool> {
        let new = self.0.write(Some(py)).owned_mut()?.insert(digest);
        new.map_err(|cause| cause.raise("the key did not go in"))
    }

    fn insert(
        &self,
        attached: Attached<'_>,
        digests: &[u64],
        new: &mut [bool],
    ) -> Result<(), Stopped> {
        self.0.write(attached).owned_mut()?.insert_and_report(digests, new)
    }
}

/// How full a filter is, and what that does to its answers.
#[pyclass(frozen, get_all, module = "bloomlab")]
pub struct Health {
    /// The share of its bits, or slots, that are in use.
    fill: f64,
    /// About how many distinct keys it holds.
    estimated_len: u64,
    /// The chance, as it now stands, that an absent key tests present.
    current_rate: f64,
    /// Whether it holds more keys than its capacity, by more than the estimate's noise.
    over_capacity: bool,
}

#[pymethods]
impl Health {
    fn __repr__(&self) -> String {
        let Self { fill, estimated_len, current_rate, over_capacity } = self;
        let over_capacity = if *over_capacity { "True" } else { "False" };
        format!(
            "Health(fill={fill:.3}, estimated_len={estimated_len}, \
             current_rate={current_rate:.2e}, over_capacity={over_capacity})"
        )
    }
}
