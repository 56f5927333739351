//! Batches: each bin is prefetched well before its turn, so that the cache misses overlap.
//!
//! A batch makes two passes. The first runs the kernel on every fingerprint, and only notes those
//! that meet a crowded bin, so its loop has no calls and keeps all it needs in registers. The
//! second takes the noted ones through the slow path in `crowded`.
//!
//! The result is that of single calls in order. The table is a multiset, so order matters only to
//! the answers of inserts that share a fingerprint. Inserts never make a bucket less crowded, so
//! once one of those is put off, the later ones are too.

use bloomlab_core::kit::{Prefetcher, unread};
use fearless_simd::{Simd, dispatch};

use super::Table;
use super::kernels::Kernel;
use crate::batch::{AHEAD, BATCH, Batch};
use crate::shape::{Fingerprint, LANES};

/// The positions in a batch of the fingerprints that met a crowded bin.
struct PutOff {
    positions: [u16; BATCH],
    len: usize,
}

impl PutOff {
    #[inline(always)]
    fn new() -> Self {
        Self { positions: [0; BATCH], len: 0 }
    }

    #[inline(always)]
    fn push(&mut self, position: usize) {
        self.positions[self.len % BATCH] = position as u16;
        self.len += 1;
    }

    fn iter(&self) -> impl Iterator<Item = usize> {
        self.positions[..self.len].iter().map(|&position| usize::from(position))
    }
}

impl<S: Simd> Kernel<S> {
    /// Asks for every cache line that the bin of `fingerprint` lies in.
    #[inline(always)]
    fn prefetch(self, memory: Prefetcher<u64>, fingerprint: Fingerprint) {
        let start = self.shape.words_of(self.shape.bin_of(fingerprint)).start;
        let last_word = self.shape.bin_words() - 1;
        for line in 0..last_word / LANES + 1 {
            memory.fetch(start + line * LANES);
        }
        // Only a bin of exactly one line is sure not to reach into one more.
        if last_word != LANES - 1 {
            memory.fetch(start + last_word);
        }
    }

    /// Calls `visit` with each position and its fingerprint, having prefetched the bin.
    #[inline(always)]
    fn first_pass(
        self,
        memory: Prefetcher<u64>,
        batch: &Batch,
        put_off: &mut PutOff,
        mut visit: impl FnMut(Self, usize, Fingerprint) -> Option<()>,
    ) {
        self.specialised(
            #[inline(always)]
            |kernel| {
                for &fingerprint in batch.iter().take(AHEAD) {
                    kernel.prefetch(memory, fingerprint);
                }
                // Each fingerprint is read three iterations early. Otherwise its load can stall
                // behind earlier stores to bins, whose addresses depend on earlier fingerprints.
                let padded = batch.padded();
                let mut loaded = [padded[0], padded[1], padded[2]];
                for (position, ahead) in padded.windows(AHEAD + 1).enumerate() {
                    let fingerprint = loaded[0];
                    loaded = [loaded[1], loaded[2], ahead[3]];
                    kernel.prefetch(memory, ahead[AHEAD]);
                    if visit(kernel, position, fingerprint).is_none() {
                        put_off.push(position);
                    }
                }
            },
        );
    }
}

impl Table {
    pub(crate) fn contains_many(&self, batch: &Batch, present: &mut [bool]) {
        let mut put_off = PutOff::new();
        dispatch!(self.level(), simd => {
            let (words, present) = (self.words(), &mut present[..batch.len()]);
            self.kernel(simd).first_pass(
                Prefetcher::new(words),
                batch,
                &mut put_off,
                #[inline(always)]
                |kernel, at, fingerprint| {
                    kernel.contains(words, fingerprint).map(|found| present[at] = found)
                },
            );
        });
        put_off.iter().for_each(|at| present[at] = self.contains_crowded(batch[at]));
    }

    pub(crate) fn insert_many(&mut self, batch: &Batch) {
        self.insert_batch(batch, &mut unread(batch.len()));
    }

    pub(crate) fn insert_and_report(&mut self, batch: &Batch, new: &mut [bool]) {
        self.insert_batch(batch, new);
    }

    fn insert_batch(&mut self, batch: &Batch, new: &mut [impl From<bool>]) {
        let mut put_off = PutOff::new();
        dispatch!(self.level(), simd => {
            let (kernel, words) = (self.kernel(simd), self.words_mut());
            let new = &mut new[..batch.len()];
            kernel.first_pass(
                Prefetcher::new(words),
                batch,
                &mut put_off,
                #[inline(always)]
                |kernel, at, fingerprint| {
                    kernel.insert(words, fingerprint).map(|is_new| new[at] = is_new.into())
                },
            );
        });
        self.stored += (batch.len() - put_off.len) as u64;
        put_off.iter().for_each(|at| new[at] = self.insert_crowded(batch[at]).into());
        self.grow_if_due();
    }

    /// Returns how many it removed.
    pub(crate) fn remove_many(&mut self, batch: &Batch) -> usize {
        let mut put_off = PutOff::new();
        let removed = dispatch!(self.level(), simd => {
            let (kernel, words) = (self.kernel(simd), self.words_mut());
            let mut removed = 0;
            kernel.first_pass(
                Prefetcher::new(words),
                batch,
                &mut put_off,
                #[inline(always)]
                |kernel, _, fingerprint| {
                    kernel.remove(words, fingerprint).map(|found| removed += usize::from(found))
                },
            );
            removed
        });
        self.stored -= removed as u64;
        removed + put_off.iter().filter(|&at| self.remove_crowded(batch[at])).count()
    }
}
