//! From flags to the settings of a run.

use std::time::Duration;

use anyhow::{Result, ensure};
use bloomlab_core::VectorPath;
use bloomlab_input::show;
use clap::ValueEnum;

use super::lineup;
use super::options::{Options, Profile};
use crate::keys::KeySource;
use crate::machine::{self, Machine};
use crate::results::{Experiment, Metric, Name};
use crate::subjects::{self, Job, Request, Role, Subject};
use crate::terminal::say;
use crate::timing::{Call, Race};
use crate::{memory, rates};

/// Above this size, only the major subjects take part, unless others are named.
pub(super) const FULL_FIELD_KEYS: u64 = 10_000_000;
/// How many times their capacity filters are overfilled.
pub(super) const MOST_LOAD: u64 = 10;

/// All that a run needs to know.
#[derive(Debug)]
pub struct Settings {
    options: Options,
    pub(super) experiments: Vec<Experiment>,
    pub(super) source: KeySource,
    pub(super) machine: Machine,
    /// The memory that filters may take at one time.
    pub(super) filter_bytes: u64,
}

impl Settings {
    /// Reads the key file, if any, and checks that the run has something to measure and fits in
    /// memory.
    pub fn new(options: Options) -> Result<Self> {
        let mut machine = Machine::detect();
        machine.add("Vector path", options.vector_path.unwrap_or_else(VectorPath::best));
        machine.add("Profile", Name(options.profile));
        machine.add("Seed", options.seed);
        let source = match options.keys.read(options.seed)? {
            Some(file) => {
                say(&file.summary);
                machine.add("Keys", format!("file {}", file.summary));
                KeySource::File(file)
            }
            None if options.urls => KeySource::Urls(options.seed),
            None => KeySource::Random(options.seed),
        };
        let mut experiments = Experiment::value_variants().to_vec();
        experiments.retain(|it| match options.experiments.is_empty() {
            true => !(*it == Experiment::Urls && source.is_text()),
            false => options.experiments.contains(it),
        });
        let filter_bytes = memory::for_filters();
        let mut settings = Self { options, experiments, source, machine, filter_bytes };
        settings.note_obstacles()?;
        settings.budget_memory()?;
        Ok(settings)
    }

    /// Records why a subject that was named is missing from an experiment.
    fn note_obstacles(&mut self) -> Result<()> {
        let mut notes = Vec::new();
        for &experiment in &self.experiments {
            notes.extend(self.options.subjects.iter().filter_map(|subject| {
                let cause = lineup::obstacle(experiment, subject)?;
                Some(format!("{} in the {} experiment: {cause}", subject.name, Name(experiment)))
            }));
        }
        ensure!(
            self.experiments.iter().any(|&it| self.subjects(it).next().is_some()),
            "none of these subjects takes part in these experiments:\n  {}",
            notes.join("\n  ")
        );
        notes.iter().for_each(|note| self.machine.add(machine::NOT_MEASURED, note));
        Ok(())
    }

    /// At the profile's own sizes, subjects that pass its budget are left out. Sizes that the user
    /// gave have to fit with all their subjects.
    fn budget_memory(&mut self) -> Result<()> {
        let Some(&keys) = self.options.sizes.iter().max() else {
            let profile: u64 = self.by_profile(2_000_000_000, 16_000_000_000);
            self.filter_bytes = self.filter_bytes.min(profile - memory::OVERHEAD_BYTES);
            return Ok(());
        };
        let lowest = self.options.rates.iter().copied().fold(self.rate(), f64::min);
        let at_once = |&experiment: &_| {
            let bytes = |it: &Subject| {
                // Some filters that delete add tables when they are full.
                let may_grow =
                    experiment == Experiment::Overfill && (it.job == Job::Growing || it.deletes);
                let keys = if may_grow { keys * MOST_LOAD } else { keys };
                it.most_bytes(self.request(keys, lowest), &self.source)
            };
            let takes_part = |it: &&Subject| {
                [self.rate(), lowest]
                    .iter()
                    .any(|&rate| self.is_worthwhile(it, self.request(keys, rate)))
            };
            self.subjects(experiment).filter(takes_part).map(bytes).fold(0, u64::saturating_add)
        };
        let needed = self.experiments.iter().map(at_once).max().unwrap_or(0);
        ensure!(
            needed <= self.filter_bytes,
            "{} keys in all these subjects need up to {}, and {} is free; \
             choose fewer --subjects or smaller --sizes",
            show::count(keys),
            show::bytes(needed),
            show::bytes(self.filter_bytes),
        );
        Ok(())
    }

    /// One of two values, by profile.
    pub(super) fn by_profile<T>(&self, quick: T, full: T) -> T {
        if self.options.profile == Profile::Quick { quick } else { full }
    }

    /// Whether the user chose the subjects.
    pub(super) fn names_subjects(&self) -> bool {
        !self.options.subjects.is_empty()
    }

    /// The subjects of `experiment`: those named, or else its regular ones.
    pub(super) fn subjects(
        &self,
        experiment: Experiment,
    ) -> impl Iterator<Item = &'static Subject> {
        subjects::all().filter(move |subject| {
            let is_chosen = match self.names_subjects() {
                true => self.options.subjects.contains(subject),
                false => subject.is_built() && lineup::is_regular(experiment, subject),
            };
            is_chosen && lineup::obstacle(experiment, subject).is_none()
        })
    }

    /// Whether `subject` is worth its time at this size and rate. One that was named always is.
    pub(super) fn is_worthwhile(&self, subject: &Subject, request: Request) -> bool {
        let has_sizes = !self.options.sizes.is_empty();
        let most_keys = match subject {
            Subject { minor: true, .. } if has_sizes => FULL_FIELD_KEYS,
            Subject { minor: true, .. } => self.by_profile(1_000_000, FULL_FIELD_KEYS),
            _ if has_sizes => u64::MAX,
            Subject { role: Role::Exact, .. } => self.most_keys_at_all_rates(),
            Subject { ours: true, .. } | Subject { job: Job::Speed | Job::Sharing, .. } => u64::MAX,
            _ => self.by_profile(self.most_keys_at_all_rates(), u64::MAX),
        };
        let suits_rate = match subject.role {
            // A lower rate changes nothing for these.
            Role::Exact | Role::Floor => request.rate == self.rate(),
            _ => request.rate <= subject.highest_rate,
        };
        self.names_subjects() || (request.capacity <= most_keys && suits_rate)
    }

    /// Unless sizes are given, larger filters than this are timed at the first rate only.
    pub(super) fn most_keys_at_all_rates(&self) -> u64 {
        self.options.sizes.iter().copied().max().unwrap_or(self.by_profile(10_000_000, 100_000_000))
    }

    /// The sizes given, or else the profile's, as far as it has time to make the keys.
    pub(super) fn sizes(&self, quick: &[u64], full: &[u64]) -> Vec<u64> {
        let most = match self.source.is_text() {
            // A power of ten, as the other sizes are.
            true => 10u64.pow(
                (self.by_profile(5_000_000, 50_000_000) / self.source.slowness())
                    .max(1000)
                    .ilog10(),
            ),
            false => u64::MAX,
        };
        let usual: Vec<_> =
            self.by_profile(quick, full).iter().map(|&size| size.min(most)).collect();
        given_or(&self.options.sizes, &usual)
    }

    /// For an experiment that takes one size.
    pub(super) fn size(&self, quick: u64, full: u64) -> u64 {
        self.sizes(&[quick], &[full]).into_iter().fold(1, u64::max)
    }

    pub(super) fn rates(&self, quick: &[f64], full: &[f64]) -> Vec<f64> {
        given_or(&self.options.rates, self.by_profile(quick, full))
    }

    /// For an experiment that takes one rate.
    pub(super) fn rate(&self) -> f64 {
        self.options.rates.first().copied().unwrap_or(0.01)
    }

    pub(super) fn seed(&self) -> u64 {
        self.options.seed
    }

    /// A number of keys whose filter at 1% is half as large again as the last cache.
    pub(super) fn past_the_cache(&self) -> u64 {
        let cache = machine::last_cache_bytes();
        (cache * 5 / 4 / 10_000_000 * 10_000_000).clamp(20_000_000, 40_000_000)
    }

    /// Enough probes for `rate`, as far as the profile has time.
    pub(super) fn probes(&self, rate: f64) -> u64 {
        rates::probes_for(rate, self.most_probes())
    }

    fn most_probes(&self) -> u64 {
        (self.by_profile(5_000_000, 30_000_000) / self.source.slowness()).max(5000)
    }

    pub(super) fn request(&self, capacity: u64, rate: f64) -> Request {
        let path = self.options.vector_path.unwrap_or_else(VectorPath::best);
        Request { path, ..Request::new(capacity, rate) }
    }

    /// The samples behind each time.
    pub(super) fn rounds(&self) -> u64 {
        self.by_profile(5, 9)
    }

    /// A race of single calls and batches, on one thread.
    pub(super) fn race<'a>(&'a self, metrics: &'a [Metric]) -> Race<'a> {
        Race {
            source: &self.source,
            metrics,
            calls: Call::SERIAL,
            rounds: self.rounds(),
            sample: Duration::from_millis(self.by_profile(1, 3)),
            most_probes: self.most_probes() / 5,
        }
    }
}

/// Without repeats, which would be measured and drawn twice.
fn given_or<T: Copy + PartialEq>(given: &[T], default: &[T]) -> Vec<T> {
    let values = if given.is_empty() { default } else { given };
    (0..values.len()).filter(|&i| !values[..i].contains(&values[i])).map(|i| values[i]).collect()
}
