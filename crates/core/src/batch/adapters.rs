//! Batch speed for keys that come from an iterator.

use core::convert::Infallible;

use crate::{Key, Membership};

/// Keys that are drawn from an iterator at once.
const CHUNK: usize = 1024;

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

/// The answers of `filter` for `keys`, in order.
pub fn contains_iter(
    filter: &impl Membership,
    keys: impl IntoIterator<Item: Key>,
) -> impl Iterator<Item = bool> {
    let (mut keys, mut buffer) = (keys.into_iter().fuse(), [0; CHUNK]);
    core::iter::from_fn(move || {
        let digests = gather(&mut keys, &mut buffer);
        let mut present = [false; CHUNK];
        filter.contains_many(digests, &mut present[..digests.len()]);
        (!digests.is_empty()).then(|| present.into_iter().take(digests.len()))
    })
    .flatten()
}

/// Fills `digests` from `keys` as far as both go, and returns the filled part.
#[inline]
fn gather<'a>(keys: &mut impl Iterator<Item: Key>, digests: &'a mut [u64]) -> &'a [u64] {
    let count = digests.iter_mut().zip(keys).map(|(slot, key)| *slot = key.digest()).count();
    &digests[..count]
}
