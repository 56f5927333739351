//! The experiments: each turns settings into rows.

mod accuracy;
mod deletion;
mod settings;
mod speed;

use std::fs::{self, File};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use bloomlab_input::interrupt;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

pub use settings::{Options, Settings};

use crate::results::{self, Experiment, Name, Row};
use crate::stop;

/// Runs the experiments, and writes `results.csv` and `machine.csv` in `folder`. Rows are written
/// as they are measured, so an interrupted run keeps them.
pub fn run(settings: &Settings, folder: &Path) -> Result<()> {
    let name = || folder.display().to_string();
    fs::create_dir_all(folder).with_context(name)?;
    let mut recorder = Recorder { settings, folder, writer: None, progress: ProgressBar::hidden() };

    for (i, &experiment) in settings.experiments.iter().enumerate() {
        if interrupt::requested() {
            break;
        }
        let label = format!("[{}/{}] {}", i + 1, settings.experiments.len(), Name(experiment));
        let style =
            ProgressStyle::with_template("{prefix:18} {bar:24} {pos}/{len} {elapsed} {msg}")?;
        recorder.progress = ProgressBar::no_length().with_style(style).with_prefix(label.clone());
        recorder.progress.enable_steady_tick(Duration::from_secs(1));
        match experiment {
            Experiment::Space => accuracy::space(settings, &mut recorder),
            Experiment::Sizing => accuracy::sizing(settings, &mut recorder),
            Experiment::Throughput => speed::throughput(settings, &mut recorder),
            Experiment::Tradeoff => speed::tradeoff(settings, &mut recorder),
            Experiment::Overfill => accuracy::overfill(settings, &mut recorder),
            Experiment::Deletion => deletion::churn(settings, &mut recorder),
            Experiment::Threads => speed::threads(settings, &mut recorder),
        }
        .with_context(name)?;
        recorder.progress.finish_and_clear();
        eprintln!("{label}: {:.1} s", recorder.progress.elapsed().as_secs_f64());
    }
    if recorder.writer.is_none() {
        stop::check()?;
        bail!("none of these subjects takes part in these experiments");
    }
    if interrupt::requested() {
        let mut machine = settings.machine.clone();
        machine.add(crate::machine::WARNING, "The run was interrupted, so results are missing.");
        machine.write(folder).with_context(name)?;
    }
    Ok(())
}

struct Recorder<'a> {
    settings: &'a Settings,
    folder: &'a Path,
    /// Opened at the first row, so that a run with none leaves an earlier run's results alone.
    writer: Option<csv::Writer<File>>,
    progress: ProgressBar,
}

impl Recorder<'_> {
    fn record(&mut self, rows: impl IntoIterator<Item = Row>) -> Result<()> {
        // What Ctrl-C cut short is no failure of the subject's.
        for row in
            rows.into_iter().filter(|row| row.estimate().is_some() || !interrupt::requested())
        {
            let writer = match &mut self.writer {
                Some(writer) => writer,
                unopened => {
                    self.settings.machine.write(self.folder)?;
                    unopened.insert(csv::Writer::from_path(self.folder.join(results::FILE))?)
                }
            };
            writer.serialize(row)?;
            writer.flush()?;
        }
        Ok(())
    }

    /// Runs untimed jobs on all cores. A job gets its blank row and adds measured ones; if it
    /// fails, the cause is recorded after them.
    fn spread<T: Sync>(
        &mut self,
        jobs: &[(Row, T)],
        work: impl Fn(&Row, &T, &mut Vec<Row>) -> Result<()> + Sync,
    ) -> Result<()> {
        self.progress.set_length(jobs.len() as u64);
        let run = |(blank, job): &(Row, T)| {
            let mut rows = Vec::new();
            if let Err(error) = stop::guard(|| work(blank, job, &mut rows)) {
                rows.push(blank.failed(&error));
            }
            self.progress.inc(1);
            rows
        };
        let rows: Vec<_> = jobs.par_iter().with_max_len(1).flat_map_iter(run).collect();
        self.record(rows)
    }
}
