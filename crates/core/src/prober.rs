//! What it takes to find a key's bits in one bitmap.

use fearless_simd::Level;

use crate::hash::{MixedSeed, State};
use crate::{Key, VectorPath};

/// One visit to the bitmap: a block, and one bit in each of its words.
#[derive(Clone, Copy, Debug, Default)]
pub struct Probe {
    /// The index of the block.
    pub block: usize,
    /// Where the bits are in their words, packed as the layout chooses.
    pub positions: u64,
}

/// A filter's parameters as its loops need them. They take it by value, to keep it in registers.
#[derive(Clone, Copy, Debug)]
pub struct Prober {
    /// The filter's seed.
    pub seed: MixedSeed,
    /// How many places a probe can land on: the bitmap's size in the layout's units.
    pub range: u64,
    /// How many probes a key makes. At least 1.
    pub probes: u32,
    /// The instructions to run on.
    pub path: VectorPath,
}

impl Prober {
    /// The instructions to dispatch to.
    #[inline(always)]
    pub fn level(self) -> Level {
        self.path.0
    }

    /// The state from which the probes of `key` are drawn.
    #[inline(always)]
    pub fn start(self, key: impl Key) -> State {
        self.seed.start(key.digest())
    }

    /// The probes of `key`, in order. Here and below, `locate` is the layout's.
    #[inline(always)]
    pub fn probes(
        self,
        key: impl Key,
        locate: impl Fn(&mut State, u64) -> Probe + Copy,
    ) -> impl Iterator<Item = Probe> + Clone {
        let mut state = self.start(key);
        (0..self.probes).map(move |_| locate(&mut state, self.range))
    }

    /// Whether every probe of `key` passes `test`. It stops at the first that fails.
    #[inline(always)]
    pub fn all(
        self,
        key: impl Key,
        locate: impl Fn(&mut State, u64) -> Probe,
        test: impl Fn(Probe) -> bool,
    ) -> bool {
        let mut state = self.start(key);
        for _ in 1..self.probes {
            if !test(locate(&mut state, self.range)) {
                return false;
            }
        }
        // The last answer is returned with no branch on it, which could be mispredicted.
        test(locate(&mut state, self.range))
    }

    /// Applies `set` to every probe of `key`, and tells whether it returned true for any.
    #[inline(always)]
    pub fn set_all(
        self,
        key: impl Key,
        locate: impl Fn(&mut State, u64) -> Probe,
        mut set: impl FnMut(Probe) -> bool,
    ) -> bool {
        let mut state = self.start(key);
        let mut new = set(locate(&mut state, self.range));
        for _ in 1..self.probes {
            new |= set(locate(&mut state, self.range));
        }
        new
    }
}
