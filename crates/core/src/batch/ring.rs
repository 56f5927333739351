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
    let locate_key = {
        #[inline(always)]
        |index: usize, slot: &mut [Probe]| {
            let Some(key) = keys.get(index) else { return };
            prefetch_after(keys, index);
            let mut state = prober.start(key);
            for probe in slot {
                *probe = locate(&mut state, prober.range);
                fetch(probe.block);
            }
        }
    };
    let mut run = {
        #[inline(always)]
        |width: usize| {
            let (ahead, mut at) = (AHEAD / width, 0);
            let slots = &mut [Probe::default(); AHEAD][..ahead * width];
            for (index, slot) in (0..keys.len()).zip(slots.chunks_exact_mut(width)) {
                locate_key(index, slot);
            }
            for (index, answer) in answers.iter_mut().enumerate() {
                let slot = &mut slots[at..at + width];
                *answer = visit(slot).into();
                locate_key(index + ahead, slot);
                at = if at + width == slots.len() { 0 } else { at + width };
            }
        }
    };
    // A constant width removes the inner loops from the commonest case.
    if prober.probes == 1 { run(1) } else { run(prober.probes as usize) }
}
