//! How racing inserts of one key agree on which of them was first.
//!
//! Bits are only ever set, each by an atomic OR, so none is lost and relaxed order is enough:
//! whoever learns that an insert has finished also sees its bits. That alone would tell two
//! threads "new" when each sets some of the bits, so inserts of one key take turns under a lock.
//! The first then sets every bit that other keys have not, and the rest find none to set.

use core::marker::PhantomData;
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::batch::lookup::Probe;
use crate::variant::{Layout, Prefetcher, Spot, test_words};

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

/// A layout's cells, as atomic words.
pub(super) struct AtomicCells<'a, L, W = AtomicU64>(&'a [W], PhantomData<L>);

impl<'a, L: Layout, W> AtomicCells<'a, L, W> {
    #[inline(always)]
    pub(super) fn new(words: &'a [W]) -> Self {
        Self(words, PhantomData)
    }
}

impl<'a, L: Layout, W: Word> Probe for AtomicCells<'a, L, W> {
    type Cell = &'a [W];

    #[inline(always)]
    fn bytes(self) -> usize {
        size_of_val(self.0)
    }

    #[inline(always)]
    fn fetch(self, cell: usize) {
        Prefetcher::new(self.0).fetch(cell * L::WORDS as usize);
    }

    #[inline(always)]
    fn cell(self, index: usize) -> Self::Cell {
        &self.0[index * L::WORDS as usize..][..L::WORDS as usize]
    }

    /// Word by word: a vector load of words that others write would be a data race.
    #[inline(always)]
    fn test_cell(self, cell: Self::Cell, picks: u64) -> bool {
        test_words::<L>(cell[..L::WORDS as usize].iter().map(W::get), picks)
    }
}

impl<L, W> Copy for AtomicCells<'_, L, W> {}

impl<L, W> Clone for AtomicCells<'_, L, W> {
    fn clone(&self) -> Self {
        *self
    }
}

/// Sets a key's bits, and tells whether the key was new. `lock` must exclude every other caller
/// with the same key.
#[inline(always)]
pub(super) fn insert<L: Layout, Guard>(
    cells: AtomicCells<'_, L, impl Word>,
    spots: impl Iterator<Item = Spot> + Clone,
    lock: impl FnOnce() -> Guard,
) -> bool {
    // Reading first keeps a key that is present from locking, or from writing to shared lines.
    let mut present = true;
    for spot in spots.clone() {
        present &= cells.test(spot);
    }
    if present {
        return false;
    }
    let _turn = lock();
    let mut new = false;
    for spot in spots {
        for (i, word) in cells.cell(spot.cell).iter().enumerate() {
            let bit = 1 << L::position(spot.picks, i);
            new |= word.or(bit) & bit == 0;
        }
    }
    new
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use alloc::sync::Arc;
    use core::sync::atomic::Ordering::Relaxed;

    use loom::sync::{Mutex, atomic::AtomicU64};

    use crate::Kind;
    use crate::variant::{Geometry, Layout, Spot, State};

    /// One word a cell, with the spots given by hand.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    struct OneWord;

    impl Layout for OneWord {
        type Cell = [u8; 8];
        const GRAIN: u64 = 1;
        const KIND: Kind = Kind::Classic;
        const GROWING_KIND: Kind = Kind::GrowingClassic;

        fn locate(_: &mut State, _: u64) -> Spot {
            unreachable!()
        }

        fn position(picks: u64, _: usize) -> u32 {
            picks as u32
        }

        fn probe_rate(_: Geometry, _: u64) -> f64 {
            unreachable!()
        }
    }

    impl super::Word for AtomicU64 {
        fn get(&self) -> u64 {
            self.load(Relaxed)
        }

        fn or(&self, mask: u64) -> u64 {
            self.fetch_or(mask, Relaxed)
        }
    }

    /// A key is its bit's position in each of two words.
    type Key = [u64; 2];
    const KEY: Key = [0, 0];

    /// Races two inserts of `KEY` and one of `other` with up to three preemptions, and checks how many
    /// of the two were told "new".
    fn race(other: Key, locked: bool, check: fn(usize)) {
        let mut model = loom::model::Builder::new();
        model.preemption_bound = Some(3);
        model.check(move || {
            let shared = Arc::new(([AtomicU64::new(0), AtomicU64::new(0)], Mutex::new(())));
            let insert = move |key: Key| {
                let (words, lock) = &*shared;
                let spots = (0..).zip(key).map(|(cell, picks)| Spot { cell, picks });
                let cells = super::AtomicCells::<OneWord, _>::new(words);
                super::insert(cells, spots, || (locked && key == KEY).then(|| lock.lock()))
            };
            let racer = |key| {
                let insert = insert.clone();
                loom::thread::spawn(move || insert(key))
            };
            let (twin, stranger) = (racer(KEY), racer(other));
            check(usize::from(insert(KEY)) + usize::from(twin.join().unwrap()));
            stranger.join().unwrap();
            assert!(!insert(KEY) && !insert(other), "a key was lost");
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
