//! The flags of `recommend`.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bloomlab_input::parse;
use clap::Args;

use crate::choice::{USUAL_INSERT_SHARE, Workload};
use crate::keys::KeyOptions;
use crate::subjects::{Job, Role, Subject};

/// What the filter is for.
#[derive(Args, Debug)]
pub struct Needs {
    /// The keys that it must hold: 1000000, 1_000_000, 1e6 or 1M
    #[arg(long, value_parser = parse::count, value_name = "N")]
    #[arg(required_unless_present = "unknown_size")]
    capacity: Option<u64>,
    /// The highest false-positive rate: 0.01, 1e-2 or 1%
    #[arg(long, value_parser = parse::rate, value_name = "P")]
    pub(super) rate: f64,
    /// It must grow. It is measured from 1,000 keys up to --capacity, or else to 1M
    #[arg(long)]
    pub(super) unknown_size: bool,
    /// It must be able to remove keys
    #[arg(long)]
    pub(super) delete: bool,
    /// The most memory that it may take, such as 64MiB
    #[arg(long, value_parser = parse::bytes, value_name = "SIZE")]
    pub(super) max_memory: Option<u64>,
    /// What a false positive costs you, such as 100us. Lower rates are then tried too
    #[arg(long, value_parser = humantime::parse_duration, value_name = "TIME")]
    pub(super) miss_cost: Option<Duration>,
    /// The share of inserts among operations, such as 10%. The rest are lookups
    #[arg(long, value_parser = share, value_name = "SHARE", default_value_t = USUAL_INSERT_SHARE)]
    insert_share: f64,
    /// The threads that use it at once
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1024), default_value_t = 1)]
    #[arg(value_name = "N")]
    pub(super) threads: u16,
    #[command(flatten)]
    pub(super) keys: KeyOptions,
}

fn share(text: &str) -> Result<f64> {
    let (digits, whole) =
        text.trim().strip_suffix('%').map_or((text, 1.0), |digits| (digits, 100.0));
    let share =
        digits.trim().parse::<f64>().ok().context("expected a share such as 0.1 or 10%")? / whole;
    ensure!((0.0..=1.0).contains(&share), "a share is from 0 to 1 (100%)");
    Ok(share)
}

impl Needs {
    pub(super) fn capacity(&self) -> u64 {
        self.capacity.unwrap_or(1_000_000)
    }

    pub(super) fn workload(&self) -> Workload {
        let miss_cost = self.miss_cost.unwrap_or_default().as_nanos() as f64;
        Workload { insert_share: self.insert_share, deletes: self.delete, miss_cost }
    }

    /// Whether `subject` can do the job at all.
    pub(super) fn admits(&self, subject: &Subject) -> bool {
        let suits_job = match subject.job {
            Job::Growing => self.unknown_size,
            Job::Sharing => !self.unknown_size && self.threads > 1,
            _ => !self.unknown_size,
        };
        subject.is_built()
            && matches!(subject.role, Role::Filter | Role::Exact)
            && (subject.deletes || !self.delete)
            && self.rate <= subject.highest_rate
            && suits_job
    }
}
