//! From eight keys' states to the blocks that they probe, with no bounds checks.
//!
//! A draw is the high half of a product with `range`, and so is below `range`. Checking once that
//! `range` fits the slice therefore checks every index.

#![allow(unsafe_code)]

use core::ptr;

use fearless_simd::{prelude::*, u64x8};

use super::eight::{Eight, draw_eight, eight, multiplies_well};

/// The blocks of a bitmap, each of which holds 2^`SHIFT` of the units that probes land on.
#[derive(Debug)]
pub struct Targets<'a, Block, const SHIFT: u32> {
    blocks: &'a [Block],
    /// At least 1, and no more than the units in `blocks`.
    range: u64,
    is_wide: bool,
}

impl<'a, Block, const SHIFT: u32> Targets<'a, Block, SHIFT> {
    /// # Panics
    /// If `blocks` has fewer than `range` units.
    #[inline(always)]
    pub fn new(blocks: &'a [Block], range: u64) -> Self {
        assert!(range > 0 && (range - 1) >> SHIFT < blocks.len() as u64, "the bitmap has shrunk");
        // `black_box` stops the compiler from proving that `range` fits 32 bits. Given that proof, it
        // drops the 32-bit mask and emits a slow 64-bit vector multiply.
        Self { blocks, range, is_wide: core::hint::black_box(range > u32::MAX.into()) }
    }

    /// Draws a unit for each state. Returns the blocks that hold them, and the units' numbers.
    #[inline(always)]
    pub fn draw<S: Simd>(self, simd: S, states: &mut Eight) -> ([&'a Block; 8], Eight) {
        let units = draw_eight(simd, states, self.range, self.is_wide);
        // The addresses are computed as integers, so that one vector operation gives all eight.
        let start = self.blocks.as_ptr().expose_provenance() as u64;
        let addresses = if multiplies_well(simd) {
            let indexes = u64x8::load_array(simd, units) >> SHIFT;
            const { assert!(size_of::<Block>().is_power_of_two()) };
            ((indexes << size_of::<Block>().ilog2()) + start).to_array()
        } else {
            eight(|i| start + (units[i] >> SHIFT) * size_of::<Block>() as u64)
        };
        // SAFETY: each unit is below `range`, so by the check in `new` each address is that of an
        // element of `blocks`, whose provenance was exposed above.
        (eight(|i| unsafe { &*ptr::with_exposed_provenance(addresses[i] as usize) }), units)
    }
}

impl<Block, const SHIFT: u32> Copy for Targets<'_, Block, SHIFT> {}

impl<Block, const SHIFT: u32> Clone for Targets<'_, Block, SHIFT> {
    fn clone(&self) -> Self {
        *self
    }
}
