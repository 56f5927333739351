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

use crate::batch::{assert_same_length, unread};
use crate::cpu::Prefetcher;
use crate::layout::Layout;
use crate::lines::Line;
use crate::prober::{Probe, Prober};
use crate::{Key, Membership};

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
pub fn par_digests(keys: &[impl Key + Sync], mut insert: impl FnMut(&[u64])) -> bool {
    let pays = keys.len() > TASK_KEYS && rayon::current_num_threads() > 1;
    let mut digests = Vec::new();
    for block in keys.chunks(BLOCK_KEYS).filter(|_| pays) {
        block.par_iter().with_min_len(TASK_KEYS).map(Key::digest).collect_into_vec(&mut digests);
        insert(&digests);
    }
    pays
}

/// The blocks in each thread's region of a filter of `blocks`.
pub fn region_blocks(blocks: usize) -> usize {
    blocks.div_ceil(rayon::current_num_threads().min(MOST_REGIONS))
}

/// Does as `filter.contains_many`, on rayon's threads.
#[track_caller]
pub fn par_contains_many(
    filter: &(impl Membership + Sync),
    keys: &[impl Key + Sync],
    present: &mut [bool],
) {
    assert_same_length(keys.len(), present.len());
    keys.par_chunks(TASK_KEYS)
        .zip(present.par_chunks_mut(TASK_KEYS))
        .for_each(|(keys, present)| filter.contains_many(keys, present));
}

pub(crate) fn insert<L: Layout>(prober: Prober, lines: &mut [Line], digests: &[u64]) {
    let blocks: &mut [L::Block] = must_cast_slice_mut(lines);
    if size_of_val(blocks) <= CACHED_BYTES {
        return L::insert_many(prober, blocks, digests, &mut unread(digests.len()));
    }
    let size = region_blocks(blocks.len());
    blocks.par_chunks_mut(size).enumerate().for_each(|(region, blocks)| {
        let memory = Prefetcher::new(blocks);
        dispatch!(prober.level(), simd => pipeline_within::<L>(
            prober,
            region * size..region * size + blocks.len(),
            digests,
            |block| memory.fetch(block),
            #[inline(always)]
            |probe| _ = L::set(simd, &mut blocks[probe.block], probe.positions),
        ));
    });
}

/// Calls `visit` on the probes that fall in `region`, having called `fetch` on their blocks
/// well before. Both are given blocks that count from the start of the region.
#[inline(always)]
pub fn pipeline_within<L: Layout>(
    prober: Prober,
    region: Range<usize>,
    digests: &[u64],
    fetch: impl Fn(usize),
    mut visit: impl FnMut(Probe),
) {
    let (mut queue, mut head, mut tail) = ([Probe::default(); QUEUE], 0, 0);
    for digests in digests.chunks(STEP.div_ceil(prober.probes as usize)) {
        for digest in digests {
            for Probe { block, positions } in prober.probes(digest, L::locate) {
                let block = block.wrapping_sub(region.start);
                let owned = block < region.len();
                fetch(select_unpredictable(owned, block, 0));
                queue[tail % QUEUE] = Probe { block, positions };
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
