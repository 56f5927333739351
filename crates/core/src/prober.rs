//! A key's probes, and the single calls that make them.

use core::marker::PhantomData;

use bytemuck::must_cast_slice;
use fearless_simd::Level;

use crate::hash::{MixedSeed, State};
use crate::layout::{Geometry, Layout, Spot};
use crate::lines::Line;
use crate::{Key, VectorPath};

/// Up to this size a filter stays in the second-level cache, and prefetching only costs.
pub(crate) const NEAR_BYTES: usize = 512 << 10;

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

    /// The probe of `key`, if keys have just one.
    #[inline(always)]
    pub fn only_spot(&self, key: impl Key) -> Option<Spot> {
        (self.probes == 1).then(|| self.locate(&mut self.start(key)))
    }

    /// Whether every probe of `key` passes `test`, in a filter of `filter_bytes`.
    ///
    /// Half of all one-word probes pass, so stopping at a miss is a branch that no predictor can
    /// call. It costs more than a few probes do, so they go in sixes in the cache, else in twos.
    #[inline(always)]
    pub fn all(self, filter_bytes: usize, key: impl Key, test: impl Fn(Spot) -> bool) -> bool {
        let (mut state, mut left) = (self.start(key), self.probes);
        let mut next = {
            #[inline(always)]
            || test(self.locate(&mut state))
        };
        if L::WORDS == 1 {
            while filter_bytes <= NEAR_BYTES && left >= 6 {
                left -= 6;
                let all = next() & next() & next() & next() & next() & next();
                if left == 0 || !all {
                    return all;
                }
            }
            while left > 2 {
                left -= 2;
                if !(next() & next()) {
                    return false;
                }
            }
        }
        while left > 1 {
            left -= 1;
            if !next() {
                return false;
            }
        }
        next()
    }

    /// Applies `set` to every probe of `key`, and tells whether any returned true.
    #[inline(always)]
    pub fn set_all(self, key: impl Key, mut set: impl FnMut(Spot) -> bool) -> bool {
        let mut state = self.start(key);
        let mut new = set(self.locate(&mut state));
        for _ in 1..self.probes {
            new |= set(self.locate(&mut state));
        }
        new
    }

    /// Whether all the bits of `key` are set in `lines`.
    #[inline(always)]
    pub fn contains(&self, lines: &[Line], key: impl Key) -> bool {
        L::contains_one(self, must_cast_slice(lines), key.digest())
    }
}
