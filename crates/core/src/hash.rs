//! From a digest to places in a filter. Stored filters rest on this, so it may not change.

// Both multipliers have good spectral figures for 64-bit congruential generators.

/// Mixes a digest with the seed.
pub(crate) const FOLD: u64 = 0xd134_2543_de82_ef95;
/// Advances a [`State`] before each draw.
pub(crate) const STEP: u64 = 0xf135_7aea_2e62_a9c5;

/// A filter's seed, scrambled so that seeds 0, 1, 2 give unrelated filters.
#[derive(Clone, Copy, Debug)]
pub struct MixedSeed(pub(crate) u64);

impl MixedSeed {
    /// The first output of SplitMix64.
    pub fn new(seed: u64) -> Self {
        let mut z = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
        z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(z ^ (z >> 31))
    }

    /// Mixes a key's digest with the seed: the two halves of a 128-bit product, folded by XOR.
    #[inline(always)]
    pub fn start(self, digest: u64) -> State {
        let product = u128::from(digest ^ self.0) * u128::from(FOLD);
        State((product >> 64) as u64 ^ product as u64)
    }
}

/// The pseudo-random word from which a key's places are drawn, one after another.
#[derive(Clone, Copy, Debug, Default)]
pub struct State(pub u64);

impl State {
    /// Advances, and draws a number below `range` from the high bits.
    ///
    /// The step comes first: after the fold alone, patterned integers crowd into few places.
    #[inline(always)]
    pub fn draw(&mut self, range: u64) -> u64 {
        self.0 = self.0.wrapping_mul(STEP);
        ((u128::from(self.0) * u128::from(range)) >> 64) as u64
    }
}

/// The rate below which no filter of `keys` keys can go. An absent key has a given member's
/// digest once in 2⁶⁴, and about as often has another digest that mixes to the same state.
pub fn floor(keys: u64) -> f64 {
    2.0 * keys as f64 / 18_446_744_073_709_551_616.0
}
