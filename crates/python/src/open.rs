//! The ways to get a filter. The package wraps each in the class of its kind.

use std::path::{Path, PathBuf};

use bloomlab::{AnyFilter, Error, Kind};
use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::bounded::Bounded;
use crate::errors::raise;
use crate::filter::Filter;
use crate::foreign;
use crate::store::Store;

/// An empty filter of the kind that has this name.
#[pyfunction]
pub fn create(kind: &str, capacity: &Bound<'_, PyAny>, rate: f64) -> PyResult<Filter> {
    let Some(&kind) = Kind::ALL.iter().find(|known| known.to_string() == kind) else {
        return Err(PyValueError::new_err(format!("there is no {kind} filter")));
    };
    let keys = keys_in(capacity)?;
    let filter = capacity.py().detach(|| AnyFilter::new(kind, keys, rate)).map_err(raise)?;
    Ok(Store::Owned(Bounded::empty(filter)).into())
}

/// The memory that a blocked filter would take.
#[pyfunction]
pub fn blocked_bytes(capacity: &Bound<'_, PyAny>, rate: f64) -> PyResult<u64> {
    let builder = AnyFilter::builder(Kind::Blocked).capacity(keys_in(capacity)?).rate(rate);
    Ok(builder.plan().map_err(raise)?.memory_bytes)
}

#[pyfunction]
pub fn from_bytes(py: Python<'_>, data: &[u8]) -> PyResult<Filter> {
    py.detach(|| AnyFilter::from_bytes(data)).map(loaded).map_err(raise)
}

#[pyfunction]
pub fn load(py: Python<'_>, path: PathBuf) -> PyResult<Filter> {
    py.detach(|| AnyFilter::load(&path)).map(loaded).map_err(|error| raise_at(&path, error))
}

#[pyfunction]
pub fn map(py: Python<'_>, path: PathBuf) -> PyResult<Filter> {
    let mapped = py.detach(|| match foreign::map_blocked(&path) {
        Err(Error::WrongKind { .. }) => foreign::map_classic(&path).map(Store::MappedClassic),
        blocked => blocked.map(Store::MappedBlocked),
    });
    mapped.map(Filter::from).map_err(|error| match error {
        Error::WrongKind { found, .. } => PyTypeError::new_err(format!(
            "{}: {found} filters cannot be mapped; open the file with bloomlab.load",
            path.display()
        )),
        error => raise_at(&path, error),
    })
}

fn loaded(filter: AnyFilter) -> Filter {
    Store::Owned(Bounded::loaded(filter)).into()
}

/// Python's own error for an integer out of range would name neither it nor the range.
fn keys_in(capacity: &Bound<'_, PyAny>) -> PyResult<u64> {
    capacity.extract().map_err(|error: PyErr| {
        let message = format!("capacity is {capacity:?}, but must be an int from 0 to 2**64 - 1");
        if error.is_instance_of::<PyOverflowError>(capacity.py()) {
            PyValueError::new_err(message)
        } else {
            PyTypeError::new_err(message)
        }
    })
}

/// Names the file that is damaged. I/O errors name it already.
fn raise_at(path: &Path, error: Error) -> PyErr {
    match error {
        Error::Io(_) | Error::Allocation { .. } => raise(error),
        damage => PyValueError::new_err(format!("{}: {damage}", path.display())),
    }
}
