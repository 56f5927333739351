//! Batches.

use bloomlab_core::Key;
use bloomlab_core::kit::{
    AHEAD, CACHED_BYTES, Candidates, Line, Prefetcher, Probe, Prober, State, pipeline, ring,
};
use fearless_simd::Simd;

use crate::line::{self, locate};

/// Whether the bitmap stays in the second-level cache.
#[inline(always)]
pub(crate) fn is_cached(prober: Prober) -> bool {
    prober.range <= (CACHED_BYTES / size_of::<Line>()) as u64
}

#[inline(always)]
pub(crate) fn insert(
    simd: impl Simd,
    prober: Prober,
    lines: &mut [Line],
    keys: &[impl Key],
    new: &mut [impl From<bool>],
) {
    // In the cache, passing several probes through the ring costs more than it hides.
    if prober.probes > 1 && is_cached(prober) {
        for (key, new) in keys.iter().zip(new) {
            *new = prober
                .set_all(
                    key,
                    locate,
                    #[inline(always)]
                    |probe| line::set(simd, &mut lines[probe.block], probe.positions),
                )
                .into();
        }
        return;
    }
    let memory = Prefetcher::new(lines);
    pipeline(
        prober,
        keys,
        new,
        locate,
        |line| memory.fetch(line),
        #[inline(always)]
        |probes| {
            let mut new = false;
            for probe in probes {
                new |= line::set(simd, &mut lines[probe.block], probe.positions);
            }
            new
        },
    );
}

#[inline(always)]
pub(crate) fn contains(
    simd: impl Simd,
    prober: Prober,
    lines: &[Line],
    keys: &[impl Key],
    present: &mut [bool],
) {
    let fetch = |line| Prefetcher::new(lines).fetch(line);
    let test = {
        #[inline(always)]
        |probe: Probe| line::test(simd, &lines[probe.block], probe.positions)
    };
    #[cfg(target_arch = "x86_64")]
    if let (Some(avx2), 1) = (simd.level().as_avx2(), prober.probes) {
        let ((fours, rest), (answers, last)) = (keys.as_chunks::<4>(), present.as_chunks_mut());
        ring(
            fours,
            answers,
            4,
            if is_cached(prober) { AHEAD / 16 } else { AHEAD / 4 },
            (&lines[0], 0),
            #[inline(always)]
            |keys, probes| {
                for (key, probe) in keys.iter().zip(probes) {
                    let Probe { block, positions } = locate(&mut prober.start(key), prober.range);
                    *probe = (&lines[block], positions);
                    fetch(block);
                }
            },
            #[inline(always)]
            |probes| crate::avx2::test_four(avx2, [probes[0], probes[1], probes[2], probes[3]]),
        );
        for (key, present) in rest.iter().zip(last) {
            *present = prober.all(key, locate, test);
        }
        return;
    }
    contains_with(prober, keys, present, fetch, test);
}

#[inline(always)]
pub(crate) fn contains_with(
    prober: Prober,
    keys: &[impl Key],
    present: &mut [bool],
    fetch: impl Fn(usize) + Copy,
    test: impl Fn(Probe) -> bool + Copy,
) {
    if prober.probes == 1 {
        return pipeline(
            prober,
            keys,
            present,
            locate,
            fetch,
            #[inline(always)]
            |probes| test(probes[0]),
        );
    }
    let fetch = |mut state| fetch(locate(&mut state, prober.range).block);
    let passes = {
        #[inline(always)]
        |state: &mut State| test(locate(state, prober.range))
    };
    Candidates::sift(
        prober,
        keys,
        present,
        #[inline(always)]
        |candidates| {
            for _ in 0..prober.probes {
                if is_cached(prober) {
                    candidates.retain(|_| {}, passes)
                } else {
                    candidates.retain(fetch, passes)
                }
            }
        },
    );
}
