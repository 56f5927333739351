//! Inserts.

use core::cell::Cell;

use bloomlab_core::Key;
use bloomlab_core::kit::{Prober, is_avx512};
use fearless_simd::Simd;

use crate::bits::{self, Word};
use crate::group;

/// Keys of more probes than this go one by one. Only a rate below 1e-14 takes so many.
const MOST_PROBES: usize = 48;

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
    let pays = probes <= MOST_PROBES && (!cached || is_avx512(simd));
    let grouped = if pays { keys.len() / 8 * 8 } else { 0 };
    if grouped > 0 {
        let cells = Cell::from_mut(words).as_slice_of_cells();
        group::locator(simd, prober, cells).insert::<MOST_PROBES, _>(
            probes,
            keys.as_chunks().0,
            new.as_chunks_mut().0,
            #[inline(always)]
            |word, mask| {
                let old = u64::from_le_bytes(*word);
                *word = (old | mask).to_le_bytes();
                old & mask == 0
            },
        );
    }
    for (key, new) in keys[grouped..].iter().zip(&mut new[grouped..]) {
        *new = one(prober, words, key).into();
    }
}
