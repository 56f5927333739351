//! Lookup, insert and remove in the common case, which touches one bin and nothing else.
//!
//! Each is written once, for single calls and batches, and compiled for every vector path. All
//! that they call is inlined, since a function that is not would be compiled without the vector
//! instructions. Each returns `None`, having changed nothing, if it needs the spare or a count.

use fearless_simd::Simd;

use crate::bins::Bin;
use crate::cpu::Cpu;
use crate::shape::{Fingerprint, MAX_COPIES, Shape};

/// What a kernel keeps in registers.
#[derive(Clone, Copy)]
pub(super) struct Kernel<S> {
    pub(super) cpu: Cpu<S>,
    pub(super) shape: Shape,
}

impl<S: Simd> Kernel<S> {
    /// Runs `work` through [`Shape::specialised`].
    #[inline(always)]
    pub(super) fn specialised<T>(self, mut work: impl FnMut(Self) -> T) -> T {
        self.shape.specialised(
            #[inline(always)]
            |shape| work(Self { shape, ..self }),
        )
    }

    #[inline(always)]
    pub(super) fn bin(self, words: &[u64], fingerprint: Fingerprint) -> Bin<&[u64]> {
        Bin(&words[self.shape.words_of(self.shape.bin_of(fingerprint))])
    }

    #[inline(always)]
    pub(super) fn bin_mut(self, words: &mut [u64], fingerprint: Fingerprint) -> Bin<&mut [u64]> {
        Bin(&mut words[self.shape.words_of(self.shape.bin_of(fingerprint))])
    }

    #[inline(always)]
    pub(super) fn contains(self, words: &[u64], fingerprint: Fingerprint) -> Option<bool> {
        let (bin, entry) = (self.bin(words, fingerprint), self.shape.entry_of(fingerprint));
        let run = bin.run(self.cpu, entry.bucket);
        if run.may_have_spilled() {
            return None;
        }
        Some(bin.find(self.cpu, run, entry.remainder) != 0)
    }

    /// Stores a copy, and tells whether it is the first.
    #[inline(always)]
    pub(super) fn insert(self, words: &mut [u64], fingerprint: Fingerprint) -> Option<bool> {
        let (mut bin, entry) = (self.bin_mut(words, fingerprint), self.shape.entry_of(fingerprint));
        let run = bin.run(self.cpu, entry.bucket);
        if bin.is_full() || !run.is_shorter_than(MAX_COPIES) {
            return None;
        }
        // A batch that does not report has no use for this, and the compiler leaves it out.
        let is_new = bin.find(self.cpu, run, entry.remainder) == 0;
        bin.insert(self.cpu, run, entry);
        Some(is_new)
    }

    /// Takes a copy out, and tells whether there was one.
    #[inline(always)]
    pub(super) fn remove(self, words: &mut [u64], fingerprint: Fingerprint) -> Option<bool> {
        let (mut bin, entry) = (self.bin_mut(words, fingerprint), self.shape.entry_of(fingerprint));
        let run = bin.existing_run(self.cpu, entry.bucket);
        if bin.is_full() || !run.is_shorter_than(MAX_COPIES) {
            return None;
        }
        Some(bin.remove(self.cpu, run, entry))
    }
}
