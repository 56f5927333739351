//! From flags to the settings of a run.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bloomlab_core::VectorPath;
use bloomlab_input::{parse, show};
use clap::{Args, ValueEnum};

use crate::keys::{KeyFile, KeySource};
use crate::machine::{self, Machine};
use crate::results::{Experiment, Metric, Mode, Name};
use crate::subjects::{self, Request, Role, Subject};
use crate::timing::Race;

/// A quick run fills slow subjects no further than this, unless `--sizes` says so.
const QUICK_SLOW_KEYS: u64 = 10_000_000;

/// The flags of `bench-harness run`.
#[derive(Args, Clone, Debug)]
pub struct Options {
    /// Measure on this file's keys, one a line, in place of random integers
    #[arg(long, value_name = "FILE")]
    keys: Option<PathBuf>,
    /// Measure on generated URLs in place of random integers
    #[arg(long, conflicts_with = "keys")]
    urls: bool,
    /// How far to go
    #[arg(long, value_enum, default_value_t = Profile::Quick)]
    profile: Profile,
    /// Run only these experiments
    #[arg(long, value_enum, value_delimiter = ',', value_name = "NAME,...")]
    experiments: Vec<Experiment>,
    /// Measure only these subjects, such as blocked,fastbloom
    #[arg(long, value_parser = subject, value_delimiter = ',', value_name = "NAME,...")]
    subjects: Vec<&'static Subject>,
    /// Capacities, such as 100k,10M; experiments that take one use the largest
    #[arg(long, value_parser = size, value_delimiter = ',', value_name = "N,...")]
    sizes: Vec<u64>,
    /// Rates, such as 1%,1e-6; experiments that take one use the first
    #[arg(long, value_parser = parse::rate, value_delimiter = ',', value_name = "P,...")]
    rates: Vec<f64>,
    /// Force bloomlab's filters onto avx512, avx2, neon or scalar
    #[arg(long, value_parser = vector_path, value_name = "PATH")]
    vector_path: Option<VectorPath>,
    /// Seed of the keys
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Profile {
    /// Within 2 minutes and 2 GB
    Quick,
    /// To 200 M keys and low rates: about 20 minutes and 10 GB
    Full,
}

fn subject(name: &str) -> Result<&'static Subject> {
    let names = || subjects::ALL.iter().map(|subject| subject.name).collect::<Vec<_>>().join(", ");
    let subject = subjects::find(name).with_context(|| format!("the subjects are {}", names()))?;
    ensure!(subject.is_built(), "it needs the harness built with --features boost");
    Ok(subject)
}

fn size(text: &str) -> Result<u64> {
    let size = parse::count(text)?;
    ensure!((1..=10_000_000_000).contains(&size), "a size is from 1 to 10G keys");
    Ok(size)
}

fn vector_path(name: &str) -> Result<VectorPath> {
    let paths = VectorPath::available();
    let names = || paths.iter().map(|path| path.name()).collect::<Vec<_>>().join(", ");
    let path = paths.iter().find(|path| path.name() == name);
    path.copied().with_context(|| format!("this CPU has {}", names()))
}

/// All that a run needs to know.
#[derive(Debug)]
pub struct Settings {
    options: Options,
    pub(super) experiments: Vec<Experiment>,
    pub(super) source: KeySource,
    pub(super) machine: Machine,
}

impl Settings {
    /// Reads the key file, if any, and checks that the run fits in memory.
    pub fn new(options: Options) -> Result<Self> {
        let mut machine = Machine::detect();
        machine.add("Vector path", options.vector_path.unwrap_or_else(VectorPath::best));
        machine.add("Profile", Name(options.profile));
        machine.add("Seed", options.seed);
        let source = match &options.keys {
            Some(path) => {
                let file = KeyFile::read(path, options.seed)?;
                eprintln!("{}", file.summary);
                machine.add("Keys", format!("file {}", file.summary));
                KeySource::File(Arc::new(file))
            }
            None if options.urls => KeySource::Urls(options.seed),
            None => KeySource::Random(options.seed),
        };
        let mut experiments = Experiment::value_variants().to_vec();
        experiments.retain(|it| options.experiments.is_empty() || options.experiments.contains(it));
        let settings = Self { options, experiments, source, machine };
        settings.check_memory()?;
        Ok(settings)
    }

    /// A peer that runs out of memory aborts the process, so that has to be foreseen.
    fn check_memory(&self) -> Result<()> {
        let keys = self.size(0, 200_000_000);
        let lowest = self.rates(&[0.01], &[0.01]).into_iter().fold(1.0, f64::min);
        let bytes_per_key = |subject: &Subject| match subject.role {
            Role::Exact if self.source.is_text() => 140.0,
            Role::Exact | Role::Static => 20.0,
            Role::Growing | Role::Shared => 0.0,
            _ if subject.name == "sbbf" => (0.25 * lowest.powf(-0.25)).max(1.5),
            _ => -lowest.log2() * if subject.deletes() { 0.6 } else { 0.2 },
        };
        let needed = (keys as f64 * self.subjects(|_| true).map(bytes_per_key).sum::<f64>()) as u64;
        let available = machine::available_memory().unwrap_or(u64::MAX);
        ensure!(
            needed <= available,
            "{} keys in all these subjects need about {}, and {} is free; \
             choose fewer --subjects or smaller --sizes",
            show::count(keys),
            show::bytes(needed),
            show::bytes(available),
        );
        Ok(())
    }

    /// One of two values, by profile.
    pub(super) fn by_profile<T>(&self, quick: T, full: T) -> T {
        if self.options.profile == Profile::Quick { quick } else { full }
    }

    /// The chosen subjects that `suit` an experiment.
    pub(super) fn subjects(
        &self,
        suit: impl Fn(&Subject) -> bool,
    ) -> impl Iterator<Item = &'static Subject> {
        let chosen = &self.options.subjects;
        subjects::ALL.iter().filter(move |subject| {
            let is_chosen = chosen.is_empty() || chosen.iter().any(|it| it.name == subject.name);
            subject.is_built() && is_chosen && suit(subject)
        })
    }

    /// Whether the profile leaves `subject` out at this size.
    pub(super) fn skips(&self, subject: &Subject, size: u64) -> bool {
        // Text costs more to make than to insert, so it runs out of time sooner.
        let most = QUICK_SLOW_KEYS / if self.source.is_text() { 10 } else { 1 };
        self.by_profile(self.options.sizes.is_empty() && subject.slow && size > most, false)
    }

    pub(super) fn sizes(&self, quick: &[u64], full: &[u64]) -> Vec<u64> {
        given_or(&self.options.sizes, self.by_profile(quick, full))
    }

    pub(super) fn size(&self, quick: u64, full: u64) -> u64 {
        self.options.sizes.iter().copied().max().unwrap_or(self.by_profile(quick, full))
    }

    pub(super) fn rates(&self, quick: &[f64], full: &[f64]) -> Vec<f64> {
        given_or(&self.options.rates, self.by_profile(quick, full))
    }

    pub(super) fn rate(&self) -> f64 {
        self.options.rates.first().copied().unwrap_or(0.01)
    }

    pub(super) fn seed(&self) -> u64 {
        self.options.seed
    }

    /// Keys whose filter at 1% is half as large again as the last cache. Text takes so
    /// long to make that a quick run stops short of that.
    pub(super) fn past_the_cache(&self) -> u64 {
        if self.source.is_text() {
            return 10_000_000;
        }
        let cache = self.machine.caches().last().map_or(32 << 20, |(_, bytes)| *bytes);
        (cache * 5 / 4 / 10_000_000 * 10_000_000).clamp(20_000_000, 60_000_000)
    }

    /// Enough probes for `rate`, as far as the profile has time.
    pub(super) fn probes(&self, rate: f64) -> u64 {
        let most = self.by_profile(6_000_000, 50_000_000);
        crate::rates::probes_for(rate, most / if self.source.is_text() { 2 } else { 1 })
    }

    pub(super) fn request(&self, capacity: u64, rate: f64) -> Request {
        let path = self.options.vector_path.unwrap_or_else(VectorPath::best);
        Request { path, ..Request::new(capacity, rate) }
    }

    /// A race on one thread, in batches of 4,096.
    pub(super) fn race<'a>(&'a self, metrics: &'a [Metric]) -> Race<'a> {
        Race {
            source: &self.source,
            metrics,
            modes: &[Mode::Single, Mode::Batch],
            batch: 4096,
            rounds: self.by_profile(5, 11),
            sample: Duration::from_millis(self.by_profile(2, 8)),
        }
    }
}

/// Without repeats, which would be measured and drawn twice.
fn given_or<T: Copy + PartialEq>(given: &[T], default: &[T]) -> Vec<T> {
    let values = if given.is_empty() { default } else { given };
    (0..values.len()).filter(|&i| !values[..i].contains(&values[i])).map(|i| values[i]).collect()
}
