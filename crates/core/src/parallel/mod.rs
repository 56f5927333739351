//! Batches on rayon's threads.
//!
//! Lookups just split the keys. Inserts have to keep two threads from writing to one block, and do
//! so without atomics or copies of the filter, in two steps:
//!
//! 1. Each task locates its share of the keys, and sorts their probes by region of the filter.
//! 2. Each region goes to one task, which makes all the probes that fall in it.
//!
//! The steps overlap: while one run of keys is being inserted, which waits for memory, the next is
//! being sorted, which does not. A layout can replace both, by [`Layout::par_insert`].
//!
//! Passing a probe from core to core costs about as much as looking at an integer four times. So up
//! to four threads each look at all the integers, and pick out the probes of their own region.

pub(crate) mod probes;
mod sorted;

use alloc::vec::Vec;

use bytemuck::must_cast_slice_mut;
use rayon::prelude::*;

use self::probes::{Probes, Source};
use self::sorted::{Sorted, gather, select};
use crate::batch::{assert_same_length, text, unread};
use crate::cpu::{LAST_CACHE_BYTES, Prefetcher};
use crate::layout::Layout;
use crate::lines::Line;
use crate::prober::Prober;
use crate::{Key, Membership, dispatch};

/// Keys, or probes, in one task: enough to dwarf handing the task over.
const TASK: usize = 1 << 13;

/// Up to this many threads, each picks its probes from all of a batch of integers.
const FEW_THREADS: usize = 4;

/// Past this many threads, memory sets the pace.
const MOST_THREADS: usize = 64;

/// Does as `filter.contains_many`, on rayon's threads.
#[track_caller]
pub fn par_contains_many(
    filter: &(impl Membership + Sync),
    keys: &[impl Key + Sync],
    present: &mut [bool],
) {
    assert_same_length(keys.len(), present.len());
    keys.par_chunks(2 * TASK)
        .zip(present.par_chunks_mut(2 * TASK))
        .for_each(|(keys, present)| filter.contains_many(keys, present));
}

/// Hashes `keys` on all threads, and hands their digests to `insert`, a run at a time. Returns
/// false, having done nothing, if threads would not repay their start.
pub fn par_digests(keys: &[impl Key + Sync], mut insert: impl FnMut(&[u64]) + Send) -> bool {
    let hash = |keys: &[_], digests: &mut Vec<u64>| {
        digests.resize(keys.len(), 0);
        (keys.par_chunks(TASK).zip(digests.par_chunks_mut(TASK)))
            .for_each(|(keys, digests)| text::hash_into(keys, digests));
    };
    overlapped(keys, TASK * 4 * threads(), hash, |digests| insert(digests))
}

/// Sorts the probes of `keys` by region, and hands them to `insert`, a run at a time. Returns as
/// [`par_digests`] does.
pub fn par_probes<L: Layout>(
    prober: Prober,
    region_blocks: usize,
    keys: &[impl Key + Sync],
    mut insert: impl FnMut(Probes<'_>) + Send,
) -> bool {
    // The first unit of each region, and the least stepped state that draws it.
    let region_units = region_blocks as u64 * u64::from(64 * L::WORDS) / L::UNIT_BITS;
    let borders = (1..).map(|region| region * region_units).take_while(|&unit| unit < prober.range);
    let least_state = |unit| (u128::from(unit) << 64).div_ceil(prober.range.into()) as u64;
    let thresholds: Vec<_> = borders.map(least_state).collect();

    let mut insert = |source: Source<'_>| insert(Probes { prober, region_blocks, source });

    if threads() <= FEW_THREADS && threads_pay(keys) && !text::are_text(keys) {
        for keys in keys.chunks(64 * TASK) {
            insert(&|region, visit| {
                let least = region.checked_sub(1).map_or(0, |border| thresholds[border]);
                let greatest = thresholds.get(region).map_or(u64::MAX, |next| next - 1);
                select::<L>(prober, least..=greatest, keys, visit);
            });
        }
        return true;
    }

    // With more regions a task takes more keys, so that each region's share stays long.
    let task_keys = TASK * (threads() / 2).clamp(1, 4) / prober.probes as usize;
    let sort = |keys: &[_], tasks: &mut Vec<Sorted>| {
        tasks.resize_with(keys.len().div_ceil(task_keys), Sorted::default);
        (keys.par_chunks(task_keys).zip(tasks)).for_each_init(Vec::new, |scratch, (keys, task)| {
            task.refill::<L>(prober, &thresholds, keys, scratch)
        });
    };
    overlapped(keys, task_keys * threads().max(16), sort, |tasks| {
        insert(&|region, visit| gather(tasks, region, visit))
    })
}

fn threads_pay<K>(keys: &[K]) -> bool {
    keys.len() > 2 * TASK && threads() > 1
}

/// Runs `prepare` on each run of keys while `insert` takes what it made of the run before.
fn overlapped<K: Sync, T: Send + Sync>(
    keys: &[K],
    run: usize,
    prepare: impl Fn(&[K], &mut Vec<T>) + Sync,
    mut insert: impl FnMut(&[T]) + Send,
) -> bool {
    if !threads_pay(keys) {
        return false;
    }
    // Entering the pool once spares each run a wait for a thread to wake.
    rayon::scope(|_| {
        let (mut ready, mut next) = (Vec::new(), Vec::new());
        for keys in keys.chunks(run) {
            rayon::join(|| insert(&ready), || prepare(keys, &mut next));
            core::mem::swap(&mut ready, &mut next);
        }
        insert(&ready);
    });
    true
}

/// The blocks in each thread's region of a filter of `blocks`.
pub fn region_blocks(blocks: usize) -> usize {
    blocks.div_ceil(threads())
}

fn threads() -> usize {
    rayon::current_num_threads().min(MOST_THREADS)
}

/// Inserts into a plain bitmap. Returns as [`par_digests`] does.
pub(crate) fn insert<L: Layout>(
    prober: Prober,
    lines: &mut [Line],
    keys: &[impl Key + Sync],
) -> bool {
    let blocks: &mut [L::Block] = must_cast_slice_mut(lines);
    if L::par_insert(prober, blocks, keys) {
        return true;
    }
    // In the cache one core inserts about as fast as all do, so only the hashing is shared out.
    if size_of_val(blocks) <= LAST_CACHE_BYTES {
        return par_digests(keys, |digests| {
            L::insert_many(prober, blocks, digests, &mut unread(digests.len()))
        });
    }
    let size = region_blocks(blocks.len());
    par_probes::<L>(prober, size, keys, |probes| {
        blocks.par_chunks_mut(size).enumerate().for_each(|(region, blocks)| {
            let memory = Prefetcher::new(blocks);
            dispatch!(prober.level(), simd => probes.visit::<L>(
                simd,
                region,
                |block| memory.fetch(block),
                #[inline(always)]
                |probe| _ = L::set(simd, &mut blocks[probe.block], probe.positions),
            ));
        });
    })
}
