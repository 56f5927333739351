//! Reading memory that others own: Arrow's arrays, NumPy's, Python's integers, and mapped files.

#![allow(unsafe_code)]

use std::ffi::CStr;
use std::path::Path;

use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi};
use arrow_array::ffi_stream::ArrayStreamReader;
use arrow_array::{ArrayRef, make_array};
use arrow_schema::ArrowError;
use bloomlab::{BlockedFilter, ClassicFilter, Error, MappedBlockedFilter, MappedClassicFilter};
use pyo3::buffer::PyBuffer;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyInt};

/// The array of an object that has `__arrow_c_array__`.
pub fn arrow_array(exporter: &Bound<'_, PyAny>) -> PyResult<ArrayRef> {
    let capsules: [Bound<'_, PyAny>; 2] = exporter.call_method0("__arrow_c_array__")?.extract()?;
    let schema = pointer::<FFI_ArrowSchema>(&capsules[0], c"arrow_schema")?;
    let array = pointer::<FFI_ArrowArray>(&capsules[1], c"arrow_array")?;
    // SAFETY: `pointer` checked the names, by which Arrow's PyCapsule interface promises a valid
    // array and its schema. The capsules are new, so nobody else has them, and outlive the call.
    let data = unsafe { from_ffi(FFI_ArrowArray::from_raw(array), &*schema) };
    data.map(make_array).map_err(unreadable)
}

/// The chunks of an object that has `__arrow_c_stream__`.
pub fn arrow_chunks(
    exporter: &Bound<'_, PyAny>,
) -> PyResult<impl Iterator<Item = PyResult<ArrayRef>>> {
    let capsule = exporter.call_method0("__arrow_c_stream__")?;
    let stream = pointer(&capsule, c"arrow_array_stream")?;
    // SAFETY: `pointer` checked the name, which promises a valid stream. The capsule is new, and
    // outlives the call, which moves the stream out of it.
    let chunks = unsafe { ArrayStreamReader::from_raw(stream) }.map_err(unreadable)?;
    Ok(chunks.map(|chunk| chunk.map_err(unreadable)))
}

fn pointer<T>(capsule: &Bound<'_, PyAny>, name: &CStr) -> PyResult<*mut T> {
    Ok(capsule.cast::<PyCapsule>()?.pointer_checked(Some(name))?.as_ptr().cast())
}

fn unreadable(error: ArrowError) -> PyErr {
    PyValueError::new_err(format!("cannot read the Arrow column: {error}"))
}

/// The bytes of a contiguous array, which stay in place while this lives.
pub struct ArrayBytes(PyBuffer<u8>);

impl ArrayBytes {
    pub fn of(array: &Bound<'_, PyAny>) -> PyResult<Self> {
        let buffer = PyBuffer::get(array)?;
        if buffer.len_bytes() == 0 || !buffer.is_c_contiguous() {
            return Err(PyValueError::new_err("expected a contiguous array that is not empty"));
        }
        Ok(Self(buffer))
    }

    pub fn get(&self) -> &[u8] {
        // SAFETY: `of` checked that the buffer is one run of bytes, and it is held until `self` is
        // dropped. As with NumPy's own functions, no other thread may write to it during a call.
        unsafe { std::slice::from_raw_parts(self.0.buf_ptr().cast(), self.0.len_bytes()) }
    }
}

/// The value of `integer`, if it fits. Unlike `extract`, it spends no exception on one that does
/// not, as half of all 64-bit hashes would have it do.
#[inline(always)]
pub fn small_int(integer: &Bound<'_, PyInt>) -> Option<i64> {
    let mut overflow = 0;
    // SAFETY: the type shows that the thread is attached, and that the object is a live `int`, for
    // which the call can only overflow.
    let value = unsafe { pyo3::ffi::PyLong_AsLongLongAndOverflow(integer.as_ptr(), &mut overflow) };
    (overflow == 0).then_some(value)
}

pub fn map_blocked(path: &Path) -> Result<MappedBlockedFilter, Error> {
    // SAFETY: `MappedFilter` passes on to its caller the rule that nothing writes to the file.
    unsafe { BlockedFilter::map(path) }
}

pub fn map_classic(path: &Path) -> Result<MappedClassicFilter, Error> {
    // SAFETY: as in `map_blocked`.
    unsafe { ClassicFilter::map(path) }
}
