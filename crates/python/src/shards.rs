//! Which shard a key belongs to. Stored shards rest on this, so it may not change.

use std::num::NonZeroU64;

use bloomlab::Key;
use pyo3::prelude::*;

use crate::run::Run;

/// The digest of each of `keys`, as a NumPy array. A null gets 0.
#[pyfunction]
pub fn digests<'py>(keys: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    for_each_digest(keys, |digest| digest)
}

/// The shard of each of `keys`, out of `shards`, as a NumPy array. A null gets 0.
///
/// The digest is hashed again, since an integer's is the integer itself, and so that a key's shard
/// says nothing about its place in the shard's filter.
#[pyfunction]
pub fn shards_of<'py>(keys: &Bound<'py, PyAny>, shards: NonZeroU64) -> PyResult<Bound<'py, PyAny>> {
    for_each_digest(keys, |digest| digest.to_le_bytes().digest() % shards)
}

fn for_each_digest<'py>(
    keys: &Bound<'py, PyAny>,
    answer: impl Fn(u64) -> u64 + Sync,
) -> PyResult<Bound<'py, PyAny>> {
    Run::answering(&mut |_, digests, answers| {
        answers.iter_mut().zip(digests).for_each(|(slot, &digest)| *slot = answer(digest));
        Ok(())
    })
    .ask(keys)
}
