//! How large `dedup`'s filter starts, and by how much it grows.
//!
//! A growing filter is a list of stages, and every line is looked up in each. So a few large stages
//! are faster than many small ones, but waste memory if the lines do not come.

use anyhow::Result;
use bloomlab::GrowingBlockedFilter;

/// The first stage's keys, for a filter that stays in memory and for one that is saved.
const FIRST_STAGE: u64 = 1 << 20;
const FIRST_SAVED_STAGE: u64 = 1 << 16;

/// A short line, for guessing how many lines a small file can hold.
const SHORT_LINE_BYTES: u64 = 8;

/// A guess from the start of a file can be far out, so it sizes a stage at most this many times the
/// filter so far.
const BOLDEST_GUESS: u64 = 16;

pub struct Growth {
    is_saved: bool,
    /// The bytes of the input that are still to come, if it is all regular files.
    unread: Option<u64>,
}

impl Growth {
    pub fn new(is_saved: bool, file_bytes: Option<u64>) -> Self {
        Self { is_saved, unread: file_bytes }
    }

    /// An empty filter, of `capacity` if the user gave one.
    pub fn first_filter(&self, capacity: Option<u64>, rate: f64) -> Result<GrowingBlockedFilter> {
        let new = |capacity| GrowingBlockedFilter::new(capacity, rate);
        if let Some(capacity) = capacity {
            return Ok(new(capacity)?);
        }
        let usual = match (self.is_saved, self.unread) {
            (false, _) => FIRST_STAGE,
            (true, None) => FIRST_SAVED_STAGE,
            // Earlier stages take fewer bits a key, so this head start pays for `update`'s steps.
            (true, Some(_)) => 2 * FIRST_SAVED_STAGE,
        };
        let lines = self.unread.map_or(usual, |bytes| (bytes / SHORT_LINE_BYTES).min(usual));
        // At a very low rate, 64-bit digests can tell only a few keys apart, so it starts smaller.
        Ok(new(lines.next_power_of_two()).or_else(|_| new(0))?)
    }

    /// Tells `seen` what to expect, now that `bytes` more of the input have held `new_lines`.
    pub fn update(&mut self, seen: &mut GrowingBlockedFilter, bytes: u64, new_lines: u64) {
        let Some(unread) = &mut self.unread else { return };
        *unread = unread.saturating_sub(bytes);
        // Guess that the rest has new lines as often as this part, and a tenth more.
        let guess = (1.1 * new_lines as f64 / bytes as f64 * *unread as f64) as u64;
        let capacity = seen.capacity();
        if !self.is_saved {
            seen.expect_more(guess.min(BOLDEST_GUESS * capacity));
            return;
        }
        // A saved filter keeps a wrong guess for good. Left alone its capacity at least doubles, so
        // it is told to quadruple or nothing: it is never more than twice what it would have been.
        let room = capacity - seen.estimated_len();
        let to_quadruple = room + 3 * capacity;
        seen.expect_more(if guess > room + capacity { to_quadruple } else { 0 });
    }
}
