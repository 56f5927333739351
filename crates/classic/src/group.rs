//! One probe for each of eight keys: the unit of a batch.

use core::cell::Cell;

use bloomlab_core::kit::{Answers, Eight, Targets, eight, prefetch_eight};
use fearless_simd::Simd;

use crate::bits::Word;

/// The bitmap as words of 2⁶ bits.
pub(crate) type Words<'a, W> = Targets<'a, W, 6>;

/// `W` is a [`Word`] to look up in, or a `Cell` of one to insert into, since two keys can have the
/// same word.
#[repr(C, align(64))]
pub(crate) struct Group<'a, W> {
    words: [&'a W; 8],
    /// Each has just its probe's bit set.
    masks: Eight,
}

impl<'a, W> Group<'a, W> {
    #[inline(always)]
    pub(crate) fn blank(words: Words<'a, W>) -> Self {
        Self { words: [words.first(); 8], masks: [0; 8] }
    }

    /// [`locate`](crate::bits::locate) for each state.
    #[inline(always)]
    pub(crate) fn locate(simd: impl Simd, words: Words<'a, W>, states: &mut Eight) -> Self {
        let (words, bits) = words.draw(simd, states);
        Self { words, masks: eight(|i| 1 << (bits[i] % 64)) }
    }

    #[inline(always)]
    pub(crate) fn fetch(&self) {
        prefetch_eight(&self.words);
    }
}

impl Group<'_, Word> {
    /// Which probes pass.
    #[inline(always)]
    pub(crate) fn test(&self) -> Answers {
        Answers::from_fn(
            #[inline(always)]
            |i| u64::from_le_bytes(*self.words[i]) & self.masks[i] != 0,
        )
    }
}

impl Group<'_, Cell<Word>> {
    /// Sets the bit of probe number `i`, and tells whether it was clear.
    #[inline(always)]
    pub(crate) fn set(&self, i: usize) -> bool {
        let old = u64::from_le_bytes(self.words[i].get());
        self.words[i].set((old | self.masks[i]).to_le_bytes());
        old & self.masks[i] == 0
    }
}

impl<W> Copy for Group<'_, W> {}

impl<W> Clone for Group<'_, W> {
    fn clone(&self) -> Self {
        *self
    }
}
