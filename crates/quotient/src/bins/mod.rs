//! A bin: 64 buckets that share 64 slots.
//!
//! A slot holds one remainder. The slots of a bucket are next to each other, and are called its
//! *run*. Runs are packed from slot 0 up, in the order of their buckets, so two words are enough
//! to say which run is whose: the nth occupied bucket owns the run that has the nth end.
//!
//! ```text
//! bucket or slot   0 1 2 3 4 5 6 7
//! occupied         0 1 0 0 1 1 0 0    buckets 1, 4 and 5 have runs
//! run ends         0 1 1 0 0 1 0 0    which are slots 0-1, slot 2 and slots 3-5
//! remainders       a b c d e f - -    stored sideways: see `planes`
//! ```
//!
//! An insert puts its remainder at the start of its run, with no search, so a run is in no order.
//! The few operations that need one sort it first: see `sorted`.

mod planes;
mod sorted;

use core::hint::select_unpredictable;
use core::ops::{Deref, DerefMut};

use fearless_simd::Simd;

pub(crate) use self::sorted::sort_all;
use crate::cpu::Cpu;
use crate::shape::{Entry, HEADER_WORDS};

const OCCUPIED: usize = 0;
const RUN_ENDS: usize = 1;

/// The words of one bin: `occupied`, `run ends`, and a plane for each bit of a remainder.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bin<W>(pub(crate) W);

/// The place of one bucket in a bin. Both fields have a bit for each slot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    /// The slot where the run starts, or would start. None, if that is past a full bin's end.
    first: u64,
    /// The slots that it has.
    slots: u64,
}

impl Run {
    /// Whether it has fewer than `len` slots.
    #[inline(always)]
    pub(crate) fn is_shorter_than(self, len: u32) -> bool {
        self.slots & (self.slots >> (len - 1)) == 0
    }

    /// Whether it ends in the bin's last slot, or would start after it. Only then can some of
    /// the bucket's entries be in the spare.
    #[inline(always)]
    pub(crate) fn may_have_spilled(self) -> bool {
        (self.slots | self.first.wrapping_sub(1)) >> 63 != 0
    }
}

impl<W: Deref<Target = [u64]>> Bin<W> {
    #[inline(always)]
    fn planes(&self) -> &[u64] {
        &self.0[HEADER_WORDS..]
    }

    /// How many slots are in use.
    #[inline(always)]
    pub(crate) fn len(&self) -> u32 {
        u64::BITS - self.0[RUN_ENDS].leading_zeros()
    }

    #[inline(always)]
    pub(crate) fn is_full(&self) -> bool {
        self.0[RUN_ENDS] >> 63 != 0
    }

    /// Finds the run of `bucket`, or where it would start, with no loop and no branch.
    #[inline(always)]
    pub(crate) fn run(&self, cpu: Cpu<impl Simd>, bucket: u32) -> Run {
        let occupied = self.0[OCCUPIED];
        let Run { first, slots } = self.run_among(cpu, bucket, occupied | 1 << bucket);
        Run { first, slots: slots & (occupied >> bucket & 1).wrapping_neg() }
    }

    /// As [`run`](Self::run), in fewer steps, but with no first slot if the bucket is empty.
    #[inline(always)]
    pub(crate) fn existing_run(&self, cpu: Cpu<impl Simd>, bucket: u32) -> Run {
        self.run_among(cpu, bucket, self.0[OCCUPIED])
    }

    /// The nth run, if `bucket` is the nth of `buckets`.
    #[inline(always)]
    fn run_among(&self, cpu: Cpu<impl Simd>, bucket: u32, buckets: u64) -> Run {
        let ends = self.0[RUN_ENDS];
        // A run starts in slot 0, and after each end.
        let first = cpu.counterpart(1 << bucket, buckets, ends << 1 | 1);
        // Subtracting `first` borrows from the next end, and flips just the bits up to that.
        Run { first, slots: ends ^ ends.wrapping_sub(first) }
    }

    /// The slots of `run` that hold `remainder`.
    #[inline(always)]
    pub(crate) fn find(&self, cpu: Cpu<impl Simd>, run: Run, remainder: u64) -> u64 {
        run.slots & planes::matching(cpu.simd, &self.0, remainder)
    }
}

impl<W: DerefMut<Target = [u64]>> Bin<W> {
    /// Adds `entry` to a bin that is not full. `run` is that of its bucket.
    #[inline(always)]
    pub(crate) fn insert(&mut self, cpu: Cpu<impl Simd>, run: Run, entry: Entry) {
        // The new slot is also the run's end if the run had no slots.
        let header = [1 << entry.bucket, run.first & !run.slots];
        planes::insert(cpu.simd, &mut self.0, run.first, entry.remainder, header);
    }

    /// Removes one copy of `entry`, and tells whether there was one. `run` is that of its bucket.
    #[inline(always)]
    pub(crate) fn remove(&mut self, cpu: Cpu<impl Simd>, run: Run, entry: Entry) -> bool {
        let found = self.find(cpu, run, entry.remainder);
        if found == 0 {
            return false;
        }
        // Whichever slot goes, the ends lose the bit of the run's first. That is an end only if
        // the run is now empty.
        let emptied = select_unpredictable(run.slots == run.first, 1 << entry.bucket, 0);
        planes::remove(cpu.simd, &mut self.0, found, run.first, emptied);
        true
    }
}
