//! The Python exception for each thing that can go wrong.

use std::fmt::Display;

use bloomlab::Error;
use pyo3::PyErr;
use pyo3::exceptions::{PyMemoryError, PyOverflowError, PyTypeError, PyValueError};

pyo3::create_exception!(
    bloomlab,
    CapacityError,
    PyOverflowError,
    "A filter of fixed capacity was given more distinct keys than it holds at its rate."
);

/// Why a key did not go in.
pub enum Cause {
    /// Only the caller knows how many keys went in before it, and so words the error.
    Full {
        capacity: u64,
    },
    Failed(PyErr),
}

impl Cause {
    /// `outcome` says what went in.
    pub fn raise(self, outcome: impl Display) -> PyErr {
        match self {
            Self::Full { capacity } => CapacityError::new_err(format!(
                "the filter is full, at a capacity of {capacity}: {outcome}. \
                 Ask for a larger capacity, or use a GrowingBlockedFilter"
            )),
            Self::Failed(error) => error,
        }
    }
}

impl From<PyErr> for Cause {
    fn from(error: PyErr) -> Self {
        Self::Failed(error)
    }
}

/// A batch that stopped after `done` of its digests.
pub struct Stopped {
    pub done: usize,
    pub cause: Cause,
}

impl From<PyErr> for Stopped {
    fn from(error: PyErr) -> Self {
        Self { done: 0, cause: error.into() }
    }
}

/// The usual exception for an error of the library.
pub fn raise(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Io(error) => error.into(),
        Error::Allocation { .. } => PyMemoryError::new_err(message),
        Error::CountOverflow => PyOverflowError::new_err(message),
        Error::Unsupported { .. } | Error::WrongKind { .. } => PyTypeError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}

/// The error for a key, or a column, of the type `found`.
pub fn not_a_key(found: impl Display) -> PyErr {
    PyTypeError::new_err(format!("keys are str, bytes or int, not {found}; convert them first"))
}

/// The error for a float, or a column of them.
pub fn float_key() -> PyErr {
    PyTypeError::new_err(
        "floats are not keys: convert them to int or str. If pandas made them from integers with \
         gaps, read the column with dtype=\"Int64\"; .astype(\"Int64\") also works, but floats \
         have already rounded any integer above 2**53",
    )
}
