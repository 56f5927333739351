//! The software pipeline that hides the wait for memory.
//!
//! Each key goes through two steps. *Locating* works out where its bits are, and asks the CPU to
//! prefetch them. *Visiting* reads or writes them. Locating runs many keys ahead, and leaves its
//! results in a ring of slots:
//!
//! ```text
//! for i in 0..keys:
//!     answer[i] = visit(slot[i % ahead])          its memory has arrived by now
//!     slot[i % ahead] = locate(key[i + ahead])    starts a cache miss, and does not wait
//! ```

use super::text::prefetch_after;
use crate::Key;
use crate::hash::State;
use crate::prober::{Probe, Prober};
use crate::spec::MAX_HASHES;

/// How many single probes are located ahead of the one being made.
pub(crate) const AHEAD: usize = 128;
const _: () = assert!(AHEAD >= MAX_HASHES as usize, "the ring holds at least one key");

/// Runs `locate` on each input well before `visit`, which goes in order and gives the answers. An
/// input has `width` slots, and as many inputs are in flight as `slots` has room for.
#[inline(always)]
pub(crate) fn ring<I, Slot, A>(
    slots: &mut [Slot],
    width: usize,
    inputs: &[I],
    answers: &mut [A],
    mut locate: impl FnMut(&I, &mut [Slot]),
    mut visit: impl FnMut(&[Slot]) -> A,
) {
    let ahead = slots.len() / width;
    for (input, slot) in inputs.iter().zip(slots.chunks_exact_mut(width)) {
        locate(input, slot);
    }
    let mut at = 0;
    for (i, answer) in answers.iter_mut().enumerate() {
        let slot = &mut slots[at..at + width];
        *answer = visit(slot);
        if let Some(input) = inputs.get(i + ahead) {
            locate(input, slot);
        }
        at = if at + width == slots.len() { 0 } else { at + width };
    }
}

/// Calls `visit` with the probes of each key in order, having called `fetch` on their blocks well
/// before.
#[inline(always)]
pub fn pipeline(
    prober: Prober,
    keys: &[impl Key],
    answers: &mut [impl From<bool>],
    locate: impl Fn(&mut State, u64) -> Probe,
    fetch: impl Fn(usize),
    mut visit: impl FnMut(&[Probe]) -> bool,
) {
    let mut located = 0;
    let mut run = {
        #[inline(always)]
        |width| {
            ring(
                &mut [Probe::default(); AHEAD][..AHEAD / width * width],
                width,
                keys,
                answers,
                #[inline(always)]
                |key, probes: &mut [Probe]| {
                    prefetch_after(keys, located);
                    located += 1;
                    let mut state = prober.start(key);
                    for probe in probes {
                        *probe = locate(&mut state, prober.range);
                        fetch(probe.block);
                    }
                },
                #[inline(always)]
                |probes| visit(probes).into(),
            );
        }
    };
    // A constant width removes the inner loops from the commonest case.
    if prober.probes == 1 { run(1) } else { run(prober.probes as usize) }
}
