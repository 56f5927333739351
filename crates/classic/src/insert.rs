//! Inserts.

use core::cell::Cell;

use bloomlab_core::Key;
use bloomlab_core::kit::{Prober, is_avx512, ring, set_eight, start_eight};
use fearless_simd::Simd;

use crate::bits::{self, Word};
use crate::group::{Group, Words};

/// Room in the ring, in groups. Only a rate below 1e-14 takes more probes than this.
const SLOTS: usize = 48;

/// The groups to keep in flight, if a key has no more probes than this.
const AHEAD: usize = 24;

#[inline(always)]
pub(crate) fn one(prober: Prober, words: &mut [Word], key: impl Key) -> bool {
    prober.set_all(
        key,
        bits::locate,
        #[inline(always)]
        |probe| bits::set(words, probe),
    )
}

/// Keys go eight at a time through the core's ring, with a group for each of their probes.
#[inline(always)]
pub(crate) fn many<A: From<bool>>(
    simd: impl Simd,
    prober: Prober,
    words: &mut [Word],
    keys: &[impl Key],
    new: &mut [A],
) {
    let (probes, cached) = (prober.probes as usize, bits::are_cached(prober));
    // In the cache, only AVX-512 locates fast enough to repay the trip through the ring.
    let pays = probes <= SLOTS && (!cached || is_avx512(simd));
    let grouped = if pays { keys.len() / 8 * 8 } else { 0 };
    if grouped > 0 {
        let targets = Words::new(Cell::from_mut(words).as_slice_of_cells(), prober.range);
        let mut slots = [Group::blank(targets); SLOTS];
        ring(
            &mut slots[..AHEAD.next_multiple_of(probes)],
            probes,
            keys.as_chunks().0,
            new.as_chunks_mut().0,
            #[inline(always)]
            |keys, groups| {
                let mut states = start_eight(simd, prober.seed, keys);
                for group in groups {
                    *group = Group::locate(simd, targets, &mut states);
                    if !cached {
                        group.fetch();
                    }
                }
            },
            #[inline(always)]
            |groups| {
                set_eight(
                    groups,
                    #[inline(always)]
                    |group, key| group.set(key),
                )
            },
        );
    }
    for (key, new) in keys[grouped..].iter().zip(&mut new[grouped..]) {
        *new = one(prober, words, key).into();
    }
}
