//! Counting on rayon's threads.

use alloc::vec::Vec;

use bloomlab_blocked::Blocked;
use bloomlab_core::variant::{Bits, BitsMut, Counted, Prober, region_cells};
use fearless_simd::dispatch;
use rayon::prelude::*;

use crate::counts::Counts;
use crate::kernels;
use crate::variant::fetch_all;

/// Gives each region of the bitmap and the planes to one thread. The map is not split, so what
/// overflows waits until the threads are done.
pub(crate) fn insert(prober: Prober<Blocked>, store: &mut Counted<Counts>, digests: &[u64]) {
    let size = region_cells(store.lines().len());
    let mut regions: Vec<_> =
        store.bitmap.lines_mut().chunks_mut(size).map(|present| (present, Vec::new())).collect();
    for plane in &mut store.counters.planes {
        for ((_, planes), part) in regions.iter_mut().zip(plane.lines_mut().chunks_mut(size)) {
            planes.push(part);
        }
    }
    let count = |(region, (present, mut planes)): (usize, (&mut [_], Vec<_>))| {
        let mut overflowed = Vec::new();
        dispatch!(prober.level(), simd => prober.pipeline_within(
            region * size..region * size + present.len(),
            digests,
            fetch_all(present, &mut planes),
            #[inline(always)]
            |spot| {
                let overflow = |counters| overflowed.push((counters, region * size + spot.cell));
                kernels::increment(simd, present, &mut planes, spot, overflow);
            },
        ));
        overflowed
    };
    let overflowed: Vec<_> = regions.into_par_iter().enumerate().map(count).collect();
    for (counters, cell) in overflowed.into_iter().flatten() {
        kernels::add_excess(&mut store.counters.excess, counters, cell);
    }
    store.counters.review();
}
