//! A key's probes, and the single calls that make them.

use core::marker::PhantomData;

use bytemuck::{must_cast_slice, must_cast_slice_mut};
use fearless_simd::Level;

use crate::hash::{MixedSeed, State};
use crate::layout::{Geometry, Layout, Spot};
use crate::lines::Line;
use crate::{Key, VectorPath};

/// All that it takes to find a key's bits. Kernels take it by value, to keep it in registers.
#[derive(Clone, Copy, Debug)]
pub struct Prober<L> {
    seed: MixedSeed,
    grains: u64,
    /// How many cells a key touches.
    pub(crate) probes: u32,
    pub(crate) path: VectorPath,
    layout: PhantomData<L>,
}

impl<L: Layout> Prober<L> {
    pub(crate) fn new(geometry: Geometry, seed: u64) -> Self {
        Self {
            seed: MixedSeed::new(seed),
            grains: geometry.bits / L::GRAIN,
            probes: geometry.probes::<L>(),
            path: VectorPath::best(),
            layout: PhantomData,
        }
    }

    /// The instructions to dispatch to.
    #[inline(always)]
    pub fn level(self) -> Level {
        self.path.0
    }

    /// The probes of `key`, in order.
    #[inline(always)]
    pub fn spots(self, key: impl Key) -> impl Iterator<Item = Spot> + Clone {
        let mut state = self.start(key);
        (0..self.probes).map(move |_| self.locate(&mut state))
    }

    #[inline(always)]
    pub(crate) fn start(self, key: impl Key) -> State {
        self.seed.start(key.digest())
    }

    #[inline(always)]
    pub(crate) fn locate(self, state: &mut State) -> Spot {
        L::locate(state, self.grains)
    }

    /// Whether every probe of `key` passes `test`.
    #[inline(always)]
    pub(crate) fn all(self, key: impl Key, test: impl Fn(Spot) -> bool) -> bool {
        let mut state = self.start(key);
        let mut present = test(self.locate(&mut state));
        for _ in 1..self.probes {
            if !present {
                break;
            }
            present = test(self.locate(&mut state));
        }
        present
    }

    /// Applies `set` to every probe of `key`, and tells whether any returned true.
    #[inline(always)]
    pub(crate) fn any(self, key: impl Key, mut set: impl FnMut(Spot) -> bool) -> bool {
        let mut state = self.start(key);
        let mut new = set(self.locate(&mut state));
        for _ in 1..self.probes {
            new |= set(self.locate(&mut state));
        }
        new
    }

    /// Whether all the bits of `key` are set in `lines`.
    #[inline(always)]
    pub fn contains(self, lines: &[Line], key: impl Key) -> bool {
        let cells: &[L::Cell] = must_cast_slice(lines);
        self.all(
            key,
            #[inline(always)]
            |spot| L::test_one(self.level(), &cells[spot.cell], spot.picks),
        )
    }

    #[inline(always)]
    pub(crate) fn insert(self, lines: &mut [Line], key: impl Key) -> bool {
        let cells: &mut [L::Cell] = must_cast_slice_mut(lines);
        self.any(
            key,
            #[inline(always)]
            |spot| L::set_one(self.level(), &mut cells[spot.cell], spot.picks),
        )
    }
}
