//! Arrow's arrays as columns of keys.

use arrow_array::cast::AsArray;
use arrow_array::types::{Int8Type, Int16Type, Int32Type, Int64Type, RunEndIndexType};
use arrow_array::types::{UInt8Type, UInt16Type, UInt32Type, UInt64Type};
use arrow_array::{Array, ArrowPrimitiveType};
use arrow_schema::DataType;
use bloomlab::Key;
use pyo3::PyResult;

use super::column::{Column, dense, nullable};
use crate::errors::{float_key, not_a_key};

/// The keys of `array`. The column shares the array's buffers.
pub fn column(array: &dyn Array) -> PyResult<Box<dyn Column>> {
    Ok(match array.data_type() {
        DataType::Null => nullable(array.len(), |_| None),
        DataType::Boolean => flat(array.as_boolean(), |a, row| a.value(row).digest()),
        DataType::Int8 => integers::<Int8Type>(array),
        DataType::Int16 => integers::<Int16Type>(array),
        DataType::Int32 => integers::<Int32Type>(array),
        DataType::Int64 => integers::<Int64Type>(array),
        DataType::UInt8 => integers::<UInt8Type>(array),
        DataType::UInt16 => integers::<UInt16Type>(array),
        DataType::UInt32 => integers::<UInt32Type>(array),
        DataType::UInt64 => integers::<UInt64Type>(array),
        DataType::Utf8 => flat(array.as_string::<i32>(), |a, row| a.value(row).digest()),
        DataType::LargeUtf8 => flat(array.as_string::<i64>(), |a, row| a.value(row).digest()),
        DataType::Utf8View => flat(array.as_string_view(), |a, row| a.value(row).digest()),
        DataType::Binary => flat(array.as_binary::<i32>(), |a, row| a.value(row).digest()),
        DataType::LargeBinary => flat(array.as_binary::<i64>(), |a, row| a.value(row).digest()),
        DataType::BinaryView => flat(array.as_binary_view(), |a, row| a.value(row).digest()),
        DataType::FixedSizeBinary(_) => {
            flat(array.as_fixed_size_binary(), |a, row| a.value(row).digest())
        }
        DataType::Dictionary(..) => dictionary(array)?,
        DataType::RunEndEncoded(run_ends, _) => match run_ends.data_type() {
            DataType::Int16 => runs::<Int16Type>(array)?,
            DataType::Int32 => runs::<Int32Type>(array)?,
            _ => runs::<Int64Type>(array)?,
        },
        DataType::Float16 | DataType::Float32 | DataType::Float64 => return Err(float_key()),
        DataType::Struct(_) => return Err(not_a_key("the rows of a table (pass one column)")),
        other => return Err(not_a_key(other)),
    })
}

/// An array that holds each row's value itself.
fn flat<A: Array + Clone + 'static>(
    array: &A,
    digest: impl Fn(&A, usize) -> u64 + Send + Sync + 'static,
) -> Box<dyn Column> {
    let array = array.clone();
    if array.null_count() == 0 {
        dense(array.len(), move |row| digest(&array, row))
    } else {
        nullable(array.len(), move |row| array.is_valid(row).then(|| digest(&array, row)))
    }
}

fn integers<T: ArrowPrimitiveType<Native: Key>>(array: &dyn Array) -> Box<dyn Column> {
    flat(array.as_primitive::<T>(), |array, row| array.value(row).digest())
}

fn dictionary(array: &dyn Array) -> PyResult<Box<dyn Column>> {
    let array = array.as_any_dictionary();
    let (indexes, values) = (column(array.keys())?, column(array.values())?);
    // An integer's digest is its value, so the digests of `indexes` are the indexes.
    Ok(nullable(array.len(), move |row| values.digest(indexes.digest(row)? as usize)))
}

fn runs<T: RunEndIndexType>(array: &dyn Array) -> PyResult<Box<dyn Column>> {
    let array = array.as_run::<T>().clone();
    let values = column(array.values())?;
    Ok(nullable(array.len(), move |row| values.digest(array.get_physical_index(row))))
}
