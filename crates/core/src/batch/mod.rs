//! Batches: many keys in flight, so that their cache misses overlap.
//!
//! A batch is inlined into one function that is compiled for the CPU's vector instructions. That
//! goes for closures too: one that is not inlined is compiled without them, and is slow.

pub(crate) mod adapters;
pub(crate) mod eight;
pub(crate) mod groups;
pub(crate) mod pack;
pub(crate) mod ring;
pub(crate) mod rounds;
pub(crate) mod targets;
pub(crate) mod text;
#[cfg(target_arch = "x86_64")]
mod x86;

use alloc::vec::Vec;

use crate::cpu::Prefetcher;

/// An answer that nobody will read. A batch that writes these in place of `bool`s is compiled
/// without the work of finding them.
#[derive(Clone, Copy, Debug)]
pub struct Unread;

impl From<bool> for Unread {
    #[inline(always)]
    fn from(_: bool) -> Self {
        Self
    }
}

/// Room for `count` answers that nobody will read. It allocates nothing.
#[inline(always)]
pub fn unread(count: usize) -> Vec<Unread> {
    alloc::vec![Unread; count]
}

/// Whether `answers` are those of [`unread`]. A constant once inlined.
#[inline(always)]
pub fn is_unread<A>(_answers: &[A]) -> bool {
    size_of::<A>() == 0
}

/// Panics, with the message that every batch call has, unless there is an answer for each key.
#[track_caller]
#[inline(always)]
pub fn assert_same_length(keys: usize, answers: usize) {
    assert!(keys == answers, "{keys} keys, but room for {answers} answers");
}

/// Answers for all `keys`: by `single` calls if the batch `is_short`, and otherwise by `batch`.
#[track_caller]
#[inline(always)]
pub fn singly_or_batched<F, K, A: From<bool>>(
    is_short: bool,
    mut filter: F,
    keys: &[K],
    answers: &mut [A],
    single: impl Fn(&mut F, &K) -> bool,
    batch: impl FnOnce(F, &mut [A]),
) {
    assert_same_length(keys.len(), answers.len());
    if is_short {
        for (key, answer) in keys.iter().zip(answers) {
            *answer = single(&mut filter, key).into();
        }
    } else {
        batch(filter, answers);
    }
}

/// Starts to fetch the keys that lie a page after number `index`. The CPU does that by itself, but
/// so late that a large array of keys takes twice as long as one in the cache.
#[inline(always)]
fn prefetch_keys_after<K>(keys: &[K], index: usize) {
    Prefetcher::new(keys).fetch(index + 4096 / size_of::<K>().max(1));
}
