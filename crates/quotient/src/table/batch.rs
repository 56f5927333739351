//! Batches: each bin is prefetched well before its turn, so that the cache misses overlap.
//!
//! A batch makes two passes. The first runs the kernel on every fingerprint, and only notes those
//! that meet a crowded bin, so its loop has no calls and keeps all it needs in registers. The
//! second takes the noted ones the long way.
//!
//! The result is that of single calls in order. The table is a multiset, so order matters only to
//! the answers of inserts that share a fingerprint. Inserts never make a bucket less crowded, so
//! once one of those is put off, the later ones are too.

use bloomlab_core::kit::{Prefetcher, unread};
use fearless_simd::{Simd, dispatch};

use super::kernels::Kernel;
use super::{BATCH, Table};
use crate::shape::{Fingerprint, LANES};

/// How many fingerprints ahead a bin is prefetched.
const AHEAD: usize = 64;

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
        fingerprints: &[Fingerprint],
        put_off: &mut PutOff,
        mut visit: impl FnMut(Self, usize, Fingerprint) -> Option<()>,
    ) {
        self.specialised(
            #[inline(always)]
            |kernel| {
                for &fingerprint in fingerprints.iter().take(AHEAD) {
                    kernel.prefetch(memory, fingerprint);
                }
                for (position, &fingerprint) in fingerprints.iter().enumerate() {
                    if let Some(&later) = fingerprints.get(position + AHEAD) {
                        kernel.prefetch(memory, later);
                    }
                    if visit(kernel, position, fingerprint).is_none() {
                        put_off.push(position);
                    }
                }
            },
        );
    }
}

/// Each of these takes up to [`BATCH`] fingerprints.
impl Table {
    pub(crate) fn contains_many(&self, fingerprints: &[Fingerprint], present: &mut [bool]) {
        let mut put_off = PutOff::new();
        dispatch!(self.level(), simd => {
            let (words, present) = (self.words(), &mut present[..fingerprints.len()]);
            self.kernel(simd).first_pass(
                Prefetcher::new(words),
                fingerprints,
                &mut put_off,
                #[inline(always)]
                |kernel, at, fingerprint| {
                    kernel.contains(words, fingerprint).map(|found| present[at] = found)
                },
            );
        });
        put_off.iter().for_each(|at| present[at] = self.contains_crowded(fingerprints[at]));
    }

    pub(crate) fn insert_many(&mut self, fingerprints: &[Fingerprint]) {
        self.insert_batch(fingerprints, &mut unread(fingerprints.len()));
    }

    pub(crate) fn insert_and_report(&mut self, fingerprints: &[Fingerprint], new: &mut [bool]) {
        self.insert_batch(fingerprints, new);
    }

    fn insert_batch(&mut self, fingerprints: &[Fingerprint], new: &mut [impl From<bool>]) {
        let mut put_off = PutOff::new();
        dispatch!(self.level(), simd => {
            let (kernel, words) = (self.kernel(simd), self.words_mut());
            let new = &mut new[..fingerprints.len()];
            kernel.first_pass(
                Prefetcher::new(words),
                fingerprints,
                &mut put_off,
                #[inline(always)]
                |kernel, at, fingerprint| {
                    kernel.insert(words, fingerprint).map(|is_new| new[at] = is_new.into())
                },
            );
        });
        self.stored += (fingerprints.len() - put_off.len) as u64;
        put_off.iter().for_each(|at| new[at] = self.insert_crowded(fingerprints[at]).into());
        self.grow_if_due();
    }

    /// Returns how many it removed.
    pub(crate) fn remove_many(&mut self, fingerprints: &[Fingerprint]) -> usize {
        let mut put_off = PutOff::new();
        let removed = dispatch!(self.level(), simd => {
            let (kernel, words) = (self.kernel(simd), self.words_mut());
            let mut removed = 0;
            kernel.first_pass(
                Prefetcher::new(words),
                fingerprints,
                &mut put_off,
                #[inline(always)]
                |kernel, _, fingerprint| {
                    kernel.remove(words, fingerprint).map(|found| removed += usize::from(found))
                },
            );
            removed
        });
        self.stored -= removed as u64;
        removed + put_off.iter().filter(|&at| self.remove_crowded(fingerprints[at])).count()
    }
}
