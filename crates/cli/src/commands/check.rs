//! `bloomlab check`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use bloomlab_input::show;
use clap::Args;

use crate::filter::AnyFilter;
use crate::input::Files;
use crate::output::{Printer, count, note};

/// Print the lines that may be in a filter
#[derive(Args)]
#[command(after_help = "Exits as grep does: 0 if a line was printed, 1 if none was, 2 on an error.

Examples:
  bloomlab check blocklist.bloom visitors.txt
  bloomlab check seen.bloom found.txt --absent > to-crawl.txt")]
pub struct Check {
    /// The filter's file
    filter: PathBuf,
    #[command(flatten)]
    files: Files,
    /// Print the lines that are certainly not in it instead
    #[arg(long)]
    absent: bool,
}

impl Check {
    pub fn run(self) -> Result<ExitCode> {
        let mut input = self.files.read()?.for_printing();
        let filter = AnyFilter::load(&self.filter)?;
        let (mut printer, mut present) = (Printer::default(), Vec::new());
        while let Some(keys) = input.next()? {
            present.resize(keys.digests.len(), false);
            filter.contains(&keys.digests, &mut present);
            printer.print(&keys.lines, &present, !self.absent)?;
        }
        let what = if self.absent { "certainly absent" } else { "possibly present" };
        note(format_args!(
            "{} of {} {what}",
            show::exact(printer.printed),
            count(input.lines, "line")
        ));
        Ok(ExitCode::from(u8::from(printer.printed == 0)))
    }
}
