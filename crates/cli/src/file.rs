//! Guards that keep a good file from being replaced by a worse one.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use bloomlab::{AnyFilter, Error, Kind, check_writable};
use clap::Args;

use crate::lock::Lock;

/// Enough of a file to tell which kind of filter it is.
const HEADER_BYTES: u64 = 64;

/// Where a new filter goes.
#[derive(Args)]
pub struct Destination {
    /// The filter's file
    #[arg(short = 'o', long = "output", value_name = "FILTER")]
    pub path: PathBuf,
    /// Overwrite it even if it is not a filter or is dedup's state, or if the new filter is empty
    #[arg(long)]
    force: bool,
}

impl Destination {
    /// Checks that what is there may be replaced, and can be.
    pub fn check(&self) -> Result<()> {
        let (path, name) = (&self.path, self.path.display());
        ensure!(path != Path::new("-"), "a filter goes to a file, not to standard output");
        check_writable(path)?;
        if self.force {
            return Ok(());
        }
        match found_at(path)? {
            Found::Foreign => {
                bail!("{name} is not a bloomlab filter; give --force to overwrite it")
            }
            Found::DedupState => bail!(
                "{name} is a growing filter, in which dedup keeps its state; give --force to \
                 overwrite it"
            ),
            Found::Nothing | Found::Filter => Ok(()),
        }
    }

    /// Takes its lock, and [checks](Self::check) it both before the wait and after.
    pub fn claim(&self) -> Result<Lock> {
        self.check()?;
        let lock = Lock::acquire(&self.path)?;
        self.check().map(|()| lock)
    }

    /// Checks that a filter with no keys may go there. No keys often means a failed download.
    pub fn check_for_no_keys(&self) -> Result<()> {
        let is_empty = || AnyFilter::load(&self.path).is_ok_and(|old| old.estimated_len() == 0);
        ensure!(
            self.force || found_at(&self.path)? == Found::Nothing || is_empty(),
            "{}: not written, as the input has no keys; give --force to replace it with an empty filter",
            self.path.display()
        );
        Ok(())
    }
}

/// Takes the lock of the filter at `path`, which has to exist, and loads it.
pub fn load_to_update(path: &Path) -> Result<(AnyFilter, Lock)> {
    fs::metadata(path).with_context(|| path.display().to_string())?;
    let lock = lock_to_update(path)?;
    Ok((load(path)?, lock))
}

/// Takes the lock of the filter at `path`, if it could be saved. A mistyped name gets no lock file.
pub fn lock_to_update(path: &Path) -> Result<Lock> {
    check_writable(path)?;
    ensure!(found_at(path)? != Found::Foreign, "{}: not a bloomlab filter", path.display());
    Lock::acquire(path)
}

/// Loads a filter. Any error names the file.
pub fn load(path: &Path) -> Result<AnyFilter> {
    match AnyFilter::load(path) {
        // The library has put the path in this kind of error.
        Err(error @ Error::Io(_)) => Err(error.into()),
        outcome => outcome.with_context(|| path.display().to_string()),
    }
}

/// What is at the path of a filter that is to be written.
#[derive(PartialEq)]
pub enum Found {
    /// No file, or an empty one such as `mktemp` makes.
    Nothing,
    /// The kind of filter that `dedup --state` saves.
    DedupState,
    /// Any other filter, sound or damaged.
    Filter,
    /// A file that was never a filter.
    Foreign,
}

/// `path` has passed `check_writable`, so it is not a pipe, on which this would block.
pub fn found_at(path: &Path) -> Result<Found> {
    let mut header = Vec::new();
    if path.exists() {
        let read =
            File::open(path).and_then(|file| file.take(HEADER_BYTES).read_to_end(&mut header));
        read.with_context(|| path.display().to_string())?;
    }
    Ok(match Kind::of(&header) {
        _ if header.is_empty() => Found::Nothing,
        Err(Error::NotAFilter) => Found::Foreign,
        Ok(Kind::GrowingBlocked) => Found::DedupState,
        _ => Found::Filter,
    })
}
