//! Batches of text and bytes, which are hashed in a pass of their own.
//!
//! That is a little faster than hashing among the probes, even past the cache. The text is
//! prefetched, since in a `Vec<String>` it can be anywhere in memory.

use crate::Key;
use crate::cpu::Prefetcher;

/// How many keys ahead their text is prefetched.
const AHEAD: usize = 40;

/// Keys that are hashed before any is probed.
const CHUNK: usize = 2048;

/// The most bytes that XXH3 hashes by its path for short inputs.
const SHORT: usize = 8;

/// Keys that are sorted by length at once, so that an index fits a byte.
const RUN: usize = 256;

/// Whether `keys` are text or bytes. For most types of key it is a constant once inlined.
#[inline(always)]
pub(crate) fn are_text(keys: &[impl Key]) -> bool {
    keys.first().is_some_and(|key| key.bloomlab_text().is_some())
}

/// Starts to fetch what a loop over `keys` will need some time after number `index`: the keys
/// themselves, and any text that they point to.
#[inline(always)]
pub(super) fn prefetch_after(keys: &[impl Key], index: usize) {
    super::prefetch_keys_after(keys, index);
    prefetch_text_after(keys, index);
}

/// Starts to fetch the text of a key that comes some time after number `index`, if it has any.
#[inline(always)]
pub fn prefetch_text_after(keys: &[impl Key], index: usize) {
    if let Some(text) = keys.get(index + AHEAD).and_then(Key::bloomlab_text) {
        // That is every line of up to 128 bytes. In longer text the CPU finds the rest by itself.
        for offset in [0, text.len() / 2, text.len()] {
            Prefetcher::at(text.cast::<u8>()).fetch(offset);
        }
    }
}

/// The digests of `keys`, with their text prefetched.
#[inline(always)]
pub(crate) fn digests(keys: &[impl Key]) -> impl Iterator<Item = u64> {
    keys.iter().enumerate().map(|(index, key)| {
        prefetch_after(keys, index);
        key.digest()
    })
}

/// Fills `places` with the digests of the first of `keys`.
#[inline(always)]
pub(crate) fn hash_into(keys: &[impl Key], places: &mut [u64]) {
    places.iter_mut().zip(digests(keys)).for_each(|(place, digest)| *place = digest);
}

/// Hands `batch` the digests of `keys`, some at a time, with their answers.
pub(crate) fn hash_first<A>(
    keys: &[impl Key],
    answers: &mut [A],
    mut batch: impl FnMut(&[u64], &mut [A]),
) {
    let (mut buffer, sort) = (alloc::vec![0; keys.len().min(CHUNK)], are_short_words(keys));
    for (chunk, answers) in answers.chunks_mut(CHUNK).enumerate() {
        let (keys, buffer) = (&keys[chunk * CHUNK..], &mut buffer[..answers.len()]);
        if sort {
            for (run, buffer) in buffer.chunks_mut(RUN).enumerate() {
                hash_in_order_of_length(&keys[run * RUN..], buffer);
            }
        } else {
            hash_into(keys, buffer);
        }
        batch(buffer, answers);
    }
}

/// XXH3 takes one path for up to 8 bytes and another for 9 to 16. In a list of words the choice is
/// like the toss of a coin, and its mispredicted branches take half of the time. For other keys,
/// sorting only costs time, so the first few decide whether to do it.
fn are_short_words(keys: &[impl Key]) -> bool {
    let sampled = |lengths: core::ops::RangeInclusive<usize>| {
        keys[..16].iter().filter(|key| lengths.contains(&length(key))).count()
    };
    keys.len() >= RUN && sampled(1..=SHORT) >= 3 && sampled(SHORT + 1..=2 * SHORT) >= 3
}

/// Fills `digests`, which has up to [`RUN`] places, from the front of `keys`. The shorter keys are
/// hashed first, which makes XXH3's branch predictable.
#[inline(always)]
fn hash_in_order_of_length(keys: &[impl Key], digests: &mut [u64]) {
    // Short keys fill `order` from the front and long ones from the back, with no branch.
    let (mut order, mut front, mut back) = ([0; RUN], 0u8, (digests.len() - 1) as u8);
    for (index, key) in keys[..digests.len()].iter().enumerate() {
        prefetch_after(keys, index);
        (order[usize::from(front)], order[usize::from(back)]) = (index as u8, index as u8);
        let is_short = length(key) <= SHORT;
        front = front.wrapping_add(is_short.into());
        back = back.wrapping_sub((!is_short).into());
    }
    for &index in &order[..digests.len()] {
        digests[usize::from(index)] = keys[usize::from(index)].digest();
    }
}

#[inline(always)]
fn length(key: &impl Key) -> usize {
    key.bloomlab_text().map_or(0, <*const [u8]>::len)
}
