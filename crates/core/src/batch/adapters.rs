//! Batch speed for keys that come from an iterator.

use core::convert::Infallible;

use crate::Key;

/// Keys that are drawn from an iterator at once.
pub(crate) const CHUNK: usize = 1024;

/// Hands the digests of `keys` to `batch`, some at a time. As a `u64` is its own digest, a filter
/// takes them as it would the keys.
#[inline]
pub fn in_batches(keys: impl IntoIterator<Item: Key>, mut batch: impl FnMut(&[u64])) {
    let Ok(()) = try_in_batches::<Infallible>(keys, |digests| {
        batch(digests);
        Ok(())
    });
}

/// As [`in_batches`], until `batch` fails.
#[inline]
pub fn try_in_batches<E>(
    keys: impl IntoIterator<Item: Key>,
    mut batch: impl FnMut(&[u64]) -> Result<(), E>,
) -> Result<(), E> {
    let (mut keys, mut buffer) = (keys.into_iter(), [0; CHUNK]);
    loop {
        let digests = gather(&mut keys, &mut buffer);
        batch(digests)?;
        if digests.len() < CHUNK {
            return Ok(());
        }
    }
}

/// Fills `digests` from `keys` as far as both go, and returns the filled part.
#[inline]
pub(crate) fn gather<'a>(keys: &mut impl Iterator<Item: Key>, digests: &'a mut [u64]) -> &'a [u64] {
    let count = digests.iter_mut().zip(keys).map(|(slot, key)| *slot = key.digest()).count();
    &digests[..count]
}
