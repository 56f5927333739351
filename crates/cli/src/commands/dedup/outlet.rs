//! Where `dedup`'s results go: lines to standard output, and after them the filter to its file.

use std::time::Duration;

use anyhow::Result;
use bloomlab::GrowingBlockedFilter;

use super::delivery::Delivery;
use super::pipe::Pipe;
use super::state::State;
use crate::output::{note, print};
use crate::printer::{Printer, Wanted};
use crate::stop;

/// After a request to stop, the reader has this long to take the lines that were printed.
const PATIENCE: Duration = Duration::from_secs(3);

/// How long to wait for more input before a line that is held back goes out.
const HOLD_TIME: Duration = Duration::from_millis(5);

/// How often to see whether a save is due, or a stop was requested, while no input comes.
const IDLE_TICK: Duration = Duration::from_millis(100);

/// If one of its methods fails, there is no telling which lines arrived, and nothing more may be
/// saved.
pub struct Outlet {
    pub printer: Printer,
    state: Option<State>,
    /// `None` if a line that is written needs no more care: there is no state, or no pipe.
    delivery: Option<Delivery>,
    /// How many of the printer's new lines have been sent.
    sent: u64,
}

impl Outlet {
    pub fn new(state: Option<State>) -> Result<Self> {
        let pipe = if state.is_some() { Pipe::of_standard_output()? } else { None };
        let printer = Printer::new(Wanted { answer: true, keyless: true });
        Ok(Self { printer, state, delivery: pipe.map(Delivery::new), sent: 0 })
    }

    /// How many new lines may be added to the printer before the next [`send`](Self::send).
    pub fn room(&self) -> u64 {
        self.delivery.as_ref().map_or(u64::MAX, Delivery::room)
    }

    /// How long to wait for input before calling [`pause`](Self::pause).
    pub fn longest_wait(&self) -> Duration {
        match (&self.state, &self.delivery) {
            (None, _) => Duration::MAX,
            (_, Some(delivery)) if delivery.is_in_round() => HOLD_TIME,
            _ => IDLE_TICK,
        }
    }

    /// Sends what is in the printer, and saves `seen` if that is due.
    pub fn send(&mut self, seen: &GrowingBlockedFilter) -> Result<()> {
        let new_lines = self.printer.chosen - self.sent;
        self.sent = self.printer.chosen;
        self.write(|delivery, text| match delivery {
            Some(delivery) => delivery.send(text, new_lines),
            None => print(text.drain(..).as_slice()),
        })?;
        if self.delivery.as_ref().is_some_and(Delivery::round_goes_on) {
            return Ok(());
        }
        self.pause(seen, Duration::ZERO)
    }

    /// Sees every line delivered, and saves `seen` if that is due after no input for `idle`.
    pub fn pause(&mut self, seen: &GrowingBlockedFilter, idle: Duration) -> Result<()> {
        self.deliver_all()?;
        match &mut self.state {
            Some(state) if state.is_due(self.sent, idle) => state.save(seen, self.sent),
            _ => Ok(()),
        }
    }

    /// Sees every line delivered, and saves `seen`.
    pub fn finish(&mut self, seen: &GrowingBlockedFilter) -> Result<()> {
        self.deliver_all()?;
        self.state.as_mut().map_or(Ok(()), |state| state.save(seen, self.sent))
    }

    fn deliver_all(&mut self) -> Result<()> {
        self.write(|delivery, text| delivery.map_or(Ok(()), |delivery| delivery.end_round(text)))
    }

    /// Runs a step that depends on the reader. If it fails or hangs, says what the state holds.
    fn write(
        &mut self,
        step: impl FnOnce(Option<&mut Delivery>, &mut Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        let step = || step(self.delivery.as_mut(), &mut self.printer.text);
        let Some(state) = &self.state else { return step() };
        let message = format!("{state}, as not all of the output was taken");
        stop::abandonable(PATIENCE, message.clone(), step)
            .inspect_err(|_| note(format_args!("{message}")))
    }
}
