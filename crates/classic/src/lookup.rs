//! Lookups.
//!
//! About half the bits of a full filter are set, so each probe of an absent key passes or fails
//! like the toss of a coin. A branch on it is mispredicted half the time, which costs more than
//! several probes do. So single calls decide once for a group of probes, and batches never branch.

use bloomlab_core::Key;
use bloomlab_core::kit::{
    Candidates, Group, Prefetcher, Probe, Prober, contains_key_by_key, multiplies_well,
};
use fearless_simd::Simd;

use crate::bits::{self, Word};
use crate::group;

/// Probes go in sixes while the filter is in the cache, and otherwise in twos. The bitmap is read
/// through `test`, so that a shared filter can use this too.
#[inline(always)]
pub(crate) fn one(prober: Prober, digest: u64, test: impl Fn(Probe) -> bool) -> bool {
    let (mut state, mut left) = (prober.start(digest), prober.probes);
    let mut next = {
        #[inline(always)]
        || test(bits::locate(&mut state, prober.range))
    };
    if bits::are_cached(prober) {
        while left >= 6 {
            left -= 6;
            let all = next() & next() & next() & next() & next() & next();
            if left == 0 || !all {
                return all;
            }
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

/// Keys go in rounds, eight at a time, and only those that pass one round enter the next.
#[inline(always)]
pub(crate) fn many(
    simd: impl Simd,
    prober: Prober,
    words: &[Word],
    keys: &[impl Key],
    present: &mut [bool],
) {
    if !multiplies_well(simd) {
        let fetch =
            (!bits::are_cached(prober)).then_some(|word| Prefetcher::new(words).fetch(word));
        return contains_key_by_key(simd, prober, keys, present, bits::locate, fetch, |probe| {
            bits::test(words, probe)
        });
    }
    let locator = group::locator(simd, prober, words);
    let test = {
        #[inline(always)]
        |group: &Group<'_, Word>| group::test(simd, group)
    };
    Candidates::sift(
        simd,
        prober.seed,
        keys,
        present,
        #[inline(always)]
        |candidates| {
            let mut left = prober.probes;
            // In the cache a probe costs less than packing the keys, so a round makes two.
            while bits::are_cached(prober) && left >= 2 {
                left -= 2;
                candidates.retain::<2, _>(&locator, test);
            }
            for _ in 0..left {
                candidates.retain::<1, _>(&locator, test);
            }
        },
    );
}
