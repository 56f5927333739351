//! `results.csv`: one row for each figure measured.

use std::fmt;
use std::path::Path;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::csv_file;
use crate::estimate::Estimate;
use crate::subjects::{self, Mode, Request, Subject};

/// The file's name within a run's folder.
pub const FILE: &str = "results.csv";

/// One question that the harness answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Experiment {
    /// False-positive rate against bits a key
    Space,
    /// Requested against delivered rate, across sizes and key shapes
    Sizing,
    /// Time against the number of keys, at several rates
    Throughput,
    /// The same on URLs
    Urls,
    /// Time and memory of filters that start small and grow
    Growth,
    /// Bits a key against time, at equal measured rate
    Tradeoff,
    /// The rate as the load passes capacity
    Overfill,
    /// Rate and lost keys over long churn with repeated keys
    Deletion,
    /// Time as a filter that deletes fills up
    Fill,
    /// Scaling up to the machine's cores
    Threads,
    /// Many small filters, built and probed in turn
    Small,
    /// Saving and opening
    Files,
    /// Time with and without huge pages
    Pages,
}

/// What a row's value is. The operations are in nanoseconds a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Metric {
    /// Inserting new keys.
    Insert,
    /// Looking up members and absent keys, half each, in random order.
    Mixed,
    /// Looking up members.
    Hit,
    /// Looking up absent keys.
    Miss,
    /// Mixed lookups, each waiting for the one before.
    Latency,
    /// Removing members.
    Remove,
    /// Writing the filter to a file and waiting for the disk.
    Save,
    /// Reading it from a file that the system has cached.
    Load,
    /// Checking its bytes and using them where they lie.
    View,
    /// The measured false-positive rate.
    Rate,
    /// The rate that the filter's model predicts.
    Model,
    /// How many members test absent.
    Lost,
}

/// The size of the memory pages that a filter was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pages {
    /// The system's usual ones.
    Small,
    /// Huge pages.
    Huge,
}

/// Displays a variant of one of the enums in a [`Row`] by the name that the file has for it.
#[derive(Debug)]
pub struct Name<T>(pub T);

impl<T: fmt::Debug> fmt::Display for Name<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{:?}", self.0).to_lowercase())
    }
}

/// One figure, or one failure to get it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// The question.
    pub experiment: Experiment,
    /// The subject's name.
    pub subject: String,
    /// The shape of the keys.
    pub keys: String,
    /// The capacity requested.
    pub capacity: u64,
    /// The rate requested.
    pub rate: f64,
    /// Keys inserted so far, as a multiple of the capacity.
    pub load: f64,
    /// The threads used.
    pub threads: usize,
    /// What was measured.
    pub metric: Metric,
    /// For a time, how the subject was called.
    pub mode: Option<Mode>,
    /// The memory that the filter held.
    pub bytes: u64,
    /// The figure; see [`Estimate`].
    pub value: Option<f64>,
    /// Its lower end.
    pub low: Option<f64>,
    /// Its upper end.
    pub high: Option<f64>,
    /// In the experiment on pages, which kind it had.
    #[serde(default)]
    pub pages: Option<Pages>,
    /// Why there is no figure, or what qualifies it.
    pub note: String,
}

impl Row {
    /// A row with no figure yet, for a full filter on one thread.
    pub fn new(experiment: Experiment, subject: &Subject, keys: &str, request: Request) -> Self {
        Self {
            experiment,
            subject: subject.name.into(),
            keys: keys.into(),
            capacity: request.capacity,
            rate: request.rate,
            load: 1.0,
            threads: 1,
            metric: Metric::Rate,
            mode: None,
            bytes: 0,
            value: None,
            low: None,
            high: None,
            pages: None,
            note: String::new(),
        }
    }

    /// A copy with a figure.
    pub fn measured(
        &self,
        metric: Metric,
        bytes: usize,
        Estimate { value, low, high }: Estimate,
    ) -> Self {
        // Five digits are more than any figure here deserves, and keep the file small.
        let round = |number: f64| format!("{number:.4e}").parse().ok();
        let (value, low, high) = (value.and_then(round), round(low), round(high));
        Self { metric, bytes: bytes as u64, value, low, high, ..self.clone() }
    }

    /// A copy that records why there is no figure.
    pub fn failed(&self, error: &anyhow::Error) -> Self {
        Self { note: format!("{error:#}"), ..self.clone() }
    }

    /// The figure, unless the measurement failed.
    pub fn estimate(&self) -> Option<Estimate> {
        Some(Estimate { value: self.value, low: self.low?, high: self.high? })
    }

    /// The subject. [`read`] refuses rows whose subject is unknown.
    pub fn subject(&self) -> &'static Subject {
        subjects::find(&self.subject).expect("a known subject")
    }

    /// The memory held, in bits for each key of the capacity.
    pub fn bits_per_key(&self) -> f64 {
        8.0 * self.bytes as f64 / self.capacity as f64
    }

    fn check(&self) -> Result<()> {
        ensure!(subjects::find(&self.subject).is_some(), "unknown subject {:?}", self.subject);
        ensure!(!self.keys.contains(char::is_control), "keys has a control character");
        ensure!(self.capacity > 0 && self.threads > 0, "capacity and threads must be above 0");
        ensure!(self.rate > 0.0 && self.rate < 1.0, "rate {:?} is not between 0 and 1", self.rate);
        for number in [Some(self.load), self.value, self.low, self.high].into_iter().flatten() {
            ensure!(number == 0.0 || (1e-30..1e30).contains(&number), "{number:?} is out of range");
        }
        match self.estimate() {
            Some(Estimate { value, low, high }) => {
                ensure!(self.mode.is_none() || low > 0.0, "a time must be above 0");
                ensure!(
                    (low..=high).contains(&value.unwrap_or(low)),
                    "value is not within low and high"
                );
            }
            None => ensure!(!self.note.is_empty(), "it has neither a figure nor a note"),
        }
        Ok(())
    }
}

/// Reads the rows of the file at `path`.
pub fn read(path: &Path) -> Result<Vec<Row>> {
    let rows = csv_file::read(path, Row::check)?;
    ensure!(!rows.is_empty(), "{} holds no results", path.display());
    Ok(rows)
}
