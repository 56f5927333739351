//! NumPy's arrays as columns of keys.

use bloomlab::Key;
use bytemuck::{Pod, pod_read_unaligned};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::column::{Column, dense};
use crate::errors::{float_key, not_a_key};
use crate::foreign::ArrayBytes;

/// The keys of `array`, which is contiguous, in the machine's byte order, and not empty.
pub fn column(array: &Bound<'_, PyAny>) -> PyResult<Box<dyn Column>> {
    let dtype = array.getattr("dtype")?;
    let kind: char = dtype.getattr("kind")?.extract()?;
    let width: usize = dtype.getattr("itemsize")?.extract()?;
    let bytes = || ArrayBytes::of(&array.call_method1("view", ("u1",))?);
    Ok(match (kind, width) {
        ('b', 1) => items(bytes()?, width, |item| (item != [0]).digest()),
        ('i', 1) => integers::<i8>(bytes()?),
        ('i', 2) => integers::<i16>(bytes()?),
        ('i', 4) => integers::<i32>(bytes()?),
        ('i', 8) => integers::<i64>(bytes()?),
        ('u', 1) => integers::<u8>(bytes()?),
        ('u', 2) => integers::<u16>(bytes()?),
        ('u', 4) => integers::<u32>(bytes()?),
        ('u', 8) => integers::<u64>(bytes()?),
        ('S', _) => items(bytes()?, width, |item| unpadded(item, 0).digest()),
        ('U', _) => texts(bytes()?, width)?,
        ('f', _) => return Err(float_key()),
        _ => return Err(not_a_key(dtype)),
    })
}

#[inline(always)]
fn items(
    bytes: ArrayBytes,
    width: usize,
    digest: impl Fn(&[u8]) -> u64 + Send + Sync + 'static,
) -> Box<dyn Column> {
    dense(bytes.get().len() / width, move |row| digest(&bytes.get()[row * width..][..width]))
}

fn integers<T: Key + Pod>(bytes: ArrayBytes) -> Box<dyn Column> {
    dense(bytes.get().len() / size_of::<T>(), move |row| {
        pod_read_unaligned::<T>(&bytes.get()[row * size_of::<T>()..][..size_of::<T>()]).digest()
    })
}

/// NumPy's text is UTF-32, and a key is its UTF-8.
fn texts(bytes: ArrayBytes, width: usize) -> PyResult<Box<dyn Column>> {
    let character = |&unit: &[u8; 4]| char::from_u32(u32::from_ne_bytes(unit));
    if !bytes.get().as_chunks().0.iter().all(|unit| character(unit).is_some()) {
        return Err(PyValueError::new_err("a key has a lone surrogate, which UTF-8 cannot encode"));
    }
    Ok(items(bytes, width, move |item| {
        let mut text = String::with_capacity(width);
        text.extend(unpadded(item.as_chunks().0, [0; 4]).iter().filter_map(character));
        text.digest()
    }))
}

/// NumPy pads short text and bytes with zeros, and drops them when it reads a row.
fn unpadded<T: PartialEq>(item: &[T], zero: T) -> &[T] {
    &item[..item.iter().rposition(|unit| *unit != zero).map_or(0, |last| last + 1)]
}
