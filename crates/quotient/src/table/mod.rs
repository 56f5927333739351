//! The table: an exact multiset of fingerprints.
//!
//! Three rules say where each copy of a fingerprint is, whatever the order of inserts and removes:
//!
//! 1. The first [`MAX_COPIES`] copies are stored one by one. Any more are a count in `surplus`.
//! 2. A bin holds the lowest 64 of the stored copies that belong to it.
//! 3. The rest are in the spare.
//!
//! Nearly every call finds a bin with room and a short run, and so touches nothing but the bin.
//! Those calls are in `kernels`, and the others in `crowded`.

mod batches;
mod contents;
mod crowded;
mod files;
mod kernels;
mod resize;
mod single;

use bloomlab_core::kit::{Lines, level_of};
use bloomlab_core::{Error, VectorPath};
use fearless_simd::{Level, Simd};
use hashbrown::HashMap;

use self::kernels::Kernel;
use crate::bins::Bin;
use crate::cpu::{Cpu, has_fast_pdep};
use crate::shape::{Fingerprint, MAX_COPIES, Shape};
use crate::spare::Spare;

/// The highest surplus, with which a count just fits in 64 bits.
const MAX_SURPLUS: u64 = u64::MAX - MAX_COPIES as u64;

#[derive(Clone)]
pub(crate) struct Table {
    shape: Shape,
    /// The shape that holds the filter's capacity.
    full_size: Shape,
    /// The bins, end to end, as words in the machine's byte order.
    lines: Lines,
    spare: Spare,
    /// For each fingerprint with more than [`MAX_COPIES`] copies, how many more.
    surplus: HashMap<Fingerprint, u64>,
    /// How many copies are in the bins and the spare.
    stored: u64,
    /// The table grows when `stored` passes this.
    limit: u64,
    pub(crate) path: VectorPath,
    fast_pdep: bool,
}

impl Table {
    /// An empty table of `shape`.
    pub(crate) fn new(shape: Shape, full_size: Shape) -> Result<Self, Error> {
        Self::with_lines(shape, full_size, Lines::zeroed(shape.lines())?)
    }

    fn with_lines(shape: Shape, full_size: Shape, lines: Lines) -> Result<Self, Error> {
        Ok(Self {
            shape,
            full_size,
            lines,
            spare: Spare::new(shape)?,
            surplus: HashMap::new(),
            stored: 0,
            limit: shape.limit(full_size),
            path: VectorPath::best(),
            fast_pdep: has_fast_pdep(),
        })
    }

    #[inline(always)]
    pub(crate) fn shape(&self) -> Shape {
        self.shape
    }

    #[inline(always)]
    fn level(&self) -> Level {
        level_of(self.path)
    }

    #[inline(always)]
    fn kernel<S: Simd>(&self, simd: S) -> Kernel<S> {
        Kernel { cpu: Cpu { simd, fast_pdep: self.fast_pdep }, shape: self.shape }
    }

    /// The words of the bins, and any padding after them.
    #[inline(always)]
    fn words(&self) -> &[u64] {
        self.lines.words()
    }

    #[inline(always)]
    fn words_mut(&mut self) -> &mut [u64] {
        self.lines.words_mut()
    }

    fn bins(&self) -> impl Iterator<Item = Bin<&[u64]>> {
        self.words().chunks_exact(self.shape.bin_words()).take(self.shape.bins() as usize).map(Bin)
    }

    fn bins_mut(&mut self) -> impl Iterator<Item = Bin<&mut [u64]>> {
        let shape = self.shape;
        self.words_mut().chunks_exact_mut(shape.bin_words()).take(shape.bins() as usize).map(Bin)
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        size_of_val(&*self.lines) + self.spare.memory_bytes() + self.surplus.allocation_size()
    }

    pub(crate) fn clear(&mut self) {
        self.lines.clear();
        self.spare.clear();
        self.surplus = HashMap::new();
        self.stored = 0;
    }
}
