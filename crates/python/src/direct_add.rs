//! `add`, bound through Python's C API, which makes a call a third faster.
//!
//! PyO3's methods parse their arguments as if some might be keywords, and the interpreter takes
//! its fast path only for a method that is defined on the object's own class, not on a base.

#![allow(unsafe_code)]

use std::panic::{AssertUnwindSafe, catch_unwind};

use pyo3::exceptions::PyTypeError;
use pyo3::panic::PanicException;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyType};
use pyo3::{Borrowed, ffi};

use crate::filter::Filter;
use crate::keys::object::common_digest;

/// Gives `cls` an `add` of its own, which does what `Filter.add` does.
#[pyfunction]
#[pyo3(signature = (cls, /))]
pub fn bind_add(cls: &Bound<'_, PyType>) -> PyResult<()> {
    if !cls.is_subclass_of::<Filter>()? {
        return Err(PyTypeError::new_err("expected a subclass of Filter"));
    }
    let definition = Box::leak(Box::new(ffi::PyMethodDef {
        ml_name: c"add".as_ptr(),
        ml_meth: ffi::PyMethodDefPointer { PyCFunction: add },
        ml_flags: ffi::METH_O,
        ml_doc: c"add($self, key, /)\n--\n\nAs `Filter.add`.".as_ptr(),
    }));
    // SAFETY: the definition lives forever, and the check above makes each `self` a `Filter`.
    // The call returns a new reference, or null with an exception set.
    let method = unsafe {
        let method = ffi::PyDescr_NewMethod(cls.as_type_ptr(), definition);
        Bound::from_owned_ptr_or_err(cls.py(), method)
    };
    cls.setattr("add", method?)
}

unsafe extern "C" fn add(this: *mut ffi::PyObject, key: *mut ffi::PyObject) -> *mut ffi::PyObject {
    // SAFETY: Python calls a method while attached, and lends it `self` and its one argument.
    // The method's descriptor has checked that `self` is of the class given to `bind_add`.
    let (py, this, key) = unsafe {
        let py = Python::assume_attached();
        (py, Borrowed::from_ptr(py, this).cast_unchecked::<Filter>(), Borrowed::from_ptr(py, key))
    };
    let new = catch_unwind(AssertUnwindSafe(|| match common_digest(&key) {
        Some(digest) => this.get().add_digest(py, digest),
        // PyO3 frees objects only once it has been told that the thread is attached.
        None => Python::attach(|_| this.get().add(&key)),
    }));
    match new.unwrap_or_else(|_| Err(PanicException::new_err("add panicked"))) {
        Ok(new) => PyBool::new(py, new).to_owned().into_ptr(),
        Err(error) => {
            error.restore(py);
            std::ptr::null_mut()
        }
    }
}
