//! How racing inserts of one key agree on which of them was first.
//!
//! Bits are only ever set, each by an atomic OR, so none is lost and relaxed order is enough:
//! whoever learns that an insert has finished also sees its bits. That alone would tell two
//! threads "new" when each sets some of the bits, so inserts of one key take turns under a lock.
//! The first then sets every bit that other keys have not, and the rest find none to set.

use core::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// An atomic word, so that the model checker can run this code on its own.
pub(super) trait Word {
    fn get(&self) -> u64;
    /// Sets the bits of `mask`, and returns the word as it was.
    fn or(&self, mask: u64) -> u64;
}

/// Words are little-endian in memory, as in a plain filter.
impl Word for AtomicU64 {
    #[inline(always)]
    fn get(&self) -> u64 {
        u64::from_le(self.load(Relaxed))
    }

    #[inline(always)]
    fn or(&self, mask: u64) -> u64 {
        u64::from_le(self.fetch_or(mask.to_le(), Relaxed))
    }
}

/// Sets a key's bits, each given as a word and a position, and tells whether the key was new.
/// `lock` must exclude every other caller with the same key.
#[inline(always)]
pub(super) fn insert<'a, W: Word + 'a, Guard>(
    bits: impl Iterator<Item = (&'a W, u32)> + Clone,
    lock: impl FnOnce() -> Guard,
) -> bool {
    // Reading first keeps a key that is present from locking, or from writing to shared lines.
    if bits.clone().fold(1, |all, (word, at)| all & (word.get() >> at)) != 0 {
        return false;
    }
    let _turn = lock();
    bits.fold(false, |new, (word, at)| new | (word.or(1 << at) & (1 << at) == 0))
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use alloc::vec::Vec;
    use core::sync::atomic::Ordering::Relaxed;

    use loom::sync::{Arc, Mutex, atomic::AtomicU64};

    impl super::Word for AtomicU64 {
        fn get(&self) -> u64 {
            self.load(Relaxed)
        }

        fn or(&self, mask: u64) -> u64 {
            self.fetch_or(mask, Relaxed)
        }
    }

    /// A key is its bit's position in each of two words.
    type Key = [u32; 2];
    const KEY: Key = [0, 0];

    /// Races two inserts of `KEY` and one of `other` in every interleaving, and checks how many
    /// of the two were told "new".
    fn race(other: Key, locked: bool, check: fn(usize)) {
        let mut model = loom::model::Builder::new();
        model.preemption_bound = Some(3);
        model.check(move || {
            let words = Arc::new([AtomicU64::new(0), AtomicU64::new(0)]);
            let locks = Arc::new([Mutex::new(()), Mutex::new(())]);
            let threads: Vec<_> = [KEY, KEY, other]
                .into_iter()
                .map(|key| {
                    let (words, locks) = (words.clone(), locks.clone());
                    loom::thread::spawn(move || {
                        let lock = || locked.then(|| locks[usize::from(key == KEY)].lock());
                        let new = super::insert(words.iter().zip(key), lock);
                        let mut bits = words.iter().zip(key);
                        assert!(bits.all(|(word, at)| word.load(Relaxed) >> at & 1 == 1), "lost");
                        new && key == KEY
                    })
                })
                .collect();
            check(threads.into_iter().map(|thread| usize::from(thread.join().unwrap())).sum());
        });
    }

    #[test]
    fn exactly_one_insert_is_new_whichever_bit_another_key_shares() {
        for other in [[0, 1], [1, 0], [1, 1]] {
            race(other, true, |new| assert_eq!(new, 1));
        }
    }

    #[test]
    #[should_panic = "both were new"]
    fn the_model_finds_the_race_when_the_lock_is_left_out() {
        race([1, 1], false, |new| assert!(new < 2, "both were new"));
    }
}
