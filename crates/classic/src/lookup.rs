//! Lookups. They read the bitmap through `test`, so that a shared filter can use them too.
//!
//! About half the bits of a full filter are set, so each probe of an absent key passes or fails
//! like the toss of a coin. A branch on it is mispredicted half the time, which costs more than
//! several probes do. So probes are made in groups, with one decision for each group.

use bloomlab_core::Key;
use bloomlab_core::kit::{Candidates, Probe, Prober, State};

use crate::bits;

/// Probes go in sixes while the filter is in the cache, and otherwise in twos.
#[inline(always)]
pub(crate) fn one(prober: Prober, digest: u64, test: impl Fn(Probe) -> bool) -> bool {
    let (mut state, mut left) = (prober.start(digest), prober.probes);
    let mut next = {
        #[inline(always)]
        || test(bits::locate(&mut state, prober.range))
    };
    while bits::are_cached(prober) && left >= 6 {
        left -= 6;
        let all = next() & next() & next() & next() & next() & next();
        if left == 0 || !all {
            return all;
        }
    }
    while left > 2 {
        left -= 2;
        if !(next() & next()) {
            return false;
        }
    }
    (left == 1 || next()) && next()
}

/// Keys go in rounds, and only those that pass one round enter the next.
#[inline(always)]
pub(crate) fn many(
    prober: Prober,
    keys: &[impl Key],
    present: &mut [bool],
    fetch: impl Fn(usize) + Copy,
    test: impl Fn(Probe) -> bool + Copy,
) {
    let fetch = |mut state| fetch(bits::locate(&mut state, prober.range).block);
    let passes = {
        #[inline(always)]
        |state: &mut State| test(bits::locate(state, prober.range))
    };
    Candidates::sift(
        prober,
        keys,
        present,
        #[inline(always)]
        |candidates| {
            if !bits::are_cached(prober) {
                for _ in 0..prober.probes {
                    candidates.retain(fetch, passes);
                }
                return;
            }
            // In the cache a probe costs less than packing the keys, so a round makes two.
            for _ in 0..prober.probes / 2 {
                candidates.retain(
                    |_| {},
                    #[inline(always)]
                    |state| passes(state) & passes(state),
                );
            }
            if prober.probes % 2 == 1 {
                candidates.retain(|_| {}, passes);
            }
        },
    );
}
