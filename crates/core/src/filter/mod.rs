//! The plain bitmap filter, of any layout.

pub(crate) mod files;
mod insert;
mod lookup;
mod sets;
pub(crate) mod view;

use core::fmt;
use core::marker::PhantomData;

use bytemuck::must_cast_slice;

use crate::layout::Layout;
use crate::lines::{LINE_BITS, Line};
use crate::prober::Prober;
use crate::spec::Spec;
use crate::{Bitmap, VectorPath};

/// A Bloom filter of layout `L`, whose bits are held in `S`: a [`Bitmap`] of its own, or the
/// [`Saved`](crate::Saved) bytes of a file, which can only be read.
///
/// Programs name it through an alias, such as `ClassicFilter`, `BlockedFilter` or `BlockedView`.
/// The examples hold for either layout: in them, `Filter` stands for the alias that you use.
#[derive(Clone)]
pub struct Filter<L: Layout, S = Bitmap> {
    pub(crate) spec: Spec,
    pub(crate) prober: Prober,
    pub(crate) store: S,
    layout: PhantomData<L>,
}

/// # Parameters
impl<L: Layout, S: AsRef<[Line]>> Filter<L, S> {
    pub(crate) fn from_parts(spec: Spec, store: S) -> Self {
        Self { spec, prober: Prober::new::<L>(&spec), store, layout: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn blocks(&self) -> &[L::Block] {
        must_cast_slice(self.store.as_ref())
    }

    /// Its bitmap, checked for its length, since a merge that stopped short would lose keys silently.
    pub(crate) fn all_lines(&self) -> &[Line] {
        let lines = self.store.as_ref();
        assert!(
            lines.len() as u64 == self.bits().div_ceil(LINE_BITS),
            "the bitmap has changed its size"
        );
        lines
    }

    /// How many distinct keys it was sized for.
    pub fn capacity(&self) -> u64 {
        self.spec.capacity
    }

    /// The false-positive rate that it was sized for, at capacity.
    pub fn rate(&self) -> f64 {
        self.spec.rate
    }

    /// Its seed.
    pub fn seed(&self) -> u64 {
        self.spec.seed
    }

    /// The bits in its bitmap.
    pub fn bits(&self) -> u64 {
        self.spec.geometry.bits
    }

    /// The bits that a key sets.
    pub fn hashes(&self) -> u32 {
        self.spec.geometry.hashes
    }

    /// The bytes of its bitmap.
    pub fn memory_bytes(&self) -> usize {
        size_of_val(self.store.as_ref())
    }

    /// The instructions that it runs on.
    pub fn vector_path(&self) -> VectorPath {
        self.prober.path
    }

    /// Runs on `path` from now on, in place of the CPU's best.
    pub fn set_vector_path(&mut self, path: VectorPath) {
        self.prober.path = path;
    }
}

impl<L: Layout> Filter<L, Bitmap> {
    /// Its bits.
    pub fn bitmap(&self) -> &Bitmap {
        &self.store
    }
}

/// The inside of `filter`, for a filter that is built on it.
#[inline(always)]
pub fn parts<L: Layout>(filter: &Filter<L>) -> (&Spec, &Prober, &[Line]) {
    (&filter.spec, &filter.prober, &filter.store.lines)
}

/// As [`parts`], to change the bitmap.
#[inline(always)]
pub fn parts_mut<L: Layout>(filter: &mut Filter<L>) -> (&Prober, &mut [Line]) {
    (&filter.prober, &mut filter.store.lines)
}

/// Filters are equal when their parameters and their bits are.
impl<L: Layout, S: AsRef<[Line]>> PartialEq for Filter<L, S> {
    fn eq(&self, other: &Self) -> bool {
        self.spec == other.spec && self.store.as_ref() == other.store.as_ref()
    }
}

impl<L: Layout, S: AsRef<[Line]>> Eq for Filter<L, S> {}

impl<L: Layout, S> fmt::Debug for Filter<L, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spec.debug(L::KIND, f, "Filter")
    }
}
