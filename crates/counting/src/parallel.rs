//! Counting on rayon's threads.

use alloc::vec::Vec;

use bloomlab_blocked::Blocked;
use bloomlab_core::kit::{Line, Prober, Probes, par_probes, region_blocks};
use bloomlab_core::{Key, dispatch};
use rayon::prelude::*;

use crate::counts::Counts;
use crate::kernels::{self, fetch_all};

/// Returns false, having done nothing, if threads would not repay their start.
pub(crate) fn insert(
    prober: Prober,
    present: &mut [Line],
    counts: &mut Counts,
    keys: &[impl Key + Sync],
) -> bool {
    let size = region_blocks(present.len());
    par_probes::<Blocked>(prober, size, keys, |probes| {
        count_regions(prober, present, counts, size, probes)
    })
}

/// Gives each region of the bitmap and the planes to one thread. The overflow is not split, so what
/// goes there waits until the threads are done.
fn count_regions(
    prober: Prober,
    present: &mut [Line],
    counts: &mut Counts,
    size: usize,
    probes: Probes<'_>,
) {
    let mut regions: Vec<_> =
        present.chunks_mut(size).map(|present| (present, Vec::new())).collect();
    for plane in &mut counts.planes {
        for ((_, planes), part) in regions.iter_mut().zip(plane.chunks_mut(size)) {
            planes.push(part);
        }
    }
    let count = |(region, (present, mut planes)): (usize, (&mut [_], Vec<_>))| {
        let mut overflowed = Vec::new();
        dispatch!(prober.level(), simd => probes.visit::<Blocked>(
            simd,
            region,
            fetch_all(present, &mut planes),
            #[inline(always)]
            |probe| {
                let overflow = |counters| overflowed.push((counters, region * size + probe.block));
                kernels::increment(simd, present, &mut planes, probe, overflow);
            },
        ));
        overflowed
    };
    let overflowed: Vec<_> = regions.into_par_iter().enumerate().map(count).collect();
    for (counters, index) in overflowed.into_iter().flatten() {
        kernels::add_overflow(&mut counts.overflow, counters, index);
    }
    counts.add_planes_if_smaller();
}
