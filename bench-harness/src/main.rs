//! The `bench-harness` command.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use bench_harness::experiments::{self, Options, Settings};
use bench_harness::folder::Folder;
use bench_harness::terminal::say;
use bench_harness::{machine, recommend, report, stop};
use bloomlab_input::interrupt;
use clap::{Args, Parser, Subcommand};

/// Measures Bloom filters and reports which to take. With no command, it does `run`.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: Run,
}

const EXAMPLES: &str = "Examples:
  bench-harness
  bench-harness run --keys urls.txt --out reports/urls
  bench-harness run --experiments throughput --subjects blocked,sbbf --sizes 100k,10M
  bench-harness report reports/urls
  bench-harness recommend --capacity 5M --rate 0.1% --max-memory 16MiB";

#[derive(Subcommand)]
enum Command {
    /// Measure, then write the results and the report
    Run(Run),
    /// Redraw the report from DIR/results.csv, without measuring
    Report {
        /// The folder of an earlier run
        dir: PathBuf,
    },
    /// Measure the filters that fit a job, and name the best
    Recommend(recommend::Needs),
}

#[derive(Args)]
struct Run {
    /// Where the results and the report go
    #[arg(long, value_name = "DIR", default_value = "reports/latest")]
    out: PathBuf,
    #[command(flatten)]
    options: Options,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let code = match execute(cli.command.unwrap_or(Command::Run(cli.run))) {
        Ok(output) => {
            // A reader that has gone away, such as `head`, is no failure.
            let _ = io::stdout().write_all(output.as_bytes());
            ExitCode::SUCCESS
        }
        Err(error) => {
            say(format_args!("bench-harness: {error:#}"));
            ExitCode::FAILURE
        }
    };
    interrupt::end_if_requested();
    code
}

fn execute(command: Command) -> Result<String> {
    if cfg!(debug_assertions) && !matches!(command, Command::Report { .. }) {
        say(machine::DEBUG_WARNING);
    }
    match command {
        Command::Run(Run { out, options }) => {
            let settings = Settings::new(options)?;
            let folder = Folder::for_run(&out)?;
            stop::install()?;
            experiments::run(&settings, &folder)?;
            report::write(&folder)
        }
        Command::Report { dir } => report::write(&Folder::open(&dir)?),
        Command::Recommend(needs) => recommend::run(&needs),
    }
}
