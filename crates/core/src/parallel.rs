//! Batches on rayon's threads.
//!
//! Lookups just split the keys. Inserts have to keep two threads from writing to one block, and do
//! so without atomics or copies of the filter, in two steps:
//!
//! 1. Each task locates its share of the keys, and sorts their probes by region of the filter.
//! 2. Each region goes to one task, which makes all the probes that fall in it.
//!
//! A probe is handled twice however many threads there are. The steps overlap: while one run of
//! keys is being inserted, which waits for memory, the next is being sorted, which does not.

use alloc::vec;
use alloc::vec::Vec;

use bytemuck::must_cast_slice_mut;
use fearless_simd::dispatch;
use rayon::prelude::*;

use crate::batch::ring::{AHEAD, ring};
use crate::batch::{Unread, assert_same_length, unread};
use crate::cpu::Prefetcher;
use crate::hash::State;
use crate::layout::Layout;
use crate::lines::Line;
use crate::prober::{Probe, Prober};
use crate::{Key, Membership};

/// Keys, or probes, in one task: enough to dwarf handing the task over.
const TASK: usize = 1 << 13;

/// The tasks in a run: enough to keep every thread busy, and few enough to stay in the cache.
fn tasks_in_run() -> usize {
    4 * rayon::current_num_threads().min(REGIONS)
}

/// The most regions, and so the most threads that can insert at once.
const REGIONS: usize = 64;

/// A bitmap this small stays in the last cache, where sorting a probe costs more than making it.
/// Only the hashing of its keys is then shared out.
const CACHED_BYTES: usize = 16 << 20;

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
        keys.par_iter().with_min_len(TASK).map(Key::digest).collect_into_vec(digests);
    };
    overlapped(keys, TASK * tasks_in_run(), hash, |digests| insert(digests))
}

/// Sorts the probes of `keys` by region, and hands them to `insert`, a run at a time. Returns as
/// [`par_digests`] does.
pub fn par_probes<L: Layout>(
    prober: Prober,
    region_blocks: usize,
    keys: &[impl Key + Sync],
    mut insert: impl FnMut(&[Sorted]) + Send,
) -> bool {
    let task_keys = TASK / prober.probes as usize;
    let sort = |keys: &[_], tasks: &mut Vec<Sorted>| {
        tasks.resize_with(keys.len().div_ceil(task_keys), Sorted::new);
        (keys.par_chunks(task_keys).zip(tasks))
            .for_each(|(keys, task)| task.refill::<L>(prober, region_blocks.ilog2(), keys));
    };
    overlapped(keys, task_keys * tasks_in_run(), sort, |tasks| insert(tasks))
}

/// Runs `prepare` on each run of keys while `insert` takes what it made of the run before.
fn overlapped<K: Sync, T: Send + Sync>(
    keys: &[K],
    run: usize,
    prepare: impl Fn(&[K], &mut Vec<T>) + Sync,
    mut insert: impl FnMut(&[T]) + Send,
) -> bool {
    if keys.len() <= 2 * TASK || rayon::current_num_threads() == 1 {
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

/// The blocks in each region of a filter of `blocks`: a power of two.
pub fn region_blocks(blocks: usize) -> usize {
    blocks.div_ceil(REGIONS).next_power_of_two()
}

/// One task's probes, sorted by region. Each is kept as the state that it is drawn from, which is
/// half the size of the probe itself.
#[derive(Debug)]
pub struct Sorted {
    states: Vec<u64>,
    /// Where each region's states start, and after those, where the last region's end.
    starts: [u16; REGIONS + 1],
}

impl Sorted {
    fn new() -> Self {
        Self { states: vec![0; TASK], starts: [0; REGIONS + 1] }
    }

    /// A counting sort.
    fn refill<L: Layout>(&mut self, prober: Prober, shift: u32, keys: &[impl Key]) {
        let (mut states, mut regions, mut count) = ([0; TASK], [0; TASK], 0);
        let mut sizes = [0; REGIONS];
        for key in keys {
            let mut state = prober.start(key);
            for _ in 0..prober.probes {
                states[count % TASK] = state.0;
                let region = (L::locate(&mut state, prober.range).block >> shift) % REGIONS;
                regions[count % TASK] = region as u8;
                sizes[region] += 1;
                count += 1;
            }
        }
        for (region, size) in sizes.into_iter().enumerate() {
            self.starts[region + 1] = self.starts[region] + size;
        }
        let (mut next, sorted) = (self.starts, &mut self.states[..TASK]);
        for (&state, &region) in states.iter().zip(&regions).take(count) {
            let next = &mut next[usize::from(region) % REGIONS];
            sorted[usize::from(*next) % TASK] = state;
            *next += 1;
        }
    }
}

/// Calls `visit` on the probes that fall in `region`, having called `fetch` on their blocks well
/// before. Both are given blocks that count from the start of the region.
#[inline(always)]
pub fn visit_region<L: Layout>(
    prober: Prober,
    tasks: &[Sorted],
    (region, region_blocks): (usize, usize),
    fetch: impl Fn(usize),
    mut visit: impl FnMut(Probe),
) {
    let mut states = Vec::new();
    for Sorted { states: all, starts } in tasks {
        states.extend_from_slice(&all[starts[region].into()..starts[region + 1].into()]);
    }
    ring(
        &states,
        &mut unread(states.len()),
        1,
        AHEAD,
        Probe::default(),
        #[inline(always)]
        |&state, slot| {
            slot[0] = L::locate(&mut State(state), prober.range);
            slot[0].block &= region_blocks - 1;
            fetch(slot[0].block);
        },
        #[inline(always)]
        |slot| {
            visit(slot[0]);
            Unread
        },
    );
}

/// Inserts into a plain bitmap. Returns as [`par_digests`] does.
pub(crate) fn insert<L: Layout>(
    prober: Prober,
    lines: &mut [Line],
    keys: &[impl Key + Sync],
) -> bool {
    let blocks: &mut [L::Block] = must_cast_slice_mut(lines);
    if size_of_val(blocks) <= CACHED_BYTES {
        return par_digests(keys, |digests| {
            L::insert_many(prober, blocks, digests, &mut unread(digests.len()))
        });
    }
    let size = region_blocks(blocks.len());
    par_probes::<L>(prober, size, keys, |tasks| {
        blocks.par_chunks_mut(size).enumerate().for_each(|(region, blocks)| {
            let memory = Prefetcher::new(blocks);
            dispatch!(prober.level(), simd => visit_region::<L>(
                prober,
                tasks,
                (region, size),
                |block| memory.fetch(block),
                #[inline(always)]
                |probe| _ = L::set(simd, &mut blocks[probe.block], probe.positions),
            ));
        });
    })
}
