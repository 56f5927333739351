//! A bitmap that is read and written only through atomic words.

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fearless_simd::Simd;

use crate::Key;
use crate::batch::ring::pipeline;
use crate::batch::rounds::contains_key_by_key;
use crate::cpu::{CACHED_BYTES, Prefetcher};
use crate::layout::Layout;
use crate::lines::Line;
use crate::prober::{Probe, Prober};

/// The blocks of a layout. Their words are little-endian in memory, as in a plain filter.
#[derive(Clone, Copy)]
pub(super) struct AtomicBlocks<'a, L>(&'a [AtomicU64], PhantomData<L>);

impl<'a, L: Layout> AtomicBlocks<'a, L> {
    #[inline(always)]
    pub(super) fn new(words: &'a [AtomicU64]) -> Self {
        Self(words, PhantomData)
    }

    #[inline(always)]
    pub(super) fn fetch(self, block: usize) {
        Prefetcher::new(self.0).fetch(block * L::WORDS as usize);
    }

    /// Word by word: a vector load of words that other threads write would be a data race.
    #[inline(always)]
    pub(super) fn test(self, probe: Probe) -> bool {
        let words = self.block(probe.block).iter().map(|word| u64::from_le(word.load(Relaxed)));
        words.enumerate().fold(1, |all, (i, word)| all & word >> L::position(probe.positions, i))
            != 0
    }

    /// Sets a probe's bits, and tells whether any was clear.
    #[inline(always)]
    pub(super) fn set(self, probe: Probe) -> bool {
        let mut new = false;
        for (i, word) in self.block(probe.block).iter().enumerate() {
            let bit = (1u64 << L::position(probe.positions, i)).to_le();
            new |= word.fetch_or(bit, Relaxed) & bit == 0;
        }
        new
    }

    /// As [`set`](Self::set), but it skips the bits that are set, since an atomic OR costs many times
    /// a load. That suits a block that was prefetched. While one is still on its way, the CPU cannot
    /// predict how often this loops, and so cannot start on the next key.
    #[inline(always)]
    pub(super) fn set_missing(self, probe: Probe) -> bool {
        let (words, mut missing) = (self.block(probe.block), 0u32);
        let bit = |i: usize| (1u64 << L::position(probe.positions, i)).to_le();
        for (i, word) in words.iter().enumerate() {
            missing |= u32::from(word.load(Relaxed) & bit(i) == 0) << i;
        }
        let new = missing != 0;
        while missing != 0 {
            let i = missing.trailing_zeros() as usize;
            words[i].fetch_or(bit(i), Relaxed);
            missing &= missing - 1;
        }
        new
    }

    /// Looks up a batch: keys of one probe through the ring, and others in rounds.
    #[inline(always)]
    pub(super) fn contains_many(
        self,
        simd: impl Simd,
        prober: Prober,
        keys: &[impl Key],
        present: &mut [bool],
    ) {
        if prober.probes == 1 {
            return pipeline(
                prober,
                keys,
                present,
                L::locate,
                |block| self.fetch(block),
                #[inline(always)]
                |probes| self.test(probes[0]),
            );
        }
        let fetch = (size_of_val(self.0) > CACHED_BYTES).then_some(|block| self.fetch(block));
        contains_key_by_key(
            simd,
            prober,
            keys,
            present,
            L::locate,
            fetch,
            #[inline(always)]
            |probe| self.test(probe),
        );
    }

    /// Sets the bits that `lines` have.
    pub(super) fn merge(self, lines: &[Line]) {
        for (word, bytes) in self.0.iter().zip(lines.as_flattened().as_chunks().0) {
            // An atomic OR costs many times a load, so it is made only where it changes something.
            let bits = u64::from_ne_bytes(*bytes);
            if bits & !word.load(Relaxed) != 0 {
                word.fetch_or(bits, Relaxed);
            }
        }
    }

    pub(super) fn clear(self) {
        self.0.iter().for_each(|word| word.store(0, Relaxed));
    }

    /// A copy of the bitmap, a piece at a time.
    pub(super) fn snapshot(self) -> impl Iterator<Item = Vec<Line>> {
        self.0.as_chunks::<8>().0.chunks(1024).map(|piece| {
            let copy = |line: &[AtomicU64; 8]| line.each_ref().map(|word| word.load(Relaxed));
            piece.iter().map(|line| bytemuck::must_cast(copy(line))).collect()
        })
    }

    #[inline(always)]
    fn block(self, index: usize) -> &'a [AtomicU64] {
        &self.0[index * L::WORDS as usize..][..L::WORDS as usize]
    }
}
