//! Making the probes that fall in one region of a filter.

use core::fmt;
use core::mem::replace;

use fearless_simd::Simd;

use crate::batch::ring::AHEAD;
use crate::hash::State;
use crate::layout::Layout;
use crate::prober::{Probe, Prober};

/// Takes a region's number and a function, which it calls with the states of that region's probes,
/// some at a time.
pub(super) type Source<'a> = &'a (dyn Fn(usize, &mut dyn FnMut(&[u64])) + Sync);

/// The probes of a run of keys, for each region's thread to take its own.
#[derive(Clone, Copy)]
pub struct Probes<'a> {
    pub(super) prober: Prober,
    pub(super) region_blocks: usize,
    pub(super) source: Source<'a>,
}

impl Probes<'_> {
    /// Calls `visit` on the probes in region number `region`, having called `fetch` on their blocks
    /// well before. Both are given blocks that count from the region's first.
    ///
    /// One ring serves all the source's calls, so memory stays busy between them.
    #[inline(always)]
    pub fn visit<L: Layout>(
        self,
        simd: impl Simd,
        region: usize,
        fetch: impl Fn(usize),
        mut visit: impl FnMut(Probe),
    ) {
        let (range, first_block) = (self.prober.range, region * self.region_blocks);
        let (mut ring, mut count) = ([Probe::default(); AHEAD], 0);
        (self.source)(region, &mut |states| {
            simd.vectorize(
                #[inline(always)]
                || {
                    for (number, &state) in (count..).zip(states) {
                        let probe = L::locate(&mut State(state), range);
                        let block = probe.block - first_block;
                        fetch(block);
                        let ready = replace(&mut ring[number % AHEAD], Probe { block, ..probe });
                        if number >= AHEAD {
                            visit(ready);
                        }
                    }
                },
            );
            count += states.len();
        });
        for &probe in &ring[..count.min(AHEAD)] {
            visit(probe);
        }
    }
}

impl fmt::Debug for Probes<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Probes").finish_non_exhaustive()
    }
}
