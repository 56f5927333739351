//! Batches of short words.
//!
//! XXH3 takes one path for up to 8 bytes and another for 9 to 16. In a list of words the choice is
//! like the toss of a coin, and its mispredicted branches take half of a batch's time. Hashing the
//! shorter words first and then the longer ones makes that branch predictable. For other keys the
//! sorting only costs time, so the first few decide whether to do it.

use crate::Key;

/// The most bytes that XXH3 hashes by its path for short inputs.
const SHORT: usize = 8;

/// Keys that are sorted at once, so that an index fits a byte.
const RUN: usize = 256;

/// Whether to hash `keys` by [`in_order_of_length`]. Past the last cache it does not pay, because
/// the hashing would no longer overlap the wait for memory.
#[inline(always)]
pub(crate) fn are_short_words(keys: &[impl Key], filter_bytes: usize) -> bool {
    let sampled = |lengths: core::ops::RangeInclusive<usize>| {
        keys[..16].iter().filter(|key| lengths.contains(&key.text_len())).count()
    };
    keys.len() >= RUN
        && filter_bytes <= crate::cpu::LAST_CACHE_BYTES
        && sampled(1..=SHORT) >= 3
        && sampled(SHORT + 1..=2 * SHORT) >= 3
}

/// Hands `batch` the digests of `keys`, in their own order and some at a time, with their answers.
pub(crate) fn in_order_of_length<A>(
    keys: &[impl Key],
    answers: &mut [A],
    mut batch: impl FnMut(&[u64], &mut [A]),
) {
    let (mut digests, mut order) = ([[0; RUN]; 8], [0; RUN]);
    for (keys, answers) in keys.chunks(8 * RUN).zip(answers.chunks_mut(8 * RUN)) {
        for (keys, digests) in keys.chunks(RUN).zip(&mut digests) {
            // Short keys fill `order` from the front and long ones from the back, with no branch.
            let (mut front, mut back) = (0u8, (keys.len() - 1) as u8);
            for (index, key) in keys.iter().enumerate() {
                (order[usize::from(front)], order[usize::from(back)]) = (index as u8, index as u8);
                let is_short = key.text_len() <= SHORT;
                front = front.wrapping_add(is_short.into());
                back = back.wrapping_sub((!is_short).into());
            }
            for &index in &order[..keys.len()] {
                digests[usize::from(index)] = keys[usize::from(index)].digest();
            }
        }
        batch(&digests.as_flattened()[..keys.len()], answers);
    }
}
