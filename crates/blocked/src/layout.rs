//! Where a blocked filter puts a key.

use bloomlab_core::Kind;
use bloomlab_core::variant::{
    Geometry, LINE_BITS, Layout, Line, Prober, Spot, State, each_of_four, is_scalar, set_words,
    test_words, words,
};
use fearless_simd::{Simd, dispatch};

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

    #[inline(always)]
    fn test_four<S: Simd>(simd: S, probes: [(&Line, u64); 4]) -> [bool; 4] {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = simd.level().as_avx2() {
            return crate::avx2::test_four(avx2, probes);
        }
        each_of_four(
            probes,
            #[inline(always)]
            |(line, picks)| Self::test(simd, line, picks),
        )
    }

    #[inline(always)]
    fn contains_one(prober: &Prober<Self>, lines: &[Line], digest: u64) -> bool {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = prober.level().as_avx2()
            && let Some(spot) = prober.only_spot(digest)
        {
            return crate::avx2::test(avx2, &lines[spot.cell], spot.picks);
        }
        contains(prober, lines, digest)
    }

    #[inline(always)]
    fn insert_one(prober: &Prober<Self>, lines: &mut [Line], digest: u64) -> bool {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = prober.level().as_avx2()
            && let Some(spot) = prober.only_spot(digest)
        {
            return crate::avx2::set(avx2, &mut lines[spot.cell], spot.picks);
        }
        insert(prober, lines, digest)
    }
}

// On x86-64 these stay out of the caller's loop, whose registers the one-line case needs.

#[cfg_attr(target_arch = "x86_64", inline(never))]
#[cfg_attr(not(target_arch = "x86_64"), inline)]
fn contains(prober: &Prober<Blocked>, lines: &[Line], digest: u64) -> bool {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = prober.level().as_avx2() {
        let test = |spot: Spot| crate::avx2::test(avx2, &lines[spot.cell], spot.picks);
        return prober.all(size_of_val(lines), digest, test);
    }
    dispatch!(prober.level(), simd => prober.all(
        size_of_val(lines),
        digest,
        #[inline(always)]
        |spot| Blocked::test(simd, &lines[spot.cell], spot.picks),
    ))
}

#[cfg_attr(target_arch = "x86_64", inline(never))]
#[cfg_attr(not(target_arch = "x86_64"), inline)]
fn insert(prober: &Prober<Blocked>, lines: &mut [Line], digest: u64) -> bool {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = prober.level().as_avx2() {
        return prober
            .set_all(digest, |spot| crate::avx2::set(avx2, &mut lines[spot.cell], spot.picks));
    }
    dispatch!(prober.level(), simd => prober.set_all(
        digest,
        #[inline(always)]
        |spot| Blocked::set(simd, &mut lines[spot.cell], spot.picks),
    ))
}
