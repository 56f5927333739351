//! The `bloomlab` command.

mod commands;
mod distinct;
mod file;
mod fill;
mod input;
mod lock;
mod output;
mod printer;
mod spool;
mod stop;
mod variant;

use std::process::ExitCode;

use bloomlab_input::interrupt;
use clap::Parser;

use crate::commands::{add, build, check, dedup, info, merge, plan, remove};

/// Bloom filters on lists of keys: lines, fields, CSV or JSON lines.
///
/// With no FILE, or for -, keys come from standard input. Files may be compressed with gzip, zstd,
/// xz or bzip2.
#[derive(Parser)]
#[command(
    name = "bloomlab",
    version,
    after_help = "Examples:
  bloomlab build leaked.txt -o leaked.bloom
  bloomlab check leaked.bloom users.csv --column email
  tail -f crawl.jsonl | bloomlab dedup --json url --state seen.bloom
  bloomlab plan --capacity 1G --rate 0.1%"
)]
enum Command {
    Build(build::Build),
    Check(check::Check),
    Dedup(dedup::Dedup),
    Add(add::Add),
    Remove(remove::Remove),
    Merge(merge::Merge),
    Info(info::Info),
    Plan(plan::Plan),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Build(it) => it.run(),
        Command::Check(it) => it.run(),
        Command::Dedup(it) => it.run(),
        Command::Add(it) => it.run(),
        Command::Remove(it) => it.run(),
        Command::Merge(it) => it.run(),
        Command::Info(it) => it.run(),
        Command::Plan(it) => it.run(),
    };
    let code = match outcome {
        Ok(code) => code,
        Err(error) if error.is::<output::Closed>() => ExitCode::SUCCESS,
        Err(error) => {
            output::note(format_args!("{error:#}"));
            ExitCode::from(2)
        }
    };
    output::PROGRESS.finish_and_clear();
    interrupt::end_if_requested();
    code
}
