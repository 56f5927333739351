//! One key, as a Python object.

use bloomlab::Key;
use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyFloat, PyInt, PyString};

use crate::errors::{float_key, not_a_key};
use crate::foreign;

/// The digest that `key` has in Rust, or `None` for a null.
#[inline(always)]
pub fn digest(key: &Bound<'_, PyAny>) -> PyResult<Option<u64>> {
    common_digest(key).map_or_else(|| digest_other(key), |digest| Ok(Some(digest)))
}

/// The digest of a plain `str`, `bytes` or 64-bit `int`.
#[inline(always)]
pub fn common_digest(key: &Bound<'_, PyAny>) -> Option<u64> {
    if let Ok(integer) = key.cast_exact::<PyInt>() {
        foreign::small_int(integer).map(|n| n.digest()).or_else(|| integer.extract().ok())
    } else if let Ok(text) = key.cast_exact::<PyString>() {
        text.to_str().ok().map(Key::digest)
    } else {
        key.cast_exact::<PyBytes>().ok().map(|bytes| bytes.as_bytes().digest())
    }
}

/// The rarer types, kept out of the loops.
#[inline(never)]
fn digest_other(key: &Bound<'_, PyAny>) -> PyResult<Option<u64>> {
    static PLAIN: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    if key.is_none() {
        return Ok(None);
    }
    let plain = PLAIN.import(key.py(), "bloomlab._keys", "plain")?.call1((key,))?;
    if let Ok(integer) = plain.cast::<PyInt>() {
        digest_wide(integer).map(Some)
    } else if let Ok(text) = plain.cast::<PyString>() {
        Ok(Some(text.to_str()?.digest()))
    } else if let Ok(bytes) = plain.cast::<PyBytes>() {
        Ok(Some(bytes.as_bytes().digest()))
    } else if plain.is_none() {
        Ok(None)
    } else if plain.is_instance_of::<PyFloat>() {
        Err(float_key())
    } else {
        Err(not_a_key(key.get_type().name()?))
    }
}

fn digest_wide(integer: &Bound<'_, PyInt>) -> PyResult<u64> {
    let signed = integer.extract::<i128>().map(|n| n.digest());
    signed.or_else(|_| integer.extract::<u128>().map(|n| n.digest())).map_err(|_| {
        PyOverflowError::new_err("an int key must fit in 128 bits; pass a wider one as bytes")
    })
}
