//! A filter that threads share.

mod protocol;

use alloc::vec::Vec;
use core::fmt;
use core::sync::atomic::AtomicU64;
use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

use bytemuck::must_cast_slice;
use fearless_simd::dispatch;

use self::protocol::{AtomicCells, Word};
use crate::batch::{assert_same_length, lookup::Probe, unread};
use crate::filter::{Census, Spec};
use crate::format::{Encode, Encoder};
use crate::lines::AtomicLines;
use crate::variant::{Answer, Layout, Line, Prefetcher, Prober};
use crate::{Bitmap, Error, Filter, Health, Key};

/// A lock on a cache line of its own.
#[repr(align(64))]
struct Stripe(Mutex<()>);

/// Shared by all filters, since a lock is held only while a few bits are set.
static STRIPES: [Stripe; 1024] = [const { Stripe(Mutex::new(())) }; 1024];

/// A filter that many threads use at once, through `&self`.
///
/// Lookups take no lock. A finished insert is never lost, and of racing inserts of one new key
/// exactly one is told so, false positives aside. It converts to and from the plain filter
/// without a copy, and its files are the plain filter's.
///
/// ```
/// use bloomlab_blocked::BlockedFilter;
///
/// let seen = BlockedFilter::new(1000, 1e-6)?.into_shared();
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
    prober: Prober<L>,
    lines: AtomicLines,
}

/// # Sharing between threads
impl<L: Layout> Filter<L, Bitmap> {
    /// The form that threads share through `&self`. Nothing is copied.
    #[must_use]
    pub fn into_shared(self) -> Shared<L> {
        Shared { spec: self.spec, prober: self.prober, lines: AtomicLines::new(self.store.lines) }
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
        Filter { spec: self.spec, prober: self.prober, store }
    }

    /// As [`Filter::insert`].
    #[inline]
    pub fn insert(&self, key: impl Key) -> bool {
        let digest = key.digest();
        let first = self.prober.locate(&mut self.prober.start(digest));
        protocol::insert(self.atomic(), self.prober.spots(digest), || lock(first.cell))
    }

    /// As [`Filter::insert_many`].
    pub fn insert_many(&self, keys: &[impl Key]) {
        // Nobody is told "new", so there is nothing to take turns for.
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
        self.insert_batch(keys, new, |cell| stripes.fetch(cell % STRIPES.len()), lock);
    }

    /// As [`Filter::contains`].
    #[inline]
    #[must_use]
    pub fn contains(&self, key: impl Key) -> bool {
        self.prober.all(self.memory_bytes(), key, |spot| self.atomic().test(spot))
    }

    /// As [`Filter::contains_many`].
    ///
    /// # Panics
    /// If `keys` and `present` differ in length.
    #[track_caller]
    pub fn contains_many(&self, keys: &[impl Key], present: &mut [bool]) {
        assert_same_length(keys.len(), present.len());
        if self.prober.is_few(keys.len(), self.memory_bytes()) {
            keys.iter().zip(present).for_each(|(key, present)| *present = self.contains(key));
        } else {
            dispatch!(self.prober.level(), _ => self.prober.test_many(self.atomic(), keys, present));
        }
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
        for piece in self.snapshot() {
            dispatch!(self.prober.level(), _ => census.add::<L>(must_cast_slice(&piece)));
        }
        census.health::<L>(&self.spec)
    }

    /// As [`Filter::save`], while inserts go on. The file holds every insert that finished before
    /// the call, and perhaps some later ones.
    ///
    /// # Errors
    /// [`Error::Io`] if the file cannot be written.
    #[cfg(any(unix, windows))]
    pub fn save(&self, path: impl AsRef<std::path::Path>) -> Result<(), Error> {
        self.encode_to_file(path.as_ref())
    }

    /// As [`save`](Self::save), to memory.
    #[must_use]
    pub fn to_bytes(&self) -> Vec<u8> {
        self.encode_to_vec()
    }

    /// As [`save`](Self::save), to any writer.
    ///
    /// # Errors
    /// [`Error::Io`] if the writer fails.
    pub fn write_to(&self, writer: impl io::Write) -> Result<(), Error> {
        self.encode_to_writer(writer)
    }

    #[inline(always)]
    fn insert_batch<Guard>(
        &self,
        keys: &[impl Key],
        new: &mut [impl Answer],
        fetch_lock: impl Fn(usize),
        lock: impl Fn(usize) -> Guard,
    ) {
        let cells = self.atomic();
        dispatch!(self.prober.level(), _ => self.prober.pipeline(
            keys,
            new,
            |cell| {
                cells.fetch(cell);
                fetch_lock(cell);
            },
            #[inline(always)]
            |spots| protocol::insert(cells, spots.iter().copied(), || lock(spots[0].cell)),
        ));
    }

    #[inline(always)]
    fn atomic(&self) -> AtomicCells<'_, L> {
        AtomicCells::new(self.lines.words())
    }

    /// The bitmap, copied a piece at a time.
    fn snapshot(&self) -> impl Iterator<Item = Vec<Line>> {
        self.lines.words().as_chunks::<8>().0.chunks(1024).map(|piece| {
            let copy = |line: &[AtomicU64; 8]| line.each_ref().map(|word| word.get().to_le_bytes());
            piece.iter().map(|line| bytemuck::must_cast(copy(line))).collect()
        })
    }
}

/// Takes the turn of the keys whose first probe is at `cell`.
#[inline]
fn lock(cell: usize) -> MutexGuard<'static, ()> {
    STRIPES[cell % STRIPES.len()].0.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<L: Layout> Encode for Shared<L> {
    fn encode(&self, encoder: &mut Encoder<'_>) -> Result<(), Error> {
        encoder.header(L::KIND, self.spec)?;
        self.snapshot().try_for_each(|piece| encoder.write(piece.as_flattened()))
    }

    fn size_hint(&self) -> usize {
        self.memory_bytes()
    }
}

impl<L: Layout> fmt::Debug for Shared<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spec.debug(L::KIND, f, "Shared")
    }
}
