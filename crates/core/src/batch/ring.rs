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

use crate::Key;
use crate::hash::State;
use crate::layout::MAX_HASHES;
use crate::prober::{Probe, Prober};

/// The slots in the ring: how many probes can be located ahead of the one being made.
pub const AHEAD: usize = 128;
const _: () = assert!(AHEAD >= MAX_HASHES as usize, "the ring holds at least one key");

/// Runs `locate` on each input `ahead` inputs before `visit`, which goes in order and gives the
/// answers. An input has `width` slots, and `width * ahead` is at most [`AHEAD`].
#[inline(always)]
pub fn ring<I, Slot: Copy, A>(
    inputs: &[I],
    answers: &mut [A],
    width: usize,
    ahead: usize,
    blank: Slot,
    mut locate: impl FnMut(&I, &mut [Slot]),
    mut visit: impl FnMut(&[Slot]) -> A,
) {
    let mut slots = [blank; AHEAD];
    // A lap goes once round the ring. The first only locates, and the last only visits.
    let mut laps = inputs.chunks(ahead);
    for (i, input) in laps.next().unwrap_or_default().iter().enumerate() {
        locate(input, &mut slots[i * width..][..width]);
    }
    for answers in answers.chunks_mut(ahead) {
        let lap = laps.next().unwrap_or_default();
        let (answers, last_answers) = answers.split_at_mut(lap.len());
        let (slots, last_slots) = slots.split_at_mut(lap.len() * width);
        for ((slot, input), answer) in slots.chunks_exact_mut(width).zip(lap).zip(answers) {
            *answer = visit(slot);
            locate(input, slot);
        }
        for (slot, answer) in last_slots.chunks_exact(width).zip(last_answers) {
            *answer = visit(slot);
        }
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
    let mut run = {
        #[inline(always)]
        |width| {
            ring(
                keys,
                answers,
                width,
                AHEAD / width,
                Probe::default(),
                #[inline(always)]
                |key, probes: &mut [Probe]| {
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
