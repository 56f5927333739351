//! Lookup, insert and remove in the common case, which touches one bin and nothing else.
//!
//! Each is written once, for single calls and batches, and compiled for every vector path. All
//! that they call is inlined, since a function that is not would be compiled without the vector
//! instructions. Each returns `None`, having changed nothing, if it needs the spare or a count.

use fearless_simd::Simd;

use crate::bins::{Bin, LANES};
use crate::cpu::Cpu;
use crate::shape::{Fingerprint, HEADER_WORDS, MAX_COPIES, ONE_LINE_BITS, Shape};

/// What a kernel keeps in registers.
#[derive(Clone, Copy)]
pub(super) struct Kernel<S> {
    pub(super) cpu: Cpu<S>,
    pub(super) shape: Shape,
}

impl<S: Simd> Kernel<S> {
    /// Runs `work`, compiled once for each common number of vectors in a bin. With that number
    /// known, the loops over vectors unroll and their bounds checks go.
    #[inline(always)]
    pub(super) fn specialised<T>(self, mut work: impl FnMut(Self) -> T) -> T {
        let with_bits =
            |remainder_bits| Self { shape: Shape { remainder_bits, ..self.shape }, ..self };
        let last_word = self.shape.bin_words() - 1;
        // This is the width that it has, in a form from which the compiler can count the vectors.
        let with_vectors = |vectors: usize| {
            with_bits((((vectors - 1) * LANES + last_word % LANES) + 1 - HEADER_WORDS) as u32)
        };
        if self.shape.remainder_bits == ONE_LINE_BITS {
            return work(with_bits(ONE_LINE_BITS));
        }
        match last_word / LANES + 1 {
            2 => work(with_vectors(2)),
            3 => work(with_vectors(3)),
            4 => work(with_vectors(4)),
            _ => work(self),
        }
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
        let run = bin.run(self.cpu, entry.bucket);
        if bin.is_full() || !run.is_shorter_than(MAX_COPIES) {
            return None;
        }
        Some(bin.remove(self.cpu, run, entry))
    }
}
