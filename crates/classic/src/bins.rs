//! Large inserts into a filter that is far past the cache.
//!
//! Made in their own order, the probes each cost a trip to memory. Instead, each is appended to a
//! bin for its region of the bitmap. The bins fill at about the same pace, and when one is full, all
//! are emptied in one *sweep* through the bitmap, which is what memory does fastest. A full bin has
//! four probes for each line of its region, so one fetch of a line serves them all.

use alloc::vec::Vec;
use core::slice;

use bloomlab_core::kit::{LINE_BITS, Lines, MAX_HASHES, Prefetcher, Prober, start_eight};
use bloomlab_core::{Key, dispatch};
use bytemuck::{cast_slice, cast_slice_mut};

use crate::bits::Word;
use crate::group::Words;
use crate::insert;

/// 512 KiB, so that a region fits the second-level cache, and the bins are few enough for each one's
/// end to stay in the first.
const REGION_BITS: u64 = 1 << 22;
const REGION_BYTES: usize = (REGION_BITS / 8) as usize;
const REGION_LINES: usize = (REGION_BITS / LINE_BITS) as usize;

/// A smaller bitmap is in the last cache so often that sorting gains nothing.
const LEAST_BITS: u64 = 8 * (96 << 20);

/// How many groups of eight probes are located at once, before they go to their bins.
const LOCATED: usize = MAX_HASHES as usize;

/// The most threads that fill bins at once.
const MOST_SETS: usize = 30;

/// How many probes ahead a bin is prefetched as it is written, and as it is read.
const WRITE_AHEAD: usize = 8;
const READ_AHEAD: usize = 512;

/// The probes that a bin holds, if `sets` sets of bins together take under a quarter of the bitmap's
/// size. It is an odd number of lines, or all bins would compete for the same part of the cache.
const fn room(sets: usize) -> usize {
    16 * ((REGION_LINES / 4 / sets - 2) | 1)
}

const _: () = assert!(room(MOST_SETS) >= 8 * LOCATED, "or a repeated key would never fit a bin");

/// The fewest keys on which bins save time, if any. They take fresh memory and a pass over the whole
/// bitmap, so a batch needs eight probes for each of its lines.
pub(crate) fn least_keys(prober: Prober) -> Option<usize> {
    let keys = 8 * (prober.range / LINE_BITS) / u64::from(prober.probes);
    (prober.range >= LEAST_BITS).then_some(keys as usize)
}

/// Whether bins save time on a batch of `keys` keys.
pub(crate) fn pay_for(prober: Prober, keys: usize) -> bool {
    least_keys(prober).is_some_and(|least| keys >= least)
}

/// A bin for each region.
struct Bins {
    /// Each bin's probes, as bit numbers within its region.
    probes: Lines,
    /// How many probes each bin holds, and how many it can.
    fills: Vec<u32>,
    room: usize,
}

impl Bins {
    /// One of `sets` sets. `None` if the memory cannot be had.
    fn new(prober: Prober, sets: usize) -> Option<Self> {
        let (count, room) = (prober.range.div_ceil(REGION_BITS), room(sets));
        let probes = Lines::zeroed(count * (room / 16) as u64).ok()?;
        Some(Self { probes, fills: alloc::vec![0; count as usize], room })
    }

    fn clear(&mut self) {
        self.fills.fill(0);
    }

    /// Takes the probes of `keys` until a bin is full, and returns the keys that are left. Some
    /// probes of those may have been taken, but making a probe twice does no harm.
    fn fill_from<'k, K: Key>(
        &mut self,
        prober: Prober,
        words: &[Word],
        mut keys: &'k [[K; 8]],
    ) -> &'k [[K; 8]] {
        let (targets, mut bits) = (Words::new(words, prober.range), [[0; 8]; LOCATED]);
        dispatch!(prober.level(), simd => {
            while !keys.is_empty() {
                let (run, mut count) = (keys.len().min(LOCATED / prober.probes as usize), 0);
                for i in 0..run {
                    let mut states = start_eight(simd, prober.seed, &keys[i..]);
                    for _ in 0..prober.probes {
                        bits[count % LOCATED] = targets.draw(simd, &mut states).1;
                        count += 1;
                    }
                }
                if !self.append(bits[..count].as_flattened()) {
                    break;
                }
                keys = &keys[run..];
            }
            keys
        })
    }

    /// Puts `bits` in their bins, and tells whether all found room.
    #[inline(always)]
    fn append(&mut self, bits: &[u64]) -> bool {
        let probes: &mut [u32] = cast_slice_mut(self.probes.words_mut());
        let (fills, room, memory) = (&mut self.fills[..], self.room, Prefetcher::new(probes));
        for &bit in bits {
            let bin = (bit / REGION_BITS) as usize;
            let fill = fills[bin] as usize;
            if fill == room {
                return false;
            }
            fills[bin] += 1;
            probes[bin * room + fill] = (bit % REGION_BITS) as u32;
            // There are too many bins for the CPU to see that each is written in order.
            memory.fetch(bin * room + fill + WRITE_AHEAD);
        }
        true
    }

    fn of_region(&self, region: usize) -> &[u32] {
        &cast_slice(self.probes.words())[region * self.room..][..self.fills[region] as usize]
    }
}

/// Makes the probes of all `sets` in `bytes`, which start at region number `first`. While it works in
/// one region, it prefetches the next.
#[inline(never)]
fn sweep(sets: &[Bins], first: usize, bytes: &mut [u8]) {
    for (number, region) in (first..).zip(bytes.chunks_mut(REGION_BYTES)) {
        let bins = || sets.iter().map(|set| set.of_region(number));
        let probes_a_line = (bins().map(<[_]>::len).sum::<usize>() / REGION_LINES).max(1);
        let (memory, mut next_regions_line) = (Prefetcher::new(region), 0);
        for bin in bins() {
            for probes in bin.chunks(probes_a_line) {
                memory.fetch(REGION_BYTES + 64 * next_regions_line.min(REGION_LINES));
                next_regions_line += 1;
                Prefetcher::new(probes).fetch(READ_AHEAD);
                for &bit in probes {
                    region[bit as usize / 8] |= 1 << (bit % 8);
                }
            }
        }
    }
}

/// A bitmap, and probes that wait to be made in it. The last are made when it is dropped, so none
/// is lost even if the caller's iterator panics.
pub(crate) struct Binned<'a> {
    prober: Prober,
    words: &'a mut [Word],
    bins: Bins,
}

impl<'a> Binned<'a> {
    /// `None` if the memory for the bins cannot be had.
    pub(crate) fn new(prober: Prober, words: &'a mut [Word]) -> Option<Self> {
        Some(Self { prober, words, bins: Bins::new(prober, 1)? })
    }

    pub(crate) fn insert(&mut self, keys: &[impl Key]) {
        let (mut groups, rest) = keys.as_chunks();
        rest.iter().for_each(|key| _ = insert::one(self.prober, self.words, key));
        while let left @ [_, ..] = self.bins.fill_from(self.prober, self.words, groups) {
            self.flush();
            groups = left;
        }
    }

    fn flush(&mut self) {
        sweep(slice::from_ref(&self.bins), 0, self.words.as_flattened_mut());
        self.bins.clear();
    }
}

impl Drop for Binned<'_> {
    fn drop(&mut self) {
        self.flush();
    }
}

/// Each thread fills bins of its own from its share of the keys, and then all share the sweep. Returns
/// false, having done nothing, if the memory for the bins cannot be had.
#[cfg(feature = "rayon")]
pub(crate) fn par_insert(prober: Prober, words: &mut [Word], keys: &[impl Key + Sync]) -> bool {
    use rayon::prelude::*;

    /// The regions in one task of a sweep. The first is not prefetched.
    const REGIONS: usize = 16;

    let threads = rayon::current_num_threads().min(MOST_SETS);
    let Some(mut sets) =
        Option::<Vec<_>>::from_iter((0..threads).map(|_| Bins::new(prober, threads)))
    else {
        return false;
    };
    let (groups, rest) = keys.as_chunks();
    rest.iter().for_each(|key| _ = insert::one(prober, words, key));
    let mut shares = Vec::from_iter(groups.chunks(groups.len().div_ceil(threads).max(1)));
    while shares.iter().any(|share| !share.is_empty()) {
        (sets.par_iter_mut().zip(&mut shares)).for_each(|(bins, share)| {
            bins.clear();
            *share = bins.fill_from(prober, words, share);
        });
        (words.as_flattened_mut().par_chunks_mut(REGIONS * REGION_BYTES).enumerate())
            .for_each(|(task, bytes)| sweep(&sets, task * REGIONS, bytes));
    }
    true
}
