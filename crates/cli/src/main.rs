//! The `bloomlab` command.

mod commands;
mod distinct;
mod file;
mod filter;
mod input;
mod output;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::{build, check, dedup, describe, update};

/// Bloom filters on lists of keys, one key a line.
///
/// With no FILE, or for -, keys come from standard input. Files may be gzipped.
#[derive(Parser)]
#[command(
    name = "bloomlab",
    version,
    after_help = "Examples:
  bloomlab build leaked.txt -o leaked.bloom
  bloomlab check leaked.bloom candidates.txt
  tail -f crawl.log | bloomlab dedup --state seen.bloom
  bloomlab plan --capacity 1G --rate 0.1%"
)]
enum Command {
    Build(build::Build),
    Check(check::Check),
    Dedup(dedup::Dedup),
    Add(update::Add),
    Remove(update::Remove),
    Merge(update::Merge),
    Info(describe::Info),
    Plan(describe::Plan),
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
    match outcome {
        Ok(code) => code,
        Err(error) if error.is::<output::Closed>() => ExitCode::SUCCESS,
        Err(error) => {
            output::note(format_args!("{error:#}"));
            ExitCode::from(2)
        }
    }
}
