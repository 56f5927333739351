//! Hands lines to the reader of a pipe in such a way that `dedup` knows they have arrived.
//!
//! A filter cannot forget a line, so the state may be saved only when the reader has every line
//! printed so far. An empty pipe does not prove that: `head -3` empties it with one read and throws
//! the rest away. But a reader that comes back for more has used what it took before. So lines go
//! out in rounds:
//!
//! ```text
//! write the round's lines, all but the last
//! wait until the pipe is empty
//! write the last line
//! wait until the pipe is empty      <- the reader came back: the state may be saved
//! ```
//!
//! A slow reader gets short rounds, so that saves stay frequent and a stop leaves few lines
//! unsaved. A fast reader gets long ones, so that the waits cost next to nothing.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::pipe::{Backlog, Pipe};
use crate::output::{Closed, note, print};

/// How long a round should take.
const ROUND_TIME: Duration = Duration::from_millis(250);

/// A round may take this many times as long as one of the reader's reads. A reader that pauses
/// after each read, whatever its size, would otherwise be given one line at a time.
const ROUND_READS: u32 = 5;

/// Nothing tells a writer that a pipe has emptied, so it looks at intervals in this range.
const SHORTEST_SLEEP: Duration = Duration::from_micros(50);
const LONGEST_SLEEP: Duration = Duration::from_millis(20);

/// A reader that has taken nothing for this long may be waiting for `dedup` to exit.
const EXPLAIN_AFTER: Duration = Duration::from_secs(10);

pub struct Delivery {
    pipe: Pipe,
    /// The most new lines in a round.
    round_limit: u64,
    /// `None` between rounds, when the reader has every line.
    round: Option<Round>,
    /// True until the reader has taken a line, or the wait for it has been explained.
    may_explain: bool,
}

struct Round {
    started: Instant,
    new_lines: u64,
    /// Whether there is more to it than its last line.
    has_written: bool,
    /// The time for which its writes have been held up by the reader.
    blocked: Duration,
}

impl Delivery {
    pub fn new(pipe: Pipe) -> Self {
        Self { pipe, round_limit: 1, round: None, may_explain: true }
    }

    /// How many more new lines this round takes.
    pub fn room(&self) -> u64 {
        self.round_limit - self.round.as_ref().map_or(0, |round| round.new_lines)
    }

    pub fn is_in_round(&self) -> bool {
        self.round.is_some()
    }

    /// Whether a round has begun, and has both room and time for more lines.
    pub fn round_goes_on(&self) -> bool {
        let has_time = |round: &Round| round.started.elapsed() < ROUND_TIME;
        self.room() > 0 && self.round.as_ref().is_some_and(has_time)
    }

    /// Writes and removes all of `text` but its last line. `new_lines` have been added to it since
    /// the last call, and no more than there was [`room`](Self::room) for.
    pub fn send(&mut self, text: &mut Vec<u8>, new_lines: u64) -> Result<()> {
        let Some((_, but_newline)) = text.split_last() else { return Ok(()) };
        let last_line = but_newline.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        let started = Instant::now();
        let round = self.round.get_or_insert(Round {
            started,
            new_lines: 0,
            has_written: false,
            blocked: Duration::ZERO,
        });
        print(text.drain(..last_line).as_slice())?;
        round.new_lines += new_lines;
        round.has_written |= last_line > 0;
        round.blocked += started.elapsed();
        Ok(())
    }

    /// Writes the line that is left in `text`, and returns once the reader has every line.
    pub fn end_round(&mut self, text: &mut Vec<u8>) -> Result<()> {
        let Some(round) = self.round.take() else { return Ok(()) };
        let for_others = round.blocked + self.wait_until_taken()?;
        print(text.drain(..).as_slice())?;
        let for_last = self.wait_until_taken()?;
        self.may_explain = false;

        // Size the next round by how long this one took. The shorter wait was for about one read.
        let one_read = if round.has_written { for_others.min(for_last) } else { for_last };
        let speed_up =
            ROUND_TIME.max(ROUND_READS * one_read).div_duration_f64(for_others + for_last);
        // It grows only as fast as it is used, so one line taken at once does not let a flood follow.
        let most = self.round_limit.max(2 * round.new_lines);
        self.round_limit = ((round.new_lines as f64 * speed_up) as u64).clamp(1, most);
        Ok(())
    }

    /// Returns how long it waited.
    fn wait_until_taken(&mut self) -> Result<Duration> {
        let started = Instant::now();
        loop {
            match self.pipe.backlog() {
                Backlog::Taken => return Ok(started.elapsed()),
                Backlog::Lost => return Err(Closed.into()),
                Backlog::Waiting => {}
            }
            if self.may_explain && started.elapsed() > EXPLAIN_AFTER {
                note(format_args!(
                    "waiting for the output to be read, as only then is it remembered"
                ));
                self.may_explain = false;
            }
            thread::sleep((started.elapsed() / 8).clamp(SHORTEST_SLEEP, LONGEST_SLEEP));
        }
    }
}
