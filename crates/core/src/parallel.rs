//! Batches on rayon's threads.
//!
//! To insert, each thread owns a region of the filter, locates every key, and makes the probes
//! that fall in its region. Locating costs a fraction of a cache miss, and less than it does to
//! sort the probes and hand them between cores. There are no atomics and no copies of the filter.

use alloc::vec::Vec;
use core::hint::select_unpredictable;
use core::ops::Range;

use bytemuck::must_cast_slice_mut;
use fearless_simd::dispatch;
use rayon::prelude::*;

use crate::Key;
use crate::variant::{Layout, Line, Prefetcher, Prober, Spot, unread};

/// Keys that one task looks up: enough to dwarf handing the task over.
const TASK_KEYS: usize = 1 << 14;

/// Keys that are digested, once for all threads, before they are inserted.
const BLOCK_KEYS: usize = 1 << 18;

/// With more regions than this, a thread does little but locate other threads' keys.
const MOST_REGIONS: usize = 8;

/// A bitmap this small stays in the last cache, where locating is most of the work. Only the
/// digests are then shared out.
const CACHED_BYTES: usize = 16 << 20;

/// A region's probes wait in a queue: so many are located at a time, and so many stay prefetched.
const STEP: usize = 32;
const AHEAD: usize = 64;
const QUEUE: usize = 256;

/// Hands the digests of `keys` to `insert`, a block at a time. Returns false, having done
/// nothing, if threads would not repay their start.
pub(crate) fn in_blocks(keys: &[impl Key + Sync], mut insert: impl FnMut(&[u64])) -> bool {
    let pays = keys.len() > TASK_KEYS && rayon::current_num_threads() > 1;
    let mut digests = Vec::new();
    for block in keys.chunks(BLOCK_KEYS).filter(|_| pays) {
        block.par_iter().with_min_len(TASK_KEYS).map(Key::digest).collect_into_vec(&mut digests);
        insert(&digests);
    }
    pays
}

/// The cells in each thread's region of a filter of `cells`.
pub fn region_cells(cells: usize) -> usize {
    cells.div_ceil(rayon::current_num_threads().min(MOST_REGIONS))
}

impl<L: Layout> Prober<L> {
    pub(crate) fn par_contains_many(
        self,
        lines: &[Line],
        keys: &[impl Key + Sync],
        out: &mut [bool],
    ) {
        keys.par_chunks(TASK_KEYS)
            .zip(out.par_chunks_mut(TASK_KEYS))
            .for_each(|(keys, out)| self.contains_many(lines, keys, out));
    }

    pub(crate) fn par_insert_many(self, lines: &mut [Line], digests: &[u64]) {
        if size_of_val(lines) <= CACHED_BYTES {
            return self.insert_many(lines, digests, &mut unread(digests.len()));
        }
        let cells: &mut [L::Cell] = must_cast_slice_mut(lines);
        let size = region_cells(cells.len());
        cells.par_chunks_mut(size).enumerate().for_each(|(region, cells)| {
            let memory = Prefetcher::new(cells);
            dispatch!(self.level(), simd => self.pipeline_within(
                region * size..region * size + cells.len(),
                digests,
                |cell| memory.fetch(cell),
                #[inline(always)]
                |spot| _ = L::set(simd, &mut cells[spot.cell], spot.picks),
            ));
        });
    }

    /// Calls `visit` on the probes that fall in `region`, having called `fetch` on their cells
    /// well before. Both are given cells that count from the start of the region.
    #[inline(always)]
    pub fn pipeline_within(
        self,
        region: Range<usize>,
        digests: &[u64],
        fetch: impl Fn(usize),
        mut visit: impl FnMut(Spot),
    ) {
        let (mut queue, mut head, mut tail) = ([Spot::default(); QUEUE], 0, 0);
        for digests in digests.chunks(STEP.div_ceil(self.probes as usize)) {
            for digest in digests {
                for Spot { cell, picks } in self.spots(digest) {
                    let cell = cell.wrapping_sub(region.start);
                    let owned = cell < region.len();
                    fetch(select_unpredictable(owned, cell, 0));
                    queue[tail % QUEUE] = Spot { cell, picks };
                    tail += usize::from(owned);
                }
            }
            while tail - head > AHEAD {
                visit(queue[head % QUEUE]);
                head += 1;
            }
        }
        for index in head..tail {
            visit(queue[index % QUEUE]);
        }
    }
}
