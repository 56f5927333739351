//! Calls that meet a full bin or a long run, and so may need the spare or a count.
//!
//! They are right for any fingerprint in any table. The kernels are only a shorter way.

use fearless_simd::{Simd, dispatch};

use super::kernels::Kernel;
use super::{MAX_SURPLUS, Table};
use crate::shape::{Fingerprint, MAX_COPIES};

impl<S: Simd> Kernel<S> {
    /// The copies of `fingerprint` in its bin and the spare.
    #[inline(always)]
    fn stored_copies(self, table: &Table, fingerprint: Fingerprint) -> u32 {
        let (bin, entry) = (self.bin(table.words(), fingerprint), self.shape.entry_of(fingerprint));
        let run = bin.run(self.cpu, entry.bucket);
        let spilled = if run.may_have_spilled() { table.spare.copies(fingerprint) } else { 0 };
        bin.find(self.cpu, run, entry.remainder).count_ones() + spilled
    }

    /// Stores a copy. If its bin is full, the greatest of the 65 goes to the spare.
    #[inline(always)]
    pub(super) fn store(self, table: &mut Table, fingerprint: Fingerprint) {
        table.stored += 1;
        let bin = self.bin(table.words(), fingerprint);
        if bin.is_full() {
            let greatest = self.shape.fingerprint(self.shape.bin_of(fingerprint), bin.greatest());
            table.spare.insert(greatest.max(fingerprint));
            if greatest <= fingerprint {
                return;
            }
            self.take_from_bin(table, greatest);
        }
        self.put_in_bin(table, fingerprint);
    }

    /// Drops a copy that is stored. If its bin was full, the lowest that it spilled comes back.
    #[inline(always)]
    fn unstore(self, table: &mut Table, fingerprint: Fingerprint) {
        table.stored -= 1;
        let was_full = self.bin(table.words(), fingerprint).is_full();
        if !self.take_from_bin(table, fingerprint) {
            table.spare.take_lowest(fingerprint..fingerprint + 1);
            return;
        }
        let spilled = self.shape.fingerprints_of(self.shape.bin_of(fingerprint));
        if was_full && let Some(lowest) = table.spare.take_lowest(spilled) {
            self.put_in_bin(table, lowest);
        }
    }

    /// Puts a copy in its bin, which has room.
    #[inline(always)]
    fn put_in_bin(self, table: &mut Table, fingerprint: Fingerprint) {
        let (mut bin, entry) =
            (self.bin_mut(table.words_mut(), fingerprint), self.shape.entry_of(fingerprint));
        bin.insert(self.cpu, bin.run(self.cpu, entry.bucket), entry);
    }

    /// Takes a copy out of its bin, and tells whether there was one.
    #[inline(always)]
    fn take_from_bin(self, table: &mut Table, fingerprint: Fingerprint) -> bool {
        let (mut bin, entry) =
            (self.bin_mut(table.words_mut(), fingerprint), self.shape.entry_of(fingerprint));
        bin.remove(self.cpu, bin.run(self.cpu, entry.bucket), entry)
    }
}

impl Table {
    /// The copies of `fingerprint` in its bin and the spare.
    pub(super) fn stored_copies(&self, fingerprint: Fingerprint) -> u32 {
        dispatch!(self.level(), simd => self.kernel(simd).stored_copies(self, fingerprint))
    }

    #[cold]
    #[inline(never)]
    pub(super) fn contains_crowded(&self, fingerprint: Fingerprint) -> bool {
        self.stored_copies(fingerprint) > 0
    }

    /// Adds a copy, grows if that is then due, and tells whether the copy is the first.
    #[cold]
    #[inline(never)]
    pub(super) fn insert_crowded(&mut self, fingerprint: Fingerprint) -> bool {
        dispatch!(self.level(), simd => {
            let kernel = self.kernel(simd);
            let copies = kernel.stored_copies(self, fingerprint);
            if copies < MAX_COPIES {
                kernel.store(self, fingerprint);
            } else {
                self.add_surplus(fingerprint, 1);
            }
            self.grow_if_due();
            copies == 0
        })
    }

    /// Takes a copy out, and tells whether there was one.
    #[cold]
    #[inline(never)]
    pub(super) fn remove_crowded(&mut self, fingerprint: Fingerprint) -> bool {
        dispatch!(self.level(), simd => {
            let kernel = self.kernel(simd);
            let copies = kernel.stored_copies(self, fingerprint);
            if copies > 0 && !(copies == MAX_COPIES && self.take_surplus(fingerprint)) {
                kernel.unstore(self, fingerprint);
            }
            copies > 0
        })
    }

    /// Counts `copies` more of a fingerprint that already has [`MAX_COPIES`] stored.
    pub(super) fn add_surplus(&mut self, fingerprint: Fingerprint, copies: u64) {
        let surplus = self.surplus.entry(fingerprint).or_insert(0);
        *surplus = surplus.saturating_add(copies).min(MAX_SURPLUS);
    }

    /// Takes one from the surplus of `fingerprint`, and tells whether it had any.
    fn take_surplus(&mut self, fingerprint: Fingerprint) -> bool {
        let Some(surplus) = self.surplus.get_mut(&fingerprint) else { return false };
        *surplus -= 1;
        if *surplus == 0 {
            self.surplus.remove(&fingerprint);
        }
        true
    }
}
