//! Large inserts into a filter that is far past the cache.
//!
//! Made in their own order, the probes each cost a trip to memory. Instead, each is appended to a
//! bin for its region of the bitmap. The bins fill at about the same pace, and when one is full, all
//! are emptied in one *sweep* through the bitmap, which is what memory does fastest. A full bin has
//! four probes for each line of its region, so one fetch of a line serves them all.

use alloc::vec::Vec;
use core::mem;

use bloomlab_core::kit::{LINE_BITS, Lines, MAX_HASHES, Prefetcher, Prober, start_eight};
use bloomlab_core::{Key, dispatch};
use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::Simd;

use crate::bits::Word;
use crate::group::Words;
use crate::insert;

/// 512 KiB, so that a region fits the second-level cache, and the bins are few enough for each one's
/// end to stay in the first.
const REGION_BITS: u64 = 1 << 22;
const REGION_BYTES: usize = (REGION_BITS / 8) as usize;
const REGION_LINES: usize = (REGION_BITS / LINE_BITS) as usize;

/// The probes in a full bin, each a `u32`: just under a quarter of the region's size. It is not a
/// power of two, or all the bins would compete for the same few sets of the cache.
const BIN: usize = REGION_BYTES / 4 / 4 - 48;

/// A smaller bitmap is in the last cache so often that sorting gains nothing.
const LEAST_BITS: u64 = 8 * (96 << 20);

/// How many groups of eight probes are located at once, before they go to their bins.
const LOCATED: usize = MAX_HASHES as usize;

/// A bitmap, and probes that wait to be made in it. The last are made when it is dropped, so none
/// is lost even if the caller's iterator panics.
pub(crate) struct Binned<'a> {
    prober: Prober,
    words: &'a mut [Word],
    /// Each bin's probes, as bit numbers within its region.
    bins: Lines,
    /// How many probes each bin holds.
    fills: Vec<u32>,
}

impl<'a> Binned<'a> {
    /// The fewest keys on which bins save time, if any. They take fresh memory and a pass over the whole
    /// bitmap, so a batch needs eight probes for each of its lines.
    pub(crate) fn least_keys(prober: Prober) -> Option<usize> {
        let keys = 8 * (prober.range / LINE_BITS) / u64::from(prober.probes);
        (prober.range >= LEAST_BITS).then_some(keys as usize)
    }

    /// `None` if the memory for the bins cannot be had.
    pub(crate) fn new(prober: Prober, words: &'a mut [Word]) -> Option<Self> {
        let count = prober.range.div_ceil(REGION_BITS) as usize;
        let bins = Lines::zeroed((count * BIN).div_ceil(16) as u64).ok()?;
        Some(Self { prober, words, bins, fills: alloc::vec![0; count] })
    }

    pub(crate) fn insert(&mut self, keys: &[impl Key]) {
        let (groups, rest) = keys.as_chunks();
        dispatch!(self.prober.level(), simd => self.sort(simd, groups));
        rest.iter().for_each(|key| _ = insert::one(self.prober, self.words, key));
    }

    #[inline(always)]
    fn sort(&mut self, simd: impl Simd, keys: &[[impl Key; 8]]) {
        let prober = self.prober;
        let mut bits = [[0; 8]; LOCATED];
        let run = LOCATED / prober.probes as usize;
        for first in (0..keys.len()).step_by(run) {
            let targets = Words::new(self.words, prober.range);
            let mut count = 0;
            for i in first..keys.len().min(first + run) {
                let mut states = start_eight(simd, prober.seed, &keys[i..]);
                for _ in 0..prober.probes {
                    bits[count % LOCATED] = targets.draw(simd, &mut states).1;
                    count += 1;
                }
            }
            let mut waiting = bits[..count].as_flattened();
            while let Some(rest) = self.append(waiting) {
                self.sweep();
                waiting = rest;
            }
        }
    }

    /// Puts `bits` in their bins. If one fills a bin, it stops, and returns those that follow.
    #[inline(always)]
    fn append<'b>(&mut self, bits: &'b [u64]) -> Option<&'b [u64]> {
        let (bins, fills): (&mut [u32], _) =
            (cast_slice_mut(self.bins.words_mut()), &mut self.fills[..]);
        let memory = Prefetcher::new(bins);
        for (i, &bit) in bits.iter().enumerate() {
            let bin = (bit / REGION_BITS) as usize;
            let (place, fill) = (bin * BIN + fills[bin] as usize, fills[bin] + 1);
            fills[bin] = fill;
            bins[place] = (bit % REGION_BITS) as u32;
            // There are too many bins for the CPU to see that each is written in order.
            memory.fetch(place + 8);
            if fill == BIN as u32 {
                return Some(&bits[i + 1..]);
            }
        }
        None
    }

    /// Empties every bin. While it works in one region, it prefetches the next.
    #[inline(never)]
    fn sweep(&mut self) {
        let bins = cast_slice::<_, u32>(self.bins.words()).chunks(BIN);
        let regions = self.words.as_flattened_mut().chunks_mut(REGION_BYTES);
        for ((region, bin), fill) in regions.zip(bins).zip(&mut self.fills) {
            let (probes, memory) = (&bin[..mem::take(fill) as usize], Prefetcher::new(region));
            for (line, probes) in probes.chunks((probes.len() / REGION_LINES).max(1)).enumerate() {
                memory.fetch(REGION_BYTES + 64 * line.min(REGION_LINES));
                Prefetcher::new(probes).fetch(512);
                for &bit in probes {
                    region[bit as usize / 8] |= 1 << (bit % 8);
                }
            }
        }
    }
}

impl Drop for Binned<'_> {
    fn drop(&mut self) {
        self.sweep();
    }
}
