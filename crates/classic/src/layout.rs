//! Where a classic filter puts a key, and the rate that follows.

use bloomlab_core::kit::{Geometry, Layout, Probe, Prober, State, in_batches, is_unread, unread};
use bloomlab_core::{Key, Kind, dispatch};
use fearless_simd::Simd;

use crate::bins::{self, Binned};
use crate::bits::{self, Word};
use crate::{insert, lookup};

/// The classic layout: each probe is one bit, anywhere in the bitmap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Classic;

#[doc(hidden)]
impl Layout for Classic {
    type Block = Word;

    const UNIT_BITS: u64 = 1;
    const KIND: Kind = Kind::Classic;
    const GROWING_KIND: Kind = Kind::GrowingClassic;

    #[inline(always)]
    fn locate(state: &mut State, bits: u64) -> Probe {
        bits::locate(state, bits)
    }

    #[inline(always)]
    fn position(positions: u64, _: usize) -> u32 {
        (positions % 64) as u32
    }

    /// The textbook 1 - exp(-kn/m) is too low for tiny filters: one key at 1e-6 would get 4 times
    /// the rate. With half a key more and one bit less, it is an upper bound.
    fn probe_rate(Geometry { bits, hashes }: Geometry, keys: u64) -> f64 {
        -libm::expm1(-f64::from(hashes) * (keys as f64 + 0.5) / (bits - 1) as f64)
    }

    #[inline(always)]
    fn set<S: Simd>(_: S, word: &mut Word, positions: u64) -> bool {
        bits::set(core::slice::from_mut(word), Probe { block: 0, positions })
    }

    #[inline(always)]
    fn insert(prober: &Prober, words: &mut [Word], digest: u64) -> bool {
        insert::one(*prober, words, digest)
    }

    #[inline(always)]
    fn contains(prober: &Prober, words: &[Word], digest: u64) -> bool {
        lookup::one(*prober, digest, |probe| bits::test(words, probe))
    }

    fn insert_many(
        prober: Prober,
        words: &mut [Word],
        keys: &[impl Key],
        new: &mut [impl From<bool>],
    ) {
        // Bins make the probes out of order, so they cannot tell which keys were new.
        if is_unread(new)
            && bins::pay_for(prober, keys.len())
            && let Some(mut binned) = Binned::new(prober, words)
        {
            return binned.insert(keys);
        }
        dispatch!(prober.level(), simd => insert::many(simd, prober, words, keys, new));
    }

    /// Inserts directly until the keys so far, or those that the iterator promises, are enough for
    /// bins.
    fn extend(prober: Prober, words: &mut [Word], keys: impl Iterator<Item: Key>) {
        let insert = |words: &mut [Word], digests: &[u64]| {
            Self::insert_many(prober, words, digests, &mut unread(digests.len()));
        };
        let mut keys = keys.fuse().peekable();
        if let Some(least) = bins::least_keys(prober) {
            if keys.size_hint().0 < least {
                in_batches(keys.by_ref().take(least), |digests| insert(words, digests));
            }
            if keys.peek().is_some()
                && let Some(mut binned) = Binned::new(prober, words)
            {
                return in_batches(keys, |digests| binned.insert(digests));
            }
        }
        in_batches(keys, |digests| insert(words, digests));
    }

    #[cfg(feature = "rayon")]
    fn par_insert(prober: Prober, words: &mut [Word], keys: &[impl Key + Sync]) -> bool {
        bins::pay_for(prober, keys.len()) && bins::par_insert(prober, words, keys)
    }

    fn contains_many(prober: Prober, words: &[Word], keys: &[impl Key], present: &mut [bool]) {
        dispatch!(prober.level(), simd => lookup::many(simd, prober, words, keys, present));
    }

    /// In the cache there are no misses to overlap, so it takes more keys to repay the set-up.
    #[inline(always)]
    fn is_short(prober: &Prober, keys: usize) -> bool {
        keys < if bits::are_cached(*prober) { 48 } else { 40 }
    }

    #[inline(always)]
    fn contains_with(prober: Prober, digest: u64, test: impl Fn(Probe) -> bool) -> bool {
        lookup::one(prober, digest, test)
    }
}
