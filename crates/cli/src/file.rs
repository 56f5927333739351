//! Guards around a filter's file.

use std::ffi::OsString;
use std::fs::{File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use bloomlab_core::{Error, Kind};
use clap::Args;

use crate::output::note;

/// Where a new filter goes.
#[derive(Args)]
pub struct Destination {
    /// The filter's file
    #[arg(short = 'o', long = "output", value_name = "FILTER")]
    pub path: PathBuf,
    /// Overwrite it even if it is not a filter
    #[arg(long)]
    force: bool,
}

impl Destination {
    /// Takes its [`lock`], and checks that what is there may be replaced.
    pub fn claim(&self) -> Result<File> {
        let path = &self.path;
        ensure!(path != Path::new("-"), "a filter goes to a file, not to standard output");
        if file_exists(path)? && !self.force && found_at(path)? == Found::Foreign {
            bail!("{} is not a bloomlab filter; give --force to overwrite it", path.display());
        }
        lock(path)
    }
}

/// What is at the path of a filter that is to be written.
#[derive(PartialEq)]
pub enum Found {
    /// No file, or an empty one such as `mktemp` makes.
    Nothing,
    /// A filter, sound or damaged.
    Filter,
    /// A file that was never a filter.
    Foreign,
}

pub fn found_at(path: &Path) -> Result<Found> {
    if !file_exists(path)? {
        return Ok(Found::Nothing);
    }
    let (header, _) = open_header(path).with_context(|| path.display().to_string())?;
    Ok(match Kind::of(&header) {
        _ if header.is_empty() => Found::Nothing,
        Err(Error::NotAFilter) => Found::Foreign,
        _ => Found::Filter,
    })
}

/// Anything else there, such as a folder or a dangling link, is an error.
fn file_exists(path: &Path) -> Result<bool> {
    let exists = path.symlink_metadata().is_ok();
    ensure!(
        !exists || path.is_file(),
        "{}: neither a regular file nor a link to one",
        path.display()
    );
    Ok(exists)
}

/// Takes the [`lock`] of a filter that is to be updated. A mistyped name gets no lock file.
pub fn lock_filter(path: &Path) -> Result<File> {
    ensure!(found_at(path)? != Found::Foreign, "{}: not a bloomlab filter", path.display());
    lock(path)
}

/// The first 64 bytes of a file, which tell its kind, and the rest of it.
pub fn open_header(path: &Path) -> io::Result<(Vec<u8>, File)> {
    let (file, mut header) = (File::open(path)?, Vec::new());
    (&file).take(64).read_to_end(&mut header)?;
    Ok((header, file))
}

/// Keeps other commands from updating the filter at `path` until the result is dropped.
///
/// The lock is on `.NAME.lock` beside it, since saving replaces the filter's own file. That file
/// stays: were it deleted, a waiting command and a new one could each lock a different one.
fn lock(path: &Path) -> Result<File> {
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    let mut name = OsString::from(".");
    name.push(target.file_name().unwrap_or_default());
    name.push(".lock");
    let acquire = || -> io::Result<File> {
        let lock_path = target.with_file_name(&name);
        // Reading is enough to lock it, should another user have made it.
        let file = File::open(&lock_path).or_else(|_| File::create(&lock_path))?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                note(format_args!("waiting for another command to finish with {}", path.display()));
                file.lock()?;
            }
            outcome => outcome?,
        }
        Ok(file)
    };
    acquire().with_context(|| format!("{}: cannot make its lock file", path.display()))
}
