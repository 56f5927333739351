//! A filter that threads share.

mod atomic;
mod files;
mod protocol;

use core::fmt;
use core::marker::PhantomData;
use std::sync::{Mutex, MutexGuard, PoisonError};

use bytemuck::must_cast_slice;

use self::atomic::AtomicBlocks;
use crate::batch::ring::pipeline;
use crate::batch::{assert_same_length, singly_or_batched, unread};
use crate::cpu::Prefetcher;
use crate::health::{Census, Health};
use crate::layout::Layout;
use crate::lines::{AtomicLines, Line, Lines};
use crate::prober::Prober;
use crate::spec::Spec;
use crate::{Bitmap, Error, Filter, Key, dispatch};

/// One of 1,024 locks: a key takes the one numbered by its first block, modulo 1,024. Each fills a
/// cache line, to avoid false sharing.
#[repr(align(64))]
struct Stripe(Mutex<()>);

/// Shared by all filters, since a lock is held only while a few bits are set.
static STRIPES: [Stripe; 1024] = [const { Stripe(Mutex::new(())) }; 1024];

/// A filter that many threads use at once, through `&self`.
///
/// Lookups take no lock, and a finished insert is never lost. If several calls of `insert` or
/// `insert_and_report` race on one new key, exactly one is told that it is new, unless it is a false
/// positive or `insert_many` or `union` adds it first. It converts to and from the plain filter
/// without a copy, and its files are the plain filter's.
///
/// ```
/// # use bloomlab_blocked::SharedBlockedFilter as Shared;
/// // `Shared` is `SharedBlockedFilter` or `SharedClassicFilter`.
/// let seen = Shared::new(1000, 1e-6)?;
/// let new: usize = std::thread::scope(|scope| {
///     let insert_all = || (0..1000).filter(|key| seen.insert(key)).count();
///     [scope.spawn(insert_all), scope.spawn(insert_all)].map(|t| t.join().unwrap()).iter().sum()
/// });
/// assert_eq!(new, 1000);
/// assert!(seen.into_plain().contains(999));
/// # Ok::<(), bloomlab_blocked::Error>(())
/// ```
pub struct Shared<L> {
    spec: Spec,
    prober: Prober,
    lines: AtomicLines,
    layout: PhantomData<L>,
}

/// # Sharing between threads
impl<L: Layout> Filter<L, Bitmap> {
    /// The form that threads share through `&self`. Nothing is copied.
    #[must_use]
    pub fn into_shared(self) -> Shared<L> {
        let lines = AtomicLines::new(self.store.lines);
        Shared { spec: self.spec, prober: self.prober, lines, layout: PhantomData }
    }
}

impl<L: Layout> Shared<L> {
    /// An empty filter, as [`Filter::new`] sizes it.
    ///
    /// # Errors
    /// As [`Filter::new`].
    pub fn new(capacity: u64, rate: f64) -> Result<Self, Error> {
        Filter::<L>::new(capacity, rate).map(Filter::into_shared)
    }

    /// The plain form, which is faster on one thread. Nothing is copied.
    #[doc(alias = "into_inner")]
    #[must_use]
    pub fn into_plain(self) -> Filter<L, Bitmap> {
        let store = Bitmap { lines: self.lines.into_inner(), bits: self.spec.geometry.bits };
        let mut filter = Filter::from_parts(self.spec, store);
        filter.set_vector_path(self.prober.path);
        filter
    }

    /// A plain copy, with every insert that finished before the call.
    #[must_use]
    pub fn to_plain(&self) -> Filter<L, Bitmap> {
        let mut lines = Lines::zeroed_or_abort(self.memory_bytes() / size_of::<Line>());
        for (copy, line) in lines.iter_mut().zip(self.atomic().snapshot().flatten()) {
            *copy = line;
        }
        Self { lines: AtomicLines::new(lines), ..*self }.into_plain()
    }

    /// As [`Filter::insert`].
    #[inline]
    pub fn insert(&self, key: impl Key) -> bool {
        let digest = key.digest();
        let first = L::locate(&mut self.prober.start(digest), self.prober.range);
        let blocks = self.atomic();
        protocol::insert(
            self.prober.probes(digest, L::locate),
            #[inline(always)]
            |probe| blocks.test(probe),
            #[inline(always)]
            |probe| blocks.set(probe),
            || lock(first.block),
        )
    }

    /// As [`Filter::insert_many`].
    pub fn insert_many(&self, keys: &[impl Key]) {
        // Nobody is told "new", so no lock is needed.
        self.insert_batch(keys, &mut unread(keys.len()), |_| {}, |_| ());
    }

    /// As [`Filter::insert_and_report`].
    ///
    /// # Panics
    /// If `keys` and `new` differ in length.
    #[track_caller]
    pub fn insert_and_report(&self, keys: &[impl Key], new: &mut [bool]) {
        assert_same_length(keys.len(), new.len());
        let stripes = Prefetcher::new(&STRIPES);
        self.insert_batch(keys, new, |block| stripes.fetch(block % STRIPES.len()), lock);
    }

    /// As [`Filter::union`], while inserts and lookups go on. `other` is a plain filter or a view;
    /// to merge another shared filter, pass its [`to_plain`](Self::to_plain).
    ///
    /// # Errors
    /// As [`Filter::union`].
    pub fn union(&self, other: &Filter<L, impl AsRef<[Line]>>) -> Result<(), Error> {
        self.spec.check_matches(&other.spec)?;
        self.atomic().merge(other.all_lines());
        Ok(())
    }

    /// Forgets all keys. It takes `&self`, so that threads can go on sharing the filter. A key that
    /// is inserted while this runs may be forgotten too; one that is inserted afterwards is kept.
    pub fn clear(&self) {
        self.atomic().clear();
    }

    /// As [`Filter::contains`].
    #[inline]
    #[must_use]
    pub fn contains(&self, key: impl Key) -> bool {
        L::contains_with(self.prober, key.digest(), |probe| self.atomic().test(probe))
    }

    /// As [`Filter::contains_many`].
    ///
    /// # Panics
    /// If `keys` and `present` differ in length.
    #[track_caller]
    pub fn contains_many(&self, keys: &[impl Key], present: &mut [bool]) {
        let blocks = self.atomic();
        singly_or_batched(
            L::is_short(&self.prober, keys.len()),
            self.prober,
            keys,
            present,
            |_, key| self.contains(key),
            |prober, present| dispatch!(prober.level(), simd => blocks.contains_many(simd, prober, keys, present)),
        );
    }

    /// As [`Filter::capacity`].
    pub fn capacity(&self) -> u64 {
        self.spec.capacity
    }

    /// As [`Filter::rate`].
    pub fn rate(&self) -> f64 {
        self.spec.rate
    }

    /// As [`Filter::seed`].
    pub fn seed(&self) -> u64 {
        self.spec.seed
    }

    /// As [`Filter::memory_bytes`].
    pub fn memory_bytes(&self) -> usize {
        size_of_val(self.lines.words())
    }

    /// As [`Filter::estimated_len`].
    #[must_use]
    pub fn estimated_len(&self) -> u64 {
        self.health().estimated_len
    }

    /// As [`Filter::health`].
    #[must_use]
    pub fn health(&self) -> Health {
        let mut census = Census::default();
        for piece in self.atomic().snapshot() {
            dispatch!(self.prober.level(), _ => census.add::<L>(must_cast_slice(&piece)));
        }
        census.health::<L>(&self.spec)
    }

    #[inline(always)]
    fn insert_batch<Guard>(
        &self,
        keys: &[impl Key],
        new: &mut [impl From<bool>],
        fetch_lock: impl Fn(usize),
        lock: impl Fn(usize) -> Guard,
    ) {
        let blocks = self.atomic();
        dispatch!(self.prober.level(), _ => pipeline(
            self.prober,
            keys,
            new,
            L::locate,
            |block| {
                blocks.fetch(block);
                fetch_lock(block);
            },
            #[inline(always)]
            |probes| protocol::insert(
                probes.iter().copied(),
                #[inline(always)]
                |probe| blocks.test(probe),
                #[inline(always)]
                |probe| blocks.set_missing(probe),
                || lock(probes[0].block),
            ),
        ));
    }

    #[inline(always)]
    fn atomic(&self) -> AtomicBlocks<'_, L> {
        AtomicBlocks::new(self.lines.words())
    }
}

/// Locks the stripe of a key's first `block`, so that inserts of one key run one at a time.
#[inline]
fn lock(block: usize) -> MutexGuard<'static, ()> {
    STRIPES[block % STRIPES.len()].0.lock().unwrap_or_else(PoisonError::into_inner)
}

crate::forward_membership!([L: Layout] Shared<L>);

impl<L: Layout> fmt::Debug for Shared<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spec.debug(L::KIND, f, "Shared")
    }
}
