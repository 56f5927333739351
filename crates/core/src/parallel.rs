//! Batches on rayon's threads.

use alloc::vec::Vec;

use bytemuck::must_cast_slice_mut;
use fearless_simd::dispatch;
use rayon::prelude::*;

use crate::Key;
use crate::variant::{Layout, Line, Prefetcher, Prober, Spot};

/// Keys that one task looks up: enough to dwarf handing the task over.
const TASK_KEYS: usize = 1 << 14;

/// Probes that a thread sorts before all threads turn to making them. They stay in the cache.
const SORTED_PROBES: usize = 1 << 16;

/// How many probes ahead a region prefetches.
const AHEAD: usize = 48;

/// Whether threads repay their start on this many keys.
pub(crate) fn pays(keys: usize) -> bool {
    keys > TASK_KEYS && rayon::current_num_threads() > 1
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

    pub(crate) fn par_insert_many(self, lines: &mut [Line], keys: &[impl Key + Sync]) {
        let cells: &mut [L::Cell] = must_cast_slice_mut(lines);
        self.par_scatter(keys, cells.len(), |sorted| {
            cells.par_chunks_mut(sorted.region_cells).enumerate().for_each(|(region, cells)| {
                let memory = Prefetcher::new(cells);
                dispatch!(self.level(), simd => sorted.visit(
                    region,
                    |cell| memory.fetch(cell),
                    #[inline(always)]
                    |spot| { L::set(simd, &mut cells[spot.cell], spot.picks); },
                ));
            });
        });
    }

    /// Sorts the probes of `keys` by region, a block of keys at a time, and hands each block to
    /// `apply`. One thread can then own each region, with no atomics and no copy of the filter.
    pub fn par_scatter(
        self,
        keys: &[impl Key + Sync],
        cells: usize,
        mut apply: impl FnMut(&Sorted),
    ) {
        let threads = rayon::current_num_threads();
        let region_cells = cells.div_ceil(8 * threads).next_power_of_two();
        let shift = region_cells.trailing_zeros();
        let lists = alloc::vec![alloc::vec![Vec::new(); cells.div_ceil(region_cells)]; threads];
        let mut sorted = Sorted { region_cells, lists };

        let share = SORTED_PROBES / self.probes as usize;
        for block in keys.chunks(share * threads) {
            sorted.lists.iter_mut().flatten().for_each(Vec::clear);
            let shares = block.par_chunks(block.len().div_ceil(threads));
            shares.zip(&mut sorted.lists).for_each(|(keys, regions)| {
                for key in keys {
                    for Spot { cell, picks } in self.spots(key) {
                        regions[cell >> shift]
                            .push(Spot { cell: cell & (region_cells - 1), picks });
                    }
                }
            });
            apply(&sorted);
        }
    }
}

/// A block of probes, sorted by the region of the filter that they fall in.
#[derive(Debug)]
pub struct Sorted {
    /// The cells in each region but the last.
    pub region_cells: usize,
    /// For each thread that sorted, a list for each region.
    lists: Vec<Vec<Vec<Spot>>>,
}

impl Sorted {
    /// Calls `visit` on the probes of one region, having called `fetch` on their cells well
    /// before. Cells count from the start of the region.
    #[inline(always)]
    pub fn visit(&self, region: usize, fetch: impl Fn(usize), mut visit: impl FnMut(Spot)) {
        for regions in &self.lists {
            let spots = &regions[region];
            spots.iter().take(AHEAD).for_each(|spot| fetch(spot.cell));
            for (i, &spot) in spots.iter().enumerate() {
                if let Some(later) = spots.get(i + AHEAD) {
                    fetch(later.cell);
                }
                visit(spot);
            }
        }
    }
}
