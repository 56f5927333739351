//! The counting filter's calls, from keys down to the kernels.

use alloc::vec::Vec;
use core::iter::once;

use bloomlab_blocked::Blocked;
use bloomlab_core::variant::{
    Answer, Bits, BitsMut, Counted, Deletes, Geometry, LINE_BITS, Layout, Line, Prefetcher, Prober,
    Spot, Variant, unread,
};
use bloomlab_core::{Key, Kind};
use fearless_simd::{Simd, dispatch};

use crate::counts::Counts;
use crate::{cost, kernels};

/// Keys of a batch between two reviews of the number of planes.
const REVIEW_KEYS: usize = 4096;

type Store = Counted<Counts>;

/// The counting variant: the blocked layout, with a counter behind each bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counting;

impl Variant for Counting {
    type Layout = Blocked;
    type Store = Store;
    const KIND: Kind = Kind::Counting;

    fn memory_bytes(geometry: Geometry, keys: u64) -> u64 {
        cost::expected_bytes(geometry, keys)
    }

    #[inline(always)]
    fn insert(prober: &Prober<Blocked>, store: &mut Store, digest: u64) -> bool {
        // Apart, so that the usual case saves no registers: fewer instructions overlap more misses.
        #[inline(never)]
        fn at_several(prober: &Prober<Blocked>, store: &mut Store, digest: u64) -> bool {
            dispatch!(prober.level(), simd => insert(simd, store, prober.spots(digest)))
        }
        let new = match prober.only_spot(digest) {
            Some(spot) => dispatch!(prober.level(), simd => insert(simd, store, once(spot))),
            None => at_several(prober, store, digest),
        };
        store.counters.review();
        new
    }

    fn insert_many(
        prober: Prober<Blocked>,
        store: &mut Store,
        keys: &[impl Key],
        new: &mut [impl Answer],
    ) {
        for (keys, new) in keys.chunks(REVIEW_KEYS).zip(new.chunks_mut(REVIEW_KEYS)) {
            dispatch!(prober.level(), simd => prober.pipeline(
                keys,
                new,
                fetch_all(store.bitmap.lines(), &mut store.counters.planes),
                #[inline(always)]
                |spots| insert(simd, store, spots.iter().copied()),
            ));
            store.counters.review();
        }
    }

    #[cfg(feature = "rayon")]
    fn par_insert_many(prober: Prober<Blocked>, store: &mut Store, digests: &[u64]) {
        crate::parallel::insert(prober, store, digests);
    }
}

impl Deletes for Counting {
    #[inline]
    fn remove(prober: &Prober<Blocked>, store: &mut Store, digest: u64) -> bool {
        dispatch!(prober.level(), simd => match prober.only_spot(digest) {
            Some(spot) => remove(simd, store, once(spot)),
            None => remove(simd, store, prober.spots(digest)),
        })
    }

    fn remove_many(prober: Prober<Blocked>, store: &mut Store, keys: &[impl Key]) -> usize {
        let (mut count, shelves) = (0, store.counters.excess.prefetcher());
        let fetch = fetch_all(store.bitmap.lines(), &mut store.counters.planes);
        dispatch!(prober.level(), simd => prober.pipeline(
            keys,
            &mut unread(keys.len()),
            |cell| {
                fetch(cell);
                shelves.fetch(cell);
            },
            #[inline(always)]
            |spots| {
                let removed = remove(simd, store, spots.iter().copied());
                count += usize::from(removed);
                removed
            },
        ));
        count
    }

    fn count(prober: Prober<Blocked>, store: &Store, digest: u64) -> u64 {
        if !prober.contains(store.lines(), digest) {
            return 0;
        }
        let bits = prober.spots(digest).flat_map(|Spot { cell, picks }| {
            let in_line = move |word| word as u64 * 64 + u64::from(Blocked::position(picks, word));
            (0..8).map(move |word| cell as u64 * LINE_BITS + in_line(word))
        });
        bits.map(|bit| store.counters.extra(bit).saturating_add(1)).min().unwrap_or(0)
    }
}

#[inline(always)]
fn insert(simd: impl Simd, store: &mut Store, spots: impl Iterator<Item = Spot>) -> bool {
    let (present, Counts { planes, excess, .. }) = (store.bitmap.lines_mut(), &mut store.counters);
    let mut new = false;
    for spot in spots {
        let overflow = |counters| kernels::add_excess(excess, counters, spot.cell);
        // The same call, but with the usual number of planes its loops are unrolled.
        new |= match &mut planes[..] {
            planes @ [_, _] => kernels::increment(simd, present, planes, spot, overflow),
            planes => kernels::increment(simd, present, planes, spot, overflow),
        };
    }
    new
}

#[inline(always)]
fn remove(simd: impl Simd, store: &mut Store, spots: impl Iterator<Item = Spot> + Clone) -> bool {
    let (present, Counts { planes, excess, .. }) = (store.bitmap.lines_mut(), &mut store.counters);
    for spot in spots.clone() {
        if !Blocked::test(simd, &present[spot.cell], spot.picks) {
            return false;
        }
    }
    for spot in spots {
        match &mut planes[..] {
            planes @ [_, _] => kernels::decrement(simd, present, planes, excess, spot),
            planes => kernels::decrement(simd, present, planes, excess, spot),
        }
    }
    true
}

/// Prefetches a line of the bitmap and of every plane.
#[inline(always)]
pub(crate) fn fetch_all<P: BitsMut>(present: &[Line], planes: &mut [P]) -> impl Fn(usize) + use<P> {
    let mut of = |plane: usize| Prefetcher::new(planes[plane].lines_mut());
    let (present, ones, twos) = (Prefetcher::new(present), of(0), of(1));
    let higher: Vec<_> = planes[2..].iter_mut().map(|it| Prefetcher::new(it.lines_mut())).collect();
    move |cell| [present, ones, twos].iter().chain(&higher).for_each(|lines| lines.fetch(cell))
}
