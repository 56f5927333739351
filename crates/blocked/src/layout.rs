//! The blocked filter, as the core sees it.

use bloomlab_core::kit::{Geometry, LINE_BITS, Layout, Line, Probe, Prober, State};
use bloomlab_core::{Key, Kind, dispatch};
use fearless_simd::Simd;

use crate::{batch, line, model, single};

/// The blocked layout: each probe is one cache line, and one bit in each of its eight words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blocked;

#[doc(hidden)]
impl Layout for Blocked {
    type Block = Line;

    const UNIT_BITS: u64 = LINE_BITS;
    const KIND: Kind = Kind::Blocked;
    const GROWING_KIND: Kind = Kind::GrowingBlocked;

    #[inline(always)]
    fn locate(state: &mut State, lines: u64) -> Probe {
        line::locate(state, lines)
    }

    #[inline(always)]
    fn position(positions: u64, word: usize) -> u32 {
        line::position(positions, word)
    }

    fn probe_rate(geometry: Geometry, keys: u64) -> f64 {
        let probes = keys as f64 * f64::from(geometry.probes::<Self>());
        model::line_rate(probes / (geometry.bits / LINE_BITS) as f64)
    }

    #[inline(always)]
    fn set<S: Simd>(simd: S, line: &mut Line, positions: u64) -> bool {
        line::set(simd, line, positions)
    }

    #[inline(always)]
    fn insert(prober: &Prober, lines: &mut [Line], digest: u64) -> bool {
        single::insert(prober, lines, digest)
    }

    #[inline(always)]
    fn contains(prober: &Prober, lines: &[Line], digest: u64) -> bool {
        single::contains(prober, lines, digest)
    }

    fn insert_many(
        prober: Prober,
        lines: &mut [Line],
        keys: &[impl Key],
        new: &mut [impl From<bool>],
    ) {
        dispatch!(prober.level(), simd => batch::insert(simd, prober, lines, keys, new));
    }

    fn contains_many(prober: Prober, lines: &[Line], keys: &[impl Key], present: &mut [bool]) {
        dispatch!(prober.level(), simd => batch::contains(simd, prober, lines, keys, present));
    }

    /// In the cache there are no misses to overlap, so it takes more keys to repay the set-up.
    #[inline(always)]
    fn is_short(prober: &Prober, keys: usize) -> bool {
        keys < if line::is_cached(*prober) { 40 } else { 24 }
    }
}
