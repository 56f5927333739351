//! The flags of a run.

use anyhow::{Context, Result, ensure};
use bloomlab_core::VectorPath;
use bloomlab_input::parse;
use clap::{Args, ValueEnum};

use crate::keys::KeyOptions;
use crate::results::Experiment;
use crate::subjects::{self, MOST_KEYS, Subject};

/// The flags of `bench-harness run`.
#[derive(Args, Clone, Debug)]
pub struct Options {
    /// Measure on generated URLs in place of random integers
    #[arg(long, conflicts_with = "keys")]
    pub(super) urls: bool,
    /// How far to go
    #[arg(long, value_enum, default_value_t = Profile::Quick)]
    pub(super) profile: Profile,
    /// Run only these experiments
    #[arg(long, value_enum, value_delimiter = ',', value_name = "NAME,...")]
    pub(super) experiments: Vec<Experiment>,
    /// Measure only these subjects, such as blocked,fastbloom
    #[arg(long, value_parser = subject, value_delimiter = ',', value_name = "NAME,...")]
    pub(super) subjects: Vec<&'static Subject>,
    /// Capacities, such as 100k,10M; experiments that take one use the largest
    #[arg(long, value_parser = size, value_delimiter = ',', value_name = "N,...")]
    pub(super) sizes: Vec<u64>,
    /// Rates, such as 1%,1e-6; experiments that take one use the first
    #[arg(long, value_parser = parse::rate, value_delimiter = ',', value_name = "P,...")]
    pub(super) rates: Vec<f64>,
    /// Force bloomlab's filters onto avx512, avx2, neon or scalar
    #[arg(long, value_parser = vector_path, value_name = "PATH")]
    pub(super) vector_path: Option<VectorPath>,
    /// Seed of the keys
    #[arg(long, default_value_t = 1)]
    pub(super) seed: u64,
    #[command(flatten)]
    pub(super) keys: KeyOptions,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub(super) enum Profile {
    /// Within 2 minutes and 2 GB
    Quick,
    /// To 200 M keys and low rates: within 14 minutes and 16 GB
    Full,
}

fn subject(name: &str) -> Result<&'static Subject> {
    let names = || subjects::all().map(|subject| subject.name).collect::<Vec<_>>().join(", ");
    let subject = subjects::find(name).with_context(|| format!("the subjects are {}", names()))?;
    ensure!(subject.is_built(), "it needs the harness built with --features boost");
    Ok(subject)
}

fn size(text: &str) -> Result<u64> {
    let size = parse::count(text)?;
    ensure!((1..=MOST_KEYS).contains(&size), "a size is from 1 to 10G keys");
    Ok(size)
}

fn vector_path(name: &str) -> Result<VectorPath> {
    let paths = VectorPath::available();
    let names = || paths.iter().map(|path| path.name()).collect::<Vec<_>>().join(", ");
    let path = paths.iter().find(|path| path.name() == name);
    path.copied().with_context(|| format!("this CPU has {}", names()))
}
