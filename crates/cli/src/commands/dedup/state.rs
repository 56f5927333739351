//! The file that `--state` names, and when it is saved.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use bloomlab::{AnyFilter, GrowingBlockedFilter};
use bloomlab_input::show;

use crate::file::{self, Found};
use crate::lock::Lock;
use crate::output::{a_filter_of, count};

/// New lines are saved once the input has been idle for this long. While it is busy, saves are at
/// least this far apart.
const SAVE_DELAY: Duration = Duration::from_secs(1);

/// While the input is busy, this many times the length of the last save passes before the next.
/// Saving should take at most a tenth of the time, and by the next the filter may have doubled.
const WORK_PER_SAVE: u32 = 20;

pub struct State {
    path: PathBuf,
    _lock: Lock,
    /// Whether the file holds a filter yet.
    exists: bool,
    /// How many of this run's new lines it holds.
    saved_lines: u64,
    last_save_ended: Instant,
    last_save_took: Duration,
}

impl State {
    /// Locks the file, and returns the filter in it, if there is one. That has to have `rate`.
    pub fn open(path: &Path, rate: Option<f64>) -> Result<(Self, Option<GrowingBlockedFilter>)> {
        let lock = file::lock_to_update(path)?;
        let exists = file::found_at(path)? != Found::Nothing;
        let started = Instant::now();
        let seen = exists.then(|| load(path, rate)).transpose()?;
        let state = Self {
            path: path.into(),
            _lock: lock,
            exists,
            saved_lines: 0,
            last_save_ended: Instant::now(),
            // Until there has been a save, the load is the best guess at its length.
            last_save_took: started.elapsed(),
        };
        Ok((state, seen))
    }

    /// Whether to save, with `new_lines` from this run, when no input has come for `idle`.
    pub fn is_due(&self, new_lines: u64, idle: Duration) -> bool {
        let interval = SAVE_DELAY.max(WORK_PER_SAVE * self.last_save_took);
        new_lines > self.saved_lines
            && (idle >= SAVE_DELAY || self.last_save_ended.elapsed() >= interval)
    }

    /// Saves `seen`, unless the file has it already. All its lines have to have been delivered.
    pub fn save(&mut self, seen: &GrowingBlockedFilter, new_lines: u64) -> Result<()> {
        if new_lines > self.saved_lines || !self.exists {
            let started = Instant::now();
            seen.save(&self.path)?;
            (self.exists, self.saved_lines) = (true, new_lines);
            (self.last_save_ended, self.last_save_took) = (Instant::now(), started.elapsed());
        }
        Ok(())
    }
}

/// What the file holds, for a run that ends without a last save.
impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.saved_lines {
            0 => write!(f, "{} is unchanged", self.path.display()),
            lines => write!(
                f,
                "{} remembers only the first {}",
                self.path.display(),
                count(lines, "new line")
            ),
        }
    }
}

fn load(path: &Path, rate: Option<f64>) -> Result<GrowingBlockedFilter> {
    let name = path.display();
    let seen = match file::load(path)? {
        AnyFilter::GrowingBlocked(seen) => seen,
        other => {
            bail!("{name} is {}, and --state takes one that dedup made", a_filter_of(other.kind()))
        }
    };
    ensure!(
        rate.is_none_or(|rate| rate == seen.rate()),
        "{name} was started at a rate of {}, which cannot change; leave --rate out",
        show::rate(seen.rate()),
    );
    Ok(seen)
}
