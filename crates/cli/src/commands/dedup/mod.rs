//! `bloomlab dedup`.

mod delivery;
mod growth;
mod outlet;
mod pipe;
mod state;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Error, Result};
use bloomlab::GrowingBlockedFilter;
use bloomlab_input::{interrupt, parse, show};
use clap::Args;

use self::growth::Growth;
use self::outlet::Outlet;
use self::state::State;
use crate::input::{Arrival, Batch, Files, Input};
use crate::output::{count, note};
use crate::stop;

const DEFAULT_RATE: f64 = 1e-9;

/// Print each record whose key has not been seen before
#[derive(Args)]
#[command(after_help = "A false positive drops a record, so the default rate is 1e-9. It holds \
for at least two billion distinct keys, and beyond its limit the command stops with an error.

Examples:
  bloomlab dedup urls.txt > distinct.txt
  bloomlab dedup export.csv --column email --lowercase
  tail -f crawl.log | bloomlab dedup --state seen.bloom
  bloomlab dedup queue.txt --state done.bloom --limit 100")]
pub struct Dedup {
    /// Remember the keys in this file, from one run to the next. It is saved as the run goes, and
    /// holds only records that the reader of the output has taken
    #[arg(long, value_name = "FILTER")]
    state: Option<PathBuf>,
    /// Stop after this many new records
    #[arg(long, value_parser = parse::count, value_name = "N")]
    limit: Option<u64>,
    /// The chance that a new record is dropped [default: 1e-9, or that of the state]
    #[arg(long, value_parser = parse::rate, value_name = "P")]
    rate: Option<f64>,
    /// The distinct keys that a new filter has room for before it first grows
    #[arg(long, value_parser = parse::count, value_name = "N")]
    capacity: Option<u64>,
    #[command(flatten)]
    files: Files,
}

impl Dedup {
    pub fn run(self) -> Result<ExitCode> {
        let mut input = self.files.read_to_print(self.state.as_deref())?;
        let growth = Growth::new(self.state.is_some(), input.file_bytes);
        let (state, saved) = match &self.state {
            Some(path) => {
                let (state, saved) = stop::before_saving(path, || State::open(path, self.rate))?;
                (Some(state), saved)
            }
            None => (None, None),
        };
        let seen = match saved {
            Some(seen) => seen,
            None => growth.first_filter(self.capacity, self.rate.unwrap_or(DEFAULT_RATE))?,
        };
        let (outlet, limit) = (Outlet::new(state)?, self.limit.unwrap_or(u64::MAX));
        let mut run = Run { seen, growth, outlet, limit, answers: Vec::new(), failure: None };

        run.take_all(&mut input)?;
        run.outlet.finish(&run.seen)?;
        if let Some(error) = run.failure {
            return Err(error);
        }
        let new = run.outlet.printer.chosen;
        let summary = if new == limit || interrupt::requested() {
            format!("stopped after {}", count(new, &format!("new {}", input.noun)))
        } else {
            format!("{} of {} new", show::exact(new), input.counted())
        };
        // After a stop, some that were read have not been passed on.
        input.keyless.count = run.outlet.printer.passed_on;
        let memory = show::bytes(run.seen.memory_bytes() as u64);
        note(format_args!("{summary}{}; the filter takes {memory}", input.keyless));
        Ok(ExitCode::SUCCESS)
    }
}

/// A run in progress. A key goes into `seen` only when its record is about to be printed.
struct Run {
    seen: GrowingBlockedFilter,
    growth: Growth,
    outlet: Outlet,
    limit: u64,
    answers: Vec<bool>,
    /// Why the input or the filter could not go on. What was printed before it is still saved,
    /// whereas a method that returns an error has failed to print or to save.
    failure: Option<Error>,
}

impl Run {
    fn should_stop(&self) -> bool {
        self.failure.is_some() || self.outlet.printer.chosen == self.limit || interrupt::requested()
    }

    fn take_all(&mut self, input: &mut Input) -> Result<()> {
        let (names, mut last_batch) = (input.names.clone(), Instant::now());
        while !self.should_stop() {
            match input.next_within(self.outlet.longest_wait()) {
                // Ctrl-C also kills the program that feeds this one, perhaps in the middle of a line.
                _ if interrupt::requested() => break,
                Ok(Arrival::Batch(batch)) => {
                    self.take(batch, &names[batch.records.file()])?;
                    last_batch = Instant::now();
                }
                Ok(Arrival::NothingYet) => self.outlet.pause(&self.seen, last_batch.elapsed())?,
                Ok(Arrival::End) => break,
                Err(error) => self.failure = Some(error),
            }
        }
        Ok(())
    }

    /// Prints the new records of `batch`, in as many steps as the limit and the reader call for.
    fn take(&mut self, batch: &Batch, file: &str) -> Result<()> {
        let (mut records, mut digests) = (batch.records.iter(), &batch.digests[..]);
        let new_before = self.outlet.printer.chosen;
        self.outlet.printer.add_header(&batch.records, file);
        loop {
            let step;
            (step, digests) = digests.split_at(self.next_step(digests));
            self.answers.resize(step.len(), false);
            if let Err(error) = self.seen.insert_and_report(step, &mut self.answers) {
                self.failure = Some(Error::new(error).context("cannot remember more keys"));
            }
            self.outlet.printer.add_answered(&mut records, &self.answers);
            if digests.is_empty() && !self.should_stop() {
                self.outlet.printer.add_keyless(&mut records);
            }
            self.outlet.send(&self.seen)?;
            if digests.is_empty() || self.should_stop() {
                break;
            }
        }
        let new = self.outlet.printer.chosen - new_before;
        self.growth.update(&mut self.seen, batch.records.file_bytes(), new);
        Ok(())
    }

    /// How many of `digests`, from the front, hold no more new keys than may be printed now.
    fn next_step(&mut self, digests: &[u64]) -> usize {
        let room = self.outlet.room().min(self.limit - self.outlet.printer.chosen);
        if room >= digests.len() as u64 {
            return digests.len();
        }
        self.answers.resize(digests.len(), false);
        self.seen.contains_many(digests, &mut self.answers);
        let mut absent = (0..digests.len()).filter(|&index| !self.answers[index]);
        absent.nth(room as usize - 1).map_or(digests.len(), |last| last + 1)
    }
}
