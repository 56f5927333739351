//! Batches. Keys go eight at a time, so that vectors can locate them, and the groups of eight go
//! through the core's ring.

use core::cell::Cell;

use bloomlab_core::Key;
use bloomlab_core::kit::{
    Candidates, Line, MAX_HASHES, Prober, Targets, is_avx512, ring, set_eight, start_eight,
};
use fearless_simd::Simd;

use crate::group::Group;
use crate::line::is_cached;
use crate::single;

/// The groups in flight: 128 lines.
const SLOTS: usize = 16;
const _: () = assert!(SLOTS >= MAX_HASHES as usize / 8, "the ring holds every probe of a key");

/// Calls `visit` for each eight keys in order, with a group for each of their `probes`.
#[inline(always)]
fn walk<'a, L, A>(
    simd: impl Simd,
    prober: Prober,
    probes: usize,
    lines: &'a [L],
    keys: &[[impl Key; 8]],
    answers: &mut [A],
    visit: impl FnMut(&[Group<'a, L>]) -> A,
) {
    let (targets, prefetch) = (Targets::new(lines, prober.range), !is_cached(prober));
    let mut slots = [Group::blank(targets); SLOTS];
    ring(
        &mut slots[..SLOTS / probes * probes],
        probes,
        keys,
        answers,
        #[inline(always)]
        |keys, groups| {
            let mut states = start_eight(simd, prober.seed, keys);
            for group in groups {
                *group = Group::locate(simd, targets, &mut states);
                if prefetch {
                    group.fetch();
                }
            }
        },
        visit,
    );
}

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
    let cells = Cell::from_mut(lines).as_slice_of_cells();
    let set = {
        #[inline(always)]
        |groups: &[Group<'_, Cell<Line>>]| {
            set_eight(
                groups,
                #[inline(always)]
                |group, key| group.set(simd, key),
            )
        }
    };
    // A constant number of probes removes the inner loops from the commonest case.
    match prober.probes {
        1 => walk(simd, prober, 1, cells, groups, answers, set),
        probes => walk(simd, prober, probes as usize, cells, groups, answers, set),
    }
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
    let ((groups, rest), (answers, last_answers)) = (keys.as_chunks(), present.as_chunks_mut());
    match prober.probes {
        1 => walk(
            simd,
            prober,
            1,
            lines,
            groups,
            answers,
            #[inline(always)]
            |groups| groups[0].test(simd).to_array(),
        ),
        // In the cache, a second probe for every key costs less than sorting out who needs one.
        2 if is_cached(prober) => walk(
            simd,
            prober,
            2,
            lines,
            groups,
            answers,
            #[inline(always)]
            |groups| groups[0].test(simd).and(groups[1].test(simd)).to_array(),
        ),
        _ => return contains_in_rounds(simd, prober, lines, keys, present),
    }
    for (key, present) in rest.iter().zip(last_answers) {
        *present = single::contains_with(simd, prober, lines, key.digest());
    }
}

/// An absent key nearly always fails its first probe, and is spared the others.
#[inline(always)]
fn contains_in_rounds(
    simd: impl Simd,
    prober: Prober,
    lines: &[Line],
    keys: &[impl Key],
    present: &mut [bool],
) {
    let (targets, prefetch) = (Targets::new(lines, prober.range), !is_cached(prober));
    Candidates::sift(
        simd,
        prober.seed,
        keys,
        present,
        #[inline(always)]
        |candidates| {
            for _ in 0..prober.probes {
                candidates.retain(
                    simd,
                    Group::blank(targets),
                    #[inline(always)]
                    |states, group| {
                        *group = Group::locate(simd, targets, states);
                        if prefetch {
                            group.fetch();
                        }
                    },
                    #[inline(always)]
                    |group| group.test(simd),
                );
            }
        },
    );
}
