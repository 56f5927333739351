//! `bloomlab dedup`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use bloomlab_blocked::GrowingBlockedFilter;
use bloomlab_input::{interrupt, parse, show};
use clap::Args;

use crate::file::{self, Found};
use crate::filter::AnyFilter;
use crate::input::Files;
use crate::output::{Printer, count, note};

const DEFAULT_RATE: f64 = 1e-9;

/// The first stage's keys. From a pipe a smaller start means more stages for every line to ask,
/// and a larger one a larger state file for a few lines.
const FIRST_STAGE: u64 = 1 << 20;
const FIRST_SAVED_STAGE: u64 = 1 << 16;

/// A guess from the start of a file can be far out, so it sizes a stage at most this many times the
/// filter so far.
const BOLDEST_GUESS: u64 = 16;

/// Print each line the first time that it is seen
#[derive(Args)]
#[command(after_help = "A false positive drops a line, so the default rate is 1e-9. It holds \
for at least two billion distinct lines, and beyond its limit the command stops with an error.

Examples:
  bloomlab dedup urls.txt > distinct.txt
  tail -f crawl.log | bloomlab dedup --state seen.bloom")]
pub struct Dedup {
    #[command(flatten)]
    files: Files,
    /// Remember the lines in this file, from one run to the next. It is saved at the end of the
    /// input, or on Ctrl-C. A line counts as seen once it is written, even if `head` then drops it
    #[arg(long, value_name = "FILTER")]
    state: Option<PathBuf>,
    /// The chance that a new line is dropped [default: 1e-9, or that of the state]
    #[arg(long, value_parser = parse::rate, value_name = "P")]
    rate: Option<f64>,
}

impl Dedup {
    pub fn run(self) -> Result<ExitCode> {
        let mut input = self.files.read()?.for_printing();
        let _lock = self.state.as_deref().map(file::lock_filter).transpose()?;
        let mut seen = match &self.state {
            Some(path) if file::found_at(path)? != Found::Nothing => resume(path, self.rate)?,
            state => {
                let first = if state.is_some() { FIRST_SAVED_STAGE } else { FIRST_STAGE };
                let capacity = input.bytes.map_or(first, |bytes| (bytes / 8).min(FIRST_STAGE));
                // At a very low rate the digests' floor allows only a smaller start.
                let new = |capacity| {
                    GrowingBlockedFilter::new(capacity, self.rate.unwrap_or(DEFAULT_RATE))
                };
                new(capacity).or_else(|_| new(0))?
            }
        };
        if self.state.is_some() {
            interrupt::catch()?;
        }

        let (mut printer, mut new, mut unread) = (Printer::default(), Vec::new(), input.bytes);
        let outcome = loop {
            let keys = match input.next() {
                Ok(Some(keys)) => keys,
                end => break end.map(drop),
            };
            new.resize(keys.digests.len(), false);
            let inserted = seen.insert_and_report(&keys.digests, &mut new);
            let before = printer.printed;
            // If this fails there is no telling which lines got out, so the state is not saved.
            printer.print(&keys.lines, &new, true).inspect_err(|_| {
                if let Some(path) = &self.state {
                    note(format_args!("{} is unchanged, as the output failed", path.display()));
                }
            })?;
            if let Err(error) = inserted {
                break Err(error).context("cannot remember more lines");
            }
            // Guess that the rest of the files has new lines as often as this part, and a tenth more.
            if let Some(unread) = &mut unread {
                *unread = unread.saturating_sub(keys.lines.bytes() as u64);
                let new_per_byte = (printer.printed - before) as f64 / keys.lines.bytes() as f64;
                let guess = (1.1 * new_per_byte * *unread as f64) as u64;
                seen.expect_more(guess.min(BOLDEST_GUESS * seen.capacity()));
            }
        };
        if let Some(path) = &self.state {
            seen.save(path).with_context(|| path.display().to_string())?;
        }
        outcome?;
        let (printed, memory) =
            (show::exact(printer.printed), show::bytes(seen.memory_bytes() as u64));
        note(format_args!(
            "{printed} of {} new; the filter takes {memory}",
            count(input.lines, "line")
        ));
        Ok(ExitCode::from(if interrupt::requested() { interrupt::EXIT_CODE } else { 0 }))
    }
}

fn resume(path: &Path, rate: Option<f64>) -> Result<GrowingBlockedFilter> {
    let name = path.display();
    let seen = match AnyFilter::load(path)? {
        AnyFilter::GrowingBlocked(seen) => seen,
        other => {
            bail!("{name} is a {} filter, and --state takes one that dedup made", other.kind())
        }
    };
    ensure!(
        rate.is_none_or(|rate| rate == seen.rate()),
        "{name} was started at a rate of {}, which cannot change; leave --rate out",
        show::rate(seen.rate()),
    );
    Ok(seen)
}
