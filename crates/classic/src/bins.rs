//! Large inserts into a filter that is far past the cache.
//!
//! Made in their own order, the probes each cost a trip to memory. Instead, each is appended to a
//! bin for its region of the bitmap. When a bin is full, its region is read straight through, which
//! is what memory does fastest, and all its probes are made while it is in the cache. A full bin
//! has four probes for each line of its region, so one fetch of a line serves them all.

use alloc::vec::Vec;
use core::hint::black_box;

use bloomlab_core::kit::{LINE_BITS, Lines, MAX_HASHES, Prober, start_eight};
use bloomlab_core::{Key, dispatch};
use bytemuck::cast_slice_mut;
use fearless_simd::Simd;

use crate::bits::Word;
use crate::group::Words;
use crate::insert;

/// 512 KiB, so that a region fits the second-level cache, and the bins are few enough for each one's
/// end to stay in the first.
const REGION_BITS: u64 = 1 << 22;

/// The probes in a full bin, each a `u32`: just under a quarter of the region's size. It is not a
/// power of two, or all the bins would compete for the same few sets of the cache.
const BIN: usize = (REGION_BITS / 32 / 4) as usize - 48;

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
    /// Where in `bins` each bin's next probe goes.
    ends: Vec<usize>,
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
        Some(Self { prober, words, bins, ends: (0..count).map(|bin| bin * BIN).collect() })
    }

    pub(crate) fn insert(&mut self, keys: &[impl Key]) {
        let (groups, rest) = keys.as_chunks();
        dispatch!(self.prober.level(), simd => self.sort(simd, groups));
        rest.iter().for_each(|key| _ = insert::one(self.prober, self.words, key));
    }

    #[inline(always)]
    fn sort(&mut self, simd: impl Simd, keys: &[[impl Key; 8]]) {
        let (prober, words, ends) = (self.prober, &mut *self.words, &mut self.ends[..]);
        let probes: &mut [u32] = cast_slice_mut(self.bins.words_mut());
        let mut bits = [[0; 8]; LOCATED];
        for keys in keys.chunks(LOCATED / prober.probes as usize) {
            let targets = Words::new(words, prober.range);
            let mut count = 0;
            for keys in keys {
                let mut states = start_eight(simd, prober.seed, keys);
                for _ in 0..prober.probes {
                    bits[count % LOCATED] = targets.draw(simd, &mut states).1;
                    count += 1;
                }
            }
            for &bit in bits[..count].as_flattened() {
                let bin = (bit / REGION_BITS) as usize;
                let end = ends[bin];
                probes[end] = (bit % REGION_BITS) as u32;
                ends[bin] = end + 1;
                if end + 1 == (bin + 1) * BIN {
                    set_in_region(words, bin, &probes[bin * BIN..=end]);
                    ends[bin] = bin * BIN;
                }
            }
        }
    }
}

impl Drop for Binned<'_> {
    fn drop(&mut self) {
        let probes: &[u32] = cast_slice_mut(self.bins.words_mut());
        for (bin, &end) in self.ends.iter().enumerate() {
            set_in_region(self.words, bin, &probes[bin * BIN..end]);
        }
    }
}

#[inline(never)]
fn set_in_region(words: &mut [Word], region: usize, probes: &[u32]) {
    const BYTES: usize = (REGION_BITS / 8) as usize;
    let bytes = &mut words.as_flattened_mut()[region * BYTES..];
    // Reading the region in order pulls it into the cache. That is not worth it for a bin that is
    // nearly empty, as the last can be.
    if probes.len() > BYTES / 128 {
        black_box(bytes.iter().take(BYTES).step_by(64).fold(0, |all, byte| all ^ byte));
    }
    for &bit in probes {
        bytes[bit as usize / 8] |= 1 << (bit % 8);
    }
}
