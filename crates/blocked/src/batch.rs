//! Batches. Keys go eight at a time, so that vectors can locate them.

use core::cell::Cell;

use bloomlab_core::Key;
use bloomlab_core::kit::{Candidates, Group, Line, MAX_HASHES, Prober, is_avx512};
use fearless_simd::Simd;

use crate::line::{self, is_cached};
use crate::{group, single};

const MOST_PROBES: usize = MAX_HASHES as usize / 8;

#[inline(always)]
pub(crate) fn insert<A: From<bool>>(
    simd: impl Simd,
    prober: Prober,
    lines: &mut [Line],
    keys: &[impl Key],
    new: &mut [A],
) {
    // In the cache, only AVX-512 locates several probes fast enough to repay the ring.
    let pays = prober.probes == 1 || !is_cached(prober) || is_avx512(simd);
    let grouped = if pays { keys.len() / 8 * 8 } else { 0 };
    let ((keys, rest), (new, last_answers)) = (keys.split_at(grouped), new.split_at_mut(grouped));
    let (groups, answers) = (keys.as_chunks().0, new.as_chunks_mut().0);
    let locator = group::locator(simd, prober, Cell::from_mut(lines).as_slice_of_cells());
    let set = {
        #[inline(always)]
        |line: &mut Line, positions| line::set(simd, line, positions)
    };
    // A constant number of probes removes the counting from the commonest case.
    match prober.probes {
        1 => locator.insert::<1, _>(1, groups, answers, set),
        probes => locator.insert::<MOST_PROBES, _>(probes as usize, groups, answers, set),
    }
    drop(locator);
    for (key, new) in rest.iter().zip(last_answers) {
        *new = single::insert_with(simd, prober, lines, key.digest()).into();
    }
}

#[inline(always)]
pub(crate) fn contains(
    simd: impl Simd,
    prober: Prober,
    lines: &[Line],
    keys: &[impl Key],
    present: &mut [bool],
) {
    let locator = group::locator(simd, prober, lines);
    let test = {
        #[inline(always)]
        |group: &Group<'_, Line>| group::test(simd, group)
    };
    let ((groups, rest), (answers, last_answers)) = (keys.as_chunks(), present.as_chunks_mut());
    match prober.probes {
        1 => locator.contains::<1>(groups, answers, test),
        // In the cache, a second probe for every key costs less than sorting out who needs one.
        2 if is_cached(prober) => locator.contains::<2>(groups, answers, test),
        // An absent key nearly always fails its first probe, and is spared the others.
        probes => {
            return Candidates::sift(
                simd,
                prober.seed,
                keys,
                present,
                #[inline(always)]
                |candidates| {
                    for _ in 0..probes {
                        candidates.retain::<1, _>(&locator, test);
                    }
                },
            );
        }
    }
    for (key, present) in rest.iter().zip(last_answers) {
        *present = single::contains_with(simd, prober, lines, key.digest());
    }
}
