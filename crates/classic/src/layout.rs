//! Where a classic filter puts a key, and the rate that follows.

use bloomlab_core::Kind;
use bloomlab_core::variant::{Geometry, Layout, Spot, State};

/// The classic layout: each probe is one bit, anywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Classic;

impl Layout for Classic {
    type Cell = [u8; 8];

    const GRAIN: u64 = 1;
    const KIND: Kind = Kind::Classic;
    const GROWING_KIND: Kind = Kind::GrowingClassic;

    #[inline(always)]
    fn locate(state: &mut State, bits: u64) -> Spot {
        let bit = state.draw(bits);
        Spot { cell: (bit / 64) as usize, picks: bit }
    }

    #[inline(always)]
    fn position(picks: u64, _: usize) -> u32 {
        (picks % 64) as u32
    }

    /// The textbook 1 - exp(-kn/m) errs low for tiny filters, by 4 times the rate for one key at
    /// 1e-6. With half a key more and one bit less it is an upper bound.
    fn probe_rate(Geometry { bits, hashes }: Geometry, keys: u64) -> f64 {
        -libm::expm1(-f64::from(hashes) * (keys as f64 + 0.5) / (bits - 1) as f64)
    }
}
