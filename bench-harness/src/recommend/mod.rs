//! `bench-harness recommend`: measure the filters that fit a job, and name the best.

mod advice;
mod candidates;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use bloomlab_input::{parse, show};
use clap::Args;
use indicatif::ProgressBar;

use crate::keys::{KeyFile, KeySource};
use crate::stop;

const SEED: u64 = 1;

/// What the filter is for.
#[derive(Args, Debug)]
pub struct Job {
    /// The keys that it must hold: 1000000, 1_000_000, 1e6 or 1M
    #[arg(long, value_parser = parse::count, value_name = "N")]
    capacity: u64,
    /// The highest false-positive rate: 0.01, 1e-2 or 1%
    #[arg(long, value_parser = parse::rate, value_name = "P")]
    rate: f64,
    /// Measure on this file's keys, one a line, in place of random integers
    #[arg(long, value_name = "FILE")]
    keys: Option<PathBuf>,
    /// It must be able to remove keys
    #[arg(long)]
    delete: bool,
    /// The most memory that it may take, such as 64MiB
    #[arg(long, value_parser = parse::bytes, value_name = "SIZE")]
    max_memory: Option<u64>,
    /// What a false positive costs you, such as 100us. Lower rates are then tried too
    #[arg(long, value_parser = humantime::parse_duration, value_name = "TIME")]
    miss_cost: Option<Duration>,
}

/// Measures, ranks, and returns the advice.
pub fn run(job: &Job) -> Result<String> {
    ensure!(job.capacity > 0, "--capacity must be at least 1");
    let source = match &job.keys {
        Some(path) => KeySource::File(Arc::new(KeyFile::read(path, SEED)?)),
        None => KeySource::Random(SEED),
    };
    stop::install()?;
    let progress = ProgressBar::new_spinner().with_message("measuring");
    progress.enable_steady_tick(Duration::from_millis(500));

    let (mut sized, mut left_out) = candidates::size_all(job, &source);
    stop::check()?;
    let Some(&smallest) = sized.iter().min_by_key(|it| it.bytes) else {
        bail!("no filter can do this:\n  {}", left_out.join("\n  "));
    };
    let budget = job.max_memory.unwrap_or(u64::MAX);
    for big in sized.extract_if(.., |it| it.bytes > budget).filter(|it| it.asked == job.rate) {
        left_out.push(format!("{}: needs {}", big.subject.name, show::bytes(big.bytes)));
    }
    let timed = candidates::time_all(job, &sized, &source, &mut left_out);
    stop::check()?;
    progress.finish_and_clear();
    if sized.is_empty() {
        bail!("{}", advice::what_would_fit(job, &smallest, budget, &source));
    }
    ensure!(!timed.is_empty(), "no filter can do this:\n  {}", left_out.join("\n  "));
    Ok(advice::ranking(job, timed, &left_out))
}
