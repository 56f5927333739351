//! Growing and shrinking. Fingerprints do not change, so neither does any answer.

use alloc::alloc::{Layout, handle_alloc_error};
use core::mem;

use bloomlab_core::Error;
use fearless_simd::{Simd, dispatch};

use super::Table;
use crate::bins::Bin;
use crate::shape::MAX_BIN_WORDS;

impl Table {
    /// Doubles if it is past its limit. If the memory cannot be had, the program ends as it does
    /// for std's collections: an insert has no way to fail.
    #[inline(always)]
    pub(super) fn grow_if_due(&mut self) {
        #[cold]
        #[inline(never)]
        fn grow(table: &mut Table) {
            if let Err(Error::Allocation { bytes }) = table.reserve(0) {
                let layout = usize::try_from(bytes).ok().map(Layout::array::<u8>);
                handle_alloc_error(layout.and_then(Result::ok).expect("capacity overflow"));
            }
        }
        if self.stored > self.limit {
            grow(self);
        }
    }

    /// Doubles until `more` copies can be stored within the limit.
    pub(super) fn reserve(&mut self, more: u64) -> Result<(), Error> {
        while self.stored + more > self.limit
            && let Some(shape) = self.shape.doubled()
        {
            let mut doubled = Self::new(shape, self.full_size)?;
            dispatch!(self.level(), simd => self.split_into(simd, &mut doubled));
            self.replace_with(doubled);
        }
        Ok(())
    }

    /// Splits each bin into two bins of `doubled`, then stores the spare's fingerprints there.
    #[inline(always)]
    fn split_into(&mut self, simd: impl Simd, doubled: &mut Self) {
        // The last bin has no upper half in the new table if no fingerprint reaches that far.
        let mut unreached = [0; MAX_BIN_WORDS];
        {
            let (mut bins, mut halves) = (self.bins_mut(), doubled.bins_mut());
            while let (Some(mut bin), Some(lower)) = (bins.next(), halves.next()) {
                bin.sort();
                bin.split(lower, halves.next().unwrap_or(Bin(&mut unreached)));
            }
        }
        let kernel = doubled.kernel(simd);
        for fingerprint in self.spare.iter() {
            kernel.store(doubled, fingerprint);
        }
    }

    /// Moves to the smallest shape that holds its fingerprints, if that can be allocated.
    pub(crate) fn shrink_to_fit(&mut self) {
        self.surplus.shrink_to_fit();
        self.spare.shrink_to_fit();
        let shape = self.shape.shrunk_for(self.stored, self.full_size);
        if shape != self.shape
            && let Ok(mut shrunk) = Self::new(shape, self.full_size)
        {
            shrunk.insert_stored(self);
            shrunk.spare.shrink_to_fit();
            // With narrow remainders and many repeats, the spare can gain more than the bins lose.
            if shrunk.memory_bytes() + self.surplus.allocation_size() <= self.memory_bytes() {
                self.replace_with(shrunk);
            }
        }
    }

    /// Takes the bins and spare of `resized`, which holds the same stored copies.
    fn replace_with(&mut self, resized: Self) {
        let surplus = mem::take(&mut self.surplus);
        *self = Self { surplus, stored: self.stored, path: self.path, ..resized };
    }
}
