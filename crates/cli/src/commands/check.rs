//! `bloomlab check`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use bloomlab_input::show;
use clap::Args;

use crate::file;
use crate::input::{Batch, Files};
use crate::output::{note, print};
use crate::printer::{Printer, Wanted};

/// Print the records whose key may be in a filter
#[derive(Args)]
#[command(
    after_help = "Exits as grep does: 0 if a record was selected, 1 if none was, 2 on an error.

Examples:
  bloomlab check blocklist.bloom visitors.txt
  bloomlab check seen.bloom found.jsonl --json url --absent > to-crawl.jsonl"
)]
pub struct Check {
    /// The filter's file
    filter: PathBuf,
    /// Select the records that are certainly not in it instead, and those that have no key
    #[arg(short = 'v', long)]
    absent: bool,
    /// Print only how many records were selected, for each file
    #[arg(short, long)]
    count: bool,
    /// Print nothing, and exit at the first record that is selected
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    files: Files,
}

impl Check {
    pub fn run(self) -> Result<ExitCode> {
        let mut input = self.files.read_to_print(Some(&self.filter))?;
        let filter = file::load(&self.filter)?;
        let wanted = Wanted { answer: !self.absent, keyless: self.absent };
        let (mut printer, names) = (Printer::new(wanted), input.names.clone());
        let (mut selected_by_file, mut present) = (vec![0; names.len()], Vec::new());
        while let Some(Batch { records, digests }) = input.next()? {
            present.resize(digests.len(), false);
            filter.contains_many(digests, &mut present);
            selected_by_file[records.file()] += wanted.count(records, &present);
            if self.quiet {
                // Until a record has a key, a mistyped flag could be why one is selected.
                if input.keys > 0 && selected_by_file.iter().any(|&selected| selected > 0) {
                    break;
                }
            } else if !self.count {
                printer.add_header(records, &names[records.file()]);
                let mut records = records.iter();
                printer.add_answered(&mut records, &present);
                printer.add_keyless(records);
                print(&printer.text)?;
                printer.text.clear();
            }
        }

        let selected: u64 = selected_by_file.iter().sum();
        if !self.quiet {
            if self.count {
                print(counts(&names, &selected_by_file).as_bytes())?;
            }
            let (answered, what) = match self.absent {
                true => (selected - input.keyless.count, "certainly absent"),
                false => (selected, "possibly present"),
            };
            note(format_args!(
                "{} of {} {what}{}",
                show::exact(answered),
                input.counted(),
                input.keyless
            ));
        }
        Ok(ExitCode::from(u8::from(selected == 0)))
    }
}

/// As grep prints them: a bare number for one file, and `NAME:COUNT` for each of several.
fn counts(names: &[String], counts: &[u64]) -> String {
    match counts {
        [count] => format!("{count}\n"),
        _ => names.iter().zip(counts).map(|(name, count)| format!("{name}:{count}\n")).collect(),
    }
}
