//! Running an experiment's trials, and writing their rows as they come.

use std::fs::File;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use bloomlab_input::{interrupt, show};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::settings::Settings;
use crate::folder::Folder;
use crate::keys::KeySource;
use crate::results::{self, Experiment, Metric, Name, Row};
use crate::subjects::{Request, Subject};
use crate::terminal::say;
use crate::timing::{Race, Time};
use crate::{machine, stop};

const UNFINISHED: &str = "The run did not finish, so results are missing.";
const INTERRUPTED: &str = "The run was interrupted, so results are missing.";

/// One subject, asked for one filter.
pub(super) struct Trial<'a> {
    pub subject: &'static Subject,
    pub request: Request,
    pub source: &'a KeySource,
    /// What all its rows start from.
    pub blank: Row,
}

impl Trial<'_> {
    /// A row for each time.
    pub fn timed(&self, bytes: usize, times: &[Time]) -> Vec<Row> {
        let row = |&Time { metric, mode, threads, nanos }| Row {
            mode: Some(mode),
            threads,
            ..self.blank.measured(metric, bytes, nanos)
        };
        times.iter().map(row).collect()
    }

    fn most_bytes(&self) -> u64 {
        self.subject.most_bytes(self.request, self.source)
    }
}

pub(super) struct Recorder<'a> {
    settings: &'a Settings,
    folder: &'a Folder,
    experiment: Experiment,
    /// Opened at the first row, so that a run with none leaves an earlier run alone.
    writer: Option<csv::Writer<File>>,
    progress: ProgressBar,
}

impl<'a> Recorder<'a> {
    pub fn new(settings: &'a Settings, folder: &'a Folder) -> Self {
        let (experiment, progress) = (Experiment::Space, ProgressBar::hidden());
        Self { settings, folder, experiment, writer: None, progress }
    }

    /// Shows the progress of `experiment` while `run` records its rows.
    pub fn during(
        &mut self,
        experiment: Experiment,
        run: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let all = &self.settings.experiments;
        let number = all.iter().take_while(|&&it| it != experiment).count() + 1;
        let label = format!("[{number}/{}] {}", all.len(), Name(experiment));
        let style = ProgressStyle::with_template("{prefix:20} {spinner} {elapsed} {msg}")?;
        self.experiment = experiment;
        self.progress = ProgressBar::new_spinner().with_style(style).with_prefix(label.clone());
        self.progress.enable_steady_tick(Duration::from_millis(500));
        run(self)?;
        self.progress.finish_and_clear();
        say(format_args!("{label}: {:.1} s", self.progress.elapsed().as_secs_f64()));
        Ok(())
    }

    /// A trial of `request` for each of the experiment's subjects. If they would not all fit in
    /// memory, the largest are recorded as left out.
    pub fn trials<'k>(
        &mut self,
        request: Request,
        source: &'k KeySource,
    ) -> Result<Vec<Trial<'k>>> {
        let trial = |subject| {
            let blank = Row::new(self.experiment, subject, source.name(), request);
            Trial { subject, request, source, blank }
        };
        let subjects = self.settings.subjects(self.experiment);
        let mut trials: Vec<_> =
            subjects.filter(|it| self.settings.is_worthwhile(it, request)).map(trial).collect();
        while trials.iter().map(Trial::most_bytes).fold(0, u64::saturating_add)
            > self.settings.filter_bytes
            && let Some(largest) = (0..trials.len()).max_by_key(|&i| trials[i].most_bytes())
        {
            let trial = trials.remove(largest);
            let bytes = show::bytes(trial.most_bytes());
            self.record([trial.blank.failed(&anyhow!("left out: the run cannot spare {bytes}"))])?;
        }
        Ok(trials)
    }

    /// Runs untimed trials on all cores. `work` adds a trial's rows; if it fails, the cause is
    /// recorded after them.
    pub fn spread(
        &mut self,
        trials: &[Trial<'_>],
        work: impl Fn(&Trial<'_>, &mut Vec<Row>) -> Result<()> + Sync,
    ) -> Result<()> {
        let rows = trials.par_iter().with_max_len(1).flat_map_iter(|trial| attempt(trial, &work));
        self.record(rows.collect::<Vec<_>>())
    }

    /// As [`spread`](Self::spread), for timed trials, which need the machine to themselves.
    pub fn one_by_one(
        &mut self,
        trials: &[Trial<'_>],
        work: impl Fn(&Trial<'_>, &mut Vec<Row>) -> Result<()>,
    ) -> Result<()> {
        trials.iter().try_for_each(|trial| self.record(attempt(trial, &work)))
    }

    /// Races the trials. A subject that gives a wrong answer has a note in place of all its figures.
    pub fn race(&mut self, race: Race<'_>, trials: &[Trial<'_>]) -> Result<()> {
        let Some(Trial { blank, .. }) = trials.first().filter(|_| !interrupt::requested()) else {
            return Ok(());
        };
        let (keys, rate) = (show::count(blank.capacity), show::rate(blank.rate));
        self.progress.set_message(format!("{keys} keys at {rate}"));
        let entrants: Vec<_> = trials.iter().map(|it| (it.subject, it.request)).collect();
        for (trial, outcome) in trials.iter().zip(race.run(&entrants)) {
            match outcome {
                Ok(figures) => {
                    let rate = |rate| trial.blank.measured(Metric::Rate, figures.bytes, rate);
                    self.record(figures.rate.map(rate))?;
                    self.record(trial.timed(figures.bytes, &figures.times))?;
                }
                Err(error) => self.record([trial.blank.failed(&error)])?,
            }
        }
        Ok(())
    }

    pub fn record(&mut self, rows: impl IntoIterator<Item = Row>) -> Result<()> {
        for row in rows {
            if row.estimate().is_none() {
                // What Ctrl-C cut short is no failure of the subject's.
                if interrupt::requested() {
                    continue;
                }
                if self.settings.names_subjects() {
                    let (subject, keys) = (&row.subject, show::count(row.capacity));
                    self.progress.suspend(|| say(format!("{subject}, {keys} keys: {}", row.note)));
                }
            }
            let path = self.folder.path().join(results::FILE);
            self.write(&row).with_context(|| path.display().to_string())?;
        }
        Ok(())
    }

    fn write(&mut self, row: &Row) -> Result<()> {
        if let Some(writer) = &mut self.writer {
            writer.serialize(row)?;
            return Ok(writer.flush()?);
        }
        // In this order, a run that is killed at any moment leaves nothing that looks whole.
        self.folder.remove_report()?;
        self.write_machine(Some(UNFINISHED))?;
        let mut first = csv::Writer::from_writer(Vec::new());
        first.serialize(row)?;
        self.folder.write(results::FILE, &first.into_inner()?)?;
        let file = File::options().append(true).open(self.folder.path().join(results::FILE))?;
        self.writer = Some(csv::WriterBuilder::new().has_headers(false).from_writer(file));
        Ok(())
    }

    /// Takes away the warning that the run is unfinished.
    pub fn finish(self) -> Result<()> {
        let Some(writer) = &self.writer else {
            stop::check()?;
            bail!("nothing was measured");
        };
        writer.get_ref().sync_all()?;
        self.write_machine(interrupt::requested().then_some(INTERRUPTED))
    }

    fn write_machine(&self, warning: Option<&str>) -> Result<()> {
        let mut facts = self.settings.machine.clone();
        warning.into_iter().for_each(|warning| facts.add(machine::WARNING, warning));
        self.folder.write(machine::FILE, &facts.to_csv()?)
    }
}

fn attempt(trial: &Trial<'_>, work: impl Fn(&Trial<'_>, &mut Vec<Row>) -> Result<()>) -> Vec<Row> {
    let mut rows = Vec::new();
    if let Err(error) = stop::check().and_then(|()| stop::guard(|| work(trial, &mut rows))) {
        rows.push(trial.blank.failed(&error));
    }
    rows
}
