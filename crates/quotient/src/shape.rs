//! How a fingerprint divides into a bin, a bucket and a remainder.
//!
//! ```text
//!  high bits                                            low bits
//! |          bin          | bucket: 6 bits |      remainder      |
//! ```
//!
//! A key's fingerprint never changes. Resizing only moves the dividing lines: with one bit less
//! of remainder, there are twice as many bins.

use core::ops::Range;

use bloomlab_core::Error;
use bloomlab_core::kit::{Geometry, LINE_BITS, MAX_BITS, out_of_range};

/// The buckets in a bin, and its slots too: one for each bit of a word.
pub(crate) const SLOTS: u64 = 64;

/// The bits of a fingerprint that choose a bucket within a bin.
pub(crate) const BUCKET_BITS: u32 = SLOTS.ilog2();

/// The words of a bin that come before its planes.
pub(crate) const HEADER_WORDS: usize = 2;

/// The words in a vector, and in a cache line.
pub(crate) const LANES: usize = 8;

/// The remainder with which a bin is one cache line. It suits a rate of 1%.
pub(crate) const ONE_LINE_BITS: u32 = (LANES - HEADER_WORDS) as u32;

/// There are at most this many different fingerprints, so that no shift by a width overflows.
pub(crate) const MAX_RANGE: u64 = 1 << 63;

/// The widest remainder: that of a single bin which covers [`MAX_RANGE`].
pub(crate) const MAX_REMAINDER_BITS: u32 = MAX_RANGE.ilog2() - BUCKET_BITS;

/// The words in the widest bin.
pub(crate) const MAX_BIN_WORDS: usize = HEADER_WORDS + MAX_REMAINDER_BITS as usize;

/// The most copies of one fingerprint that take a slot each. A few repeats are cheapest in slots,
/// and many as a count.
pub(crate) const MAX_COPIES: u32 = 8;

/// The most keys that a bin is planned to hold, on average. About one bin in ten is then full, and
/// 0.6% of keys are in the spare. A higher load saves little, as the spare grows, and costs time.
pub(crate) const PLANNED_LOAD: u64 = 54;

/// A filter at its full size waits for this load before it doubles, so that a few repeats or extra
/// keys do not double its memory.
const MAX_LOAD: u64 = 58;

/// All that the filter keeps of a key: a hash below [`Shape::range`].
pub(crate) type Fingerprint = u64;

/// Where a fingerprint belongs within its bin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) bucket: u32,
    pub(crate) remainder: u64,
}

/// The size of a table, and so the way that it divides fingerprints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    /// How many different fingerprints there are. It sets the false-positive rate.
    pub(crate) range: u64,
    /// The bits of a fingerprint that a slot stores. It sets the size.
    pub(crate) remainder_bits: u32,
}

impl Shape {
    /// The most bins that can have remainders of this width, which is at most the widest.
    pub(crate) fn most_bins(remainder_bits: u32) -> u64 {
        MAX_RANGE >> (BUCKET_BITS + remainder_bits)
    }

    /// The shape of `bins` whole bins, unless that is none or too many.
    pub(crate) fn of_bins(bins: u64, remainder_bits: u32) -> Option<Self> {
        let is_possible = (1..=Self::most_bins(remainder_bits)).contains(&bins);
        is_possible.then(|| Self { range: (bins * SLOTS) << remainder_bits, remainder_bits })
    }

    /// The shape that a file's header, or a builder, gives as `bits` and `hashes`.
    pub(crate) fn of_geometry(Geometry { bits, hashes }: Geometry) -> Result<Self, Error> {
        if !(1..=MAX_REMAINDER_BITS).contains(&hashes) {
            return Err(out_of_range(
                "hashes",
                hashes,
                format_args!("from 1 to {MAX_REMAINDER_BITS}"),
            ));
        }
        let bin_bits = (HEADER_WORDS as u64 + u64::from(hashes)) * SLOTS;
        let most = Self::most_bins(hashes).min(MAX_BITS / bin_bits) * bin_bits;
        Self::of_bins(bits / bin_bits, hashes)
            .filter(|_| bits % bin_bits == 0 && bits <= most)
            .ok_or_else(|| {
                out_of_range(
                    "bits",
                    bits,
                    format_args!("a multiple of {bin_bits}, from {bin_bits} to {most}"),
                )
            })
    }

    /// The inverse of [`of_geometry`](Self::of_geometry), unless no machine could hold the bins.
    pub(crate) fn geometry(self) -> Result<Geometry, Error> {
        match u64::try_from(self.bits()) {
            Ok(bits @ ..=MAX_BITS) => Ok(Geometry { bits, hashes: self.remainder_bits }),
            _ => Err(Error::Allocation { bytes: self.bits() / 8 }),
        }
    }

    /// How many bins there are. Fingerprints may reach only the lower part of the last.
    pub(crate) fn bins(self) -> u64 {
        self.bin_of(self.range - 1) + 1
    }

    pub(crate) fn slots(self) -> u64 {
        self.bins() * SLOTS
    }

    /// The bits in all the bins.
    pub(crate) fn bits(self) -> u128 {
        u128::from(self.bins()) * self.bin_words() as u128 * u128::from(u64::BITS)
    }

    /// The cache lines that the bins take.
    pub(crate) fn lines(self) -> u64 {
        self.bits().div_ceil(LINE_BITS.into()) as u64
    }

    /// The words in one bin.
    #[inline(always)]
    pub(crate) fn bin_words(self) -> usize {
        HEADER_WORDS + self.remainder_bits as usize
    }

    /// The bits of a fingerprint below those that choose its bin.
    #[inline(always)]
    pub(crate) fn entry_bits(self) -> u32 {
        BUCKET_BITS + self.remainder_bits
    }

    #[inline(always)]
    pub(crate) fn bin_of(self, fingerprint: Fingerprint) -> u64 {
        fingerprint >> self.entry_bits()
    }

    /// Where bin number `bin` is among the table's words.
    #[inline(always)]
    pub(crate) fn words_of(self, bin: u64) -> Range<usize> {
        let start = bin as usize * self.bin_words();
        start..start + self.bin_words()
    }

    /// The fingerprints that belong to bin number `bin`.
    #[inline(always)]
    pub(crate) fn fingerprints_of(self, bin: u64) -> Range<Fingerprint> {
        bin << self.entry_bits()..(bin + 1) << self.entry_bits()
    }

    #[inline(always)]
    pub(crate) fn entry_of(self, fingerprint: Fingerprint) -> Entry {
        Entry {
            bucket: ((fingerprint >> self.remainder_bits) % SLOTS) as u32,
            remainder: fingerprint & ((1 << self.remainder_bits) - 1),
        }
    }

    /// Puts a fingerprint together again.
    #[inline(always)]
    pub(crate) fn fingerprint(self, bin: u64, entry: Entry) -> Fingerprint {
        (bin * SLOTS + u64::from(entry.bucket)) << self.remainder_bits | entry.remainder
    }

    /// Runs `work` on this shape, compiled once for each common number of vectors in a bin. With
    /// that number known, loops over the vectors unroll and their bounds checks go.
    #[inline(always)]
    pub(crate) fn specialised<T>(self, mut work: impl FnMut(Self) -> T) -> T {
        if self.remainder_bits == ONE_LINE_BITS {
            return work(Self { remainder_bits: ONE_LINE_BITS, ..self });
        }
        // This is the same shape, in a form from which the compiler can count the vectors.
        let last_word = self.bin_words() - 1;
        let with_vectors = |vectors: usize| {
            let words = (vectors - 1) * LANES + last_word % LANES + 1;
            Self { remainder_bits: (words - HEADER_WORDS) as u32, ..self }
        };
        match last_word / LANES + 1 {
            2 => work(with_vectors(2)),
            3 => work(with_vectors(3)),
            4 => work(with_vectors(4)),
            _ => work(self),
        }
    }

    /// The shape with twice the bins, unless the remainder has no bit left to give.
    pub(crate) fn doubled(self) -> Option<Self> {
        Some(Self { remainder_bits: self.remainder_bits.checked_sub(1)?, ..self })
    }

    /// The shape that can double no more.
    pub(crate) fn largest(self) -> Self {
        Self { remainder_bits: 0, ..self }
    }

    /// The shape with half the bins, unless there is only one.
    pub(crate) fn halved(self) -> Option<Self> {
        (self.bins() > 1).then_some(Self { remainder_bits: self.remainder_bits + 1, ..self })
    }

    /// This shape, halved for as long as `stored` fingerprints stay within its limit.
    pub(crate) fn shrunk_for(mut self, stored: u64, full_size: Self) -> Self {
        while let Some(half) = self.halved().filter(|half| stored <= half.limit(full_size)) {
            self = half;
        }
        self
    }

    /// How many fingerprints give the bins an average of `load` each.
    pub(crate) fn at_load(self, load: u64) -> u64 {
        let fingerprints = (u128::from(self.range) * u128::from(load)) >> self.entry_bits();
        fingerprints as u64
    }

    /// The most fingerprints that it takes before it doubles, in a filter of `full_size`.
    pub(crate) fn limit(self, full_size: Self) -> u64 {
        match self.remainder_bits {
            0 => u64::MAX,
            bits if bits > full_size.remainder_bits => self.at_load(PLANNED_LOAD),
            _ => self.at_load(MAX_LOAD),
        }
    }
}
