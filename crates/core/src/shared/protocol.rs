//! How racing inserts of one key agree on which of them was first.
//!
//! Inserts only ever set bits, each by an atomic OR, so no insert can undo another. Relaxed ordering
//! is enough: a thread that learns, through any synchronisation, that an insert has finished also
//! sees its bits.
//!
//! An insert is "new" if it set a bit that was clear. Two threads that insert one key at the same
//! moment could each set some of its bits, and both would be told "new". So:
//!
//! ```text
//! if all the key's bits are set: return false     the common case takes no lock
//! lock the key's stripe                           inserts of one key now run one at a time
//! OR in each bit, and return whether any was clear
//! ```
//!
//! Whoever gets the lock first sets every missing bit, and the others find none left to set.

/// Sets a key's bits, and tells whether the key was new. `set` does so for one probe, and `lock`
/// must exclude every other caller with the same key.
#[inline(always)]
pub(super) fn insert<Probe, Guard>(
    probes: impl Iterator<Item = Probe> + Clone,
    test: impl Fn(Probe) -> bool,
    set: impl Fn(Probe) -> bool,
    lock: impl FnOnce() -> Guard,
) -> bool {
    // Reading first also keeps a key that is present from writing to lines that others share.
    let mut present = true;
    for probe in probes.clone() {
        present &= test(probe);
    }
    if present {
        return false;
    }
    let _guard = lock();
    let mut new = false;
    for probe in probes {
        new |= set(probe);
    }
    new
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use alloc::sync::Arc;
    use core::sync::atomic::Ordering::Relaxed;

    use loom::sync::{Mutex, atomic::AtomicU64};

    /// A key is its bit's position in each of two words.
    type Key = [u64; 2];
    const KEY: Key = [0, 0];

    /// Races two inserts of `KEY` and one of `other` with up to three preemptions, and checks how many
    /// of the two were told "new". One of the two sets its bits as a single call does, and one as a batch.
    fn race(other: Key, locked: bool, check: fn(usize)) {
        let mut model = loom::model::Builder::new();
        model.preemption_bound = Some(3);
        model.check(move || {
            let shared = Arc::new(([AtomicU64::new(0), AtomicU64::new(0)], Mutex::new(())));
            let insert = move |key: Key, in_batch: bool| {
                let (words, lock) = &*shared;
                let probes = words.iter().zip(key.map(|position| 1 << position));
                super::insert(
                    probes,
                    |(word, bit)| word.load(Relaxed) & bit != 0,
                    |(word, bit)| match in_batch {
                        false => word.fetch_or(bit, Relaxed) & bit == 0,
                        true if word.load(Relaxed) & bit != 0 => false,
                        true => {
                            word.fetch_or(bit, Relaxed);
                            true
                        }
                    },
                    || (locked && key == KEY).then(|| lock.lock()),
                )
            };
            let racer = |key| {
                let insert = insert.clone();
                loom::thread::spawn(move || insert(key, true))
            };
            let (twin, stranger) = (racer(KEY), racer(other));
            check(usize::from(insert(KEY, false)) + usize::from(twin.join().unwrap()));
            stranger.join().unwrap();
            assert!(!insert(KEY, false) && !insert(other, false), "a key was lost");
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
