//! One probe for each of eight keys: the unit of a batch.

use core::cell::Cell;

use bloomlab_core::kit::{Answers, Eight, Line, Targets, prefetch_eight};
use fearless_simd::{prelude::*, u64x8};

use crate::line::{self, POSITIONS};

/// The lines and the positions are kept apart, as vectors produce them. `L` is a [`Line`] to look
/// up in, or a `Cell` of one to insert into, since two keys can have the same line.
#[repr(C, align(64))]
pub(crate) struct Group<'a, L> {
    lines: [&'a L; 8],
    positions: Eight,
}

impl<'a, L> Group<'a, L> {
    #[inline(always)]
    pub(crate) fn blank(targets: Targets<'a, L, 0>) -> Self {
        Self { lines: [targets.first(); 8], positions: [0; 8] }
    }

    /// [`line::locate`] for each state.
    #[inline(always)]
    pub(crate) fn locate(simd: impl Simd, targets: Targets<'a, L, 0>, states: &mut Eight) -> Self {
        let positions = (u64x8::load_array(simd, *states) & POSITIONS).to_array();
        let (lines, _) = targets.draw(simd, states);
        let stepped = u64x8::load_array(simd, *states);
        *states = (stepped << 32 | stepped >> 32).to_array();
        Self { lines, positions }
    }

    #[inline(always)]
    pub(crate) fn fetch(&self) {
        prefetch_eight(&self.lines);
    }
}

impl Group<'_, Line> {
    /// Which probes pass.
    #[inline(always)]
    pub(crate) fn test(&self, simd: impl Simd) -> Answers {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx512) = simd.level().as_avx512() {
            return Answers::from_top_bits(crate::avx512::test_eight(
                avx512,
                &self.lines,
                &self.positions,
            ));
        } else if let Some(avx2) = simd.level().as_avx2() {
            return Answers::from_top_bits(crate::avx2::test_eight(
                avx2,
                &self.lines,
                &self.positions,
            ));
        }
        Answers::from_fn(
            #[inline(always)]
            |i| line::test(simd, self.lines[i], self.positions[i]),
        )
    }
}

impl Group<'_, Cell<Line>> {
    /// Sets the bits of probe number `i`, and tells whether any was clear.
    #[inline(always)]
    pub(crate) fn set(&self, simd: impl Simd, i: usize) -> bool {
        let mut line = self.lines[i].get();
        let new = line::set(simd, &mut line, self.positions[i]);
        self.lines[i].set(line);
        new
    }
}

impl<L> Copy for Group<'_, L> {}

impl<L> Clone for Group<'_, L> {
    fn clone(&self) -> Self {
        *self
    }
}
