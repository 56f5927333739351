//! Where a blocked filter puts a key.

use bloomlab_core::Kind;
use bloomlab_core::variant::{
    Geometry, LINE_BITS, Layout, Line, Spot, State, is_scalar, set_words, test_words, words,
};
use fearless_simd::{Level, Simd};

use crate::{model, vector};

/// The low six bits of each byte: a position for each word of a line.
const PICKS: u64 = 0x3f3f_3f3f_3f3f_3f3f;

/// The blocked layout: each probe is one cache line, and one bit in each of its eight words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blocked;

impl Layout for Blocked {
    type Cell = Line;

    const GRAIN: u64 = LINE_BITS;
    const KIND: Kind = Kind::Blocked;
    const GROWING_KIND: Kind = Kind::GrowingBlocked;

    #[inline(always)]
    fn locate(state: &mut State, lines: u64) -> Spot {
        let picks = state.0 & PICKS;
        let cell = state.draw(lines) as usize;
        // A multiply carries only upwards, so without this the low bytes would mix with nothing.
        state.0 = state.0.rotate_left(32);
        Spot { cell, picks }
    }

    /// Counted from the top, so that a left shift by the pick puts the bit in the sign.
    #[inline(always)]
    fn position(picks: u64, word: usize) -> u32 {
        (!picks >> (8 * word)) as u32 % 64
    }

    fn probe_rate(geometry: Geometry, keys: u64) -> f64 {
        let probes = keys as f64 * f64::from(geometry.probes::<Self>());
        model::line_rate(probes / (geometry.bits / LINE_BITS) as f64)
    }

    #[inline(always)]
    fn test<S: Simd>(simd: S, line: &Line, picks: u64) -> bool {
        if is_scalar(simd) {
            test_words::<Self>(words(line), picks)
        } else {
            vector::test(simd, line, picks)
        }
    }

    #[inline(always)]
    fn set<S: Simd>(simd: S, line: &mut Line, picks: u64) -> bool {
        if is_scalar(simd) {
            set_words::<Self>(line, picks)
        } else {
            vector::set(simd, line, picks)
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn test_one(level: Level, line: &Line, picks: u64) -> bool {
        match level.as_avx2() {
            Some(avx2) => crate::avx2::test(avx2, line, picks),
            None => test_words::<Self>(words(line), picks),
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn set_one(level: Level, line: &mut Line, picks: u64) -> bool {
        match level.as_avx2() {
            Some(avx2) => crate::avx2::set(avx2, line, picks),
            None => set_words::<Self>(line, picks),
        }
    }
}
