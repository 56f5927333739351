//! `results.csv`: one row for each figure measured.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::subjects::{self, Request, Subject};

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
    /// Time against filter size
    Throughput,
    /// Bits a key against time, at equal measured rate
    Tradeoff,
    /// The rate as the load passes capacity
    Overfill,
    /// Rate and lost keys over long churn with repeated keys
    Deletion,
    /// Scaling up to the machine's cores
    Threads,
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
    /// The measured false-positive rate.
    Rate,
    /// The rate that the filter's model predicts.
    Model,
    /// How many members test absent.
    Lost,
}

/// How a subject is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// A call for each key.
    Single,
    /// A call for many keys.
    Batch,
    /// Many keys, on several threads.
    Parallel,
}

/// Displays a variant of one of the enums above by the name that the file has for it.
#[derive(Debug)]
pub struct Name<T>(pub T);

impl<T: fmt::Debug> fmt::Display for Name<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{:?}", self.0).to_lowercase())
    }
}

/// A figure and its uncertainty: a median and its quartiles, or a rate and its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// `None` for a rate with no hit, of which only the upper bound is known.
    pub value: Option<f64>,
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Estimate {
    /// A figure that is known exactly.
    pub fn exact(value: f64) -> Self {
        Self { value: Some(value), low: value, high: value }
    }

    /// The value, or else the upper bound.
    pub fn at_most(self) -> f64 {
        self.value.unwrap_or(self.high)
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
        ensure!(self.capacity > 0 && self.threads > 0, "capacity and threads must be above 0");
        ensure!(self.rate > 0.0 && self.rate < 1.0, "rate {:?} is not between 0 and 1", self.rate);
        for number in [Some(self.load), self.value, self.low, self.high].into_iter().flatten() {
            ensure!(number == 0.0 || (1e-30..1e30).contains(&number), "{number:?} is out of range");
        }
        match self.estimate() {
            Some(Estimate { value, low, high }) => {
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
    let rows = read_csv(path, Row::check)?;
    ensure!(!rows.is_empty(), "{} holds no results", path.display());
    Ok(rows)
}

/// Reads any of the harness's CSV files. An error names the line, and the column if it can.
pub(crate) fn read_csv<T: for<'de> Deserialize<'de>>(
    path: &Path,
    check: impl Fn(&T) -> Result<()>,
) -> Result<Vec<T>> {
    let name = || path.display().to_string();
    let mut reader = csv::ReaderBuilder::new()
        .flexible(true)
        .trim(csv::Trim::All)
        .from_path(path)
        .with_context(name)?;
    let header = reader.headers().with_context(|| format!("{}, line 1", name()))?;
    let columns: csv::StringRecord = header.iter().map(str::to_lowercase).collect();
    ensure!(columns.len() != 1, "{}, line 1: expected column names between commas", name());
    let parse = |record: &csv::StringRecord| {
        if record.len() != columns.len() {
            bail!("it has {} fields, and the header {}", record.len(), columns.len());
        }
        let row = record.deserialize(Some(&columns)).map_err(|error| match error.kind() {
            csv::ErrorKind::Deserialize { err, .. } => match err.field() {
                Some(i) => {
                    anyhow!("{} is {:?}: {}", &columns[i as usize], &record[i as usize], err.kind())
                }
                None => anyhow!("{}", err.kind()),
            },
            _ => error.into(),
        })?;
        check(&row).map(|()| row)
    };
    let mut rows = Vec::new();
    for record in reader.records() {
        let record = record.with_context(name)?;
        let line = record.position().map_or(0, csv::Position::line);
        if record.iter().any(|field| !field.is_empty()) {
            rows.push(parse(&record).with_context(|| format!("{}, line {line}", name()))?);
        }
    }
    Ok(rows)
}
