//! Inserting, removing and merging.

use core::iter::once;

use bloomlab_blocked::Blocked;
use bloomlab_blocked::line::{self, locate};
use bloomlab_core::kit::{self, Layout, Line, Probe, Prober, pipeline, singly_or_batched, unread};
use bloomlab_core::{Error, Key, dispatch};
use fearless_simd::Simd;

use super::CountingFilter;
use crate::counts::Counts;
use crate::kernels::{self, fetch_all};

/// A batch checks whether to add planes after every so many keys.
const KEYS_BETWEEN_CHECKS: usize = 4096;

/// # Inserting
impl CountingFilter {
    /// Inserts `key`, and counts it even if it tested present. True means that it was certainly
    /// new.
    #[inline]
    pub fn insert(&mut self, key: impl Key) -> bool {
        // Not inlined, so that the usual case saves no registers. The fewer instructions a call
        // has, the more calls' cache misses overlap.
        #[inline(never)]
        fn with_several_probes(
            prober: &Prober,
            present: &mut [Line],
            counts: &mut Counts,
            digest: u64,
        ) -> bool {
            dispatch!(prober.level(), simd => add(simd, present, counts, prober.probes(digest, locate)))
        }

        let ((prober, present), counts) = (kit::parts_mut(&mut self.present), &mut self.counts);
        let digest = key.digest();
        let new = match only_probe(prober, digest) {
            Some(probe) => {
                dispatch!(prober.level(), simd => add(simd, present, counts, once(probe)))
            }
            None => with_several_probes(prober, present, counts, digest),
        };
        counts.add_planes_if_smaller();
        new
    }

    /// Inserts all of `keys`. On a large filter this is several times as fast as single calls.
    /// For keys from an iterator, use `extend`.
    #[inline]
    pub fn insert_many(&mut self, keys: &[impl Key]) {
        self.insert_batch(keys, &mut unread(keys.len()));
    }

    /// Inserts all of `keys`, and writes to `new` what [`insert`](Self::insert) would have
    /// returned for each in turn.
    ///
    /// # Panics
    /// If `keys` and `new` differ in length.
    #[inline]
    #[track_caller]
    pub fn insert_and_report(&mut self, keys: &[impl Key], new: &mut [bool]) {
        self.insert_batch(keys, new);
    }

    /// [`insert_many`](Self::insert_many) on rayon's threads, to the same result. It pays from
    /// about a hundred thousand keys.
    #[cfg(feature = "rayon")]
    pub fn par_insert_many(&mut self, keys: &[impl Key + Sync]) {
        let ((prober, present), counts) = (kit::parts_mut(&mut self.present), &mut self.counts);
        if !crate::parallel::insert(*prober, present, counts, keys) {
            self.insert_many(keys);
        }
    }

    #[inline(always)]
    #[track_caller]
    fn insert_batch(&mut self, keys: &[impl Key], new: &mut [impl From<bool>]) {
        let single = |filter: &mut &mut Self, key: &_| filter.insert(key);
        singly_or_batched(self.is_short(keys), self, keys, new, single, |filter, new| {
            let (prober, present) = kit::parts_mut(&mut filter.present);
            add_many(*prober, present, &mut filter.counts, keys, new);
        });
    }

    #[inline(always)]
    fn is_short(&self, keys: &[impl Key]) -> bool {
        Blocked::is_short(kit::parts(&self.present).1, keys.len())
    }
}

/// Inserts at batch speed.
impl<K: Key> Extend<K> for CountingFilter {
    fn extend<I: IntoIterator<Item = K>>(&mut self, keys: I) {
        kit::in_batches(keys, |digests| self.insert_many(digests));
    }
}

/// # Removing
impl CountingFilter {
    /// **Remove only keys that you inserted.** Removing a false positive takes counts that belong
    /// to other keys, which can then test absent; no counting filter can tell the difference.
    ///
    /// Takes one insert of `key` back. If the key tests absent, returns false and changes nothing.
    ///
    /// ```
    /// # let mut cached = bloomlab_counting::CountingFilter::new(100, 0.01)?;
    /// cached.insert("a");
    /// assert!(cached.remove("a"));
    /// assert!(!cached.remove("a"));
    /// # Ok::<(), bloomlab_counting::Error>(())
    /// ```
    #[inline]
    pub fn remove(&mut self, key: impl Key) -> bool {
        let ((prober, present), counts) = (kit::parts_mut(&mut self.present), &mut self.counts);
        let digest = key.digest();
        dispatch!(prober.level(), simd => match only_probe(prober, digest) {
            Some(probe) => subtract(simd, present, counts, once(probe)),
            None => subtract(simd, present, counts, prober.probes(digest, locate)),
        })
    }

    /// Does as [`remove`](Self::remove) on each key in turn, and returns how many it removed.
    #[inline]
    pub fn remove_many(&mut self, keys: &[impl Key]) -> usize {
        if self.is_short(keys) {
            return keys.iter().filter(|&key| self.remove(key)).count();
        }
        let (prober, present) = kit::parts_mut(&mut self.present);
        subtract_many(*prober, present, &mut self.counts, keys)
    }

    /// Forgets all keys.
    pub fn clear(&mut self) {
        self.present.clear();
        self.counts.clear();
    }
}

/// # Combining
impl CountingFilter {
    /// Adds the counts of `other`, giving exactly the filter that both inputs would have built.
    /// Give every shard the capacity of the whole, since the merged filter has to hold it.
    ///
    /// # Errors
    /// [`Error::Mismatch`] if seed, bits or hashes differ. After any error, nothing has changed.
    pub fn union(&mut self, other: &Self) -> Result<(), Error> {
        let (spec, _, also_present) = kit::parts(&other.present);
        kit::parts(&self.present).0.check_matches(spec)?;
        let ((prober, present), counts) = (kit::parts_mut(&mut self.present), &mut self.counts);
        dispatch!(prober.level(), _ => crate::union::add(present, counts, also_present, &other.counts))
    }
}

/// The probe of a key, if keys have just one: the usual case, which then needs no loop.
#[inline(always)]
fn only_probe(prober: &Prober, digest: u64) -> Option<Probe> {
    (prober.probes == 1).then(|| locate(&mut prober.start(digest), prober.range))
}

fn add_many(
    prober: Prober,
    present: &mut [Line],
    counts: &mut Counts,
    keys: &[impl Key],
    new: &mut [impl From<bool>],
) {
    for (keys, new) in keys.chunks(KEYS_BETWEEN_CHECKS).zip(new.chunks_mut(KEYS_BETWEEN_CHECKS)) {
        dispatch!(prober.level(), simd => pipeline(
            prober,
            keys,
            new,
            locate,
            fetch_all(present, &mut counts.planes),
            #[inline(always)]
            |probes| add(simd, present, counts, probes.iter().copied()),
        ));
        counts.add_planes_if_smaller();
    }
}

fn subtract_many(
    prober: Prober,
    present: &mut [Line],
    counts: &mut Counts,
    keys: &[impl Key],
) -> usize {
    let (mut count, slots) = (0, counts.overflow.prefetcher());
    let fetch = fetch_all(present, &mut counts.planes);
    dispatch!(prober.level(), simd => pipeline(
        prober,
        keys,
        &mut unread(keys.len()),
        locate,
        |line| {
            fetch(line);
            slots.fetch(line);
        },
        #[inline(always)]
        |probes| {
            let removed = subtract(simd, present, counts, probes.iter().copied());
            count += usize::from(removed);
            removed
        },
    ));
    count
}

/// Counts one key, and tells whether any of its counters was zero.
#[inline(always)]
fn add(
    simd: impl Simd,
    present: &mut [Line],
    counts: &mut Counts,
    probes: impl Iterator<Item = Probe>,
) -> bool {
    let Counts { planes, overflow, .. } = counts;
    let mut new = false;
    for probe in probes {
        let spill = |counters| kernels::add_overflow(overflow, counters, probe.block);
        // The same call twice: with the usual number of planes known, its loops are unrolled.
        new |= match &mut planes[..] {
            planes @ [_, _] => kernels::increment(simd, present, planes, probe, spill),
            planes => kernels::increment(simd, present, planes, probe, spill),
        };
    }
    new
}

/// Takes one key's count back, unless it tests absent, and tells whether it did.
#[inline(always)]
fn subtract(
    simd: impl Simd,
    present: &mut [Line],
    counts: &mut Counts,
    probes: impl Iterator<Item = Probe> + Clone,
) -> bool {
    let Counts { planes, overflow, .. } = counts;
    for probe in probes.clone() {
        if !line::test(simd, &present[probe.block], probe.positions) {
            return false;
        }
    }
    for probe in probes {
        match &mut planes[..] {
            planes @ [_, _] => kernels::decrement(simd, present, planes, overflow, probe),
            planes => kernels::decrement(simd, present, planes, overflow, probe),
        }
    }
    true
}
