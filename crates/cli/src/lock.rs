//! Makes commands that update one filter take turns.
//!
//! The lock is on a file named `.NAME.lock` beside the filter, since a save replaces the filter's
//! own file. The lock file is never deleted: a waiting command and a new one could then each lock
//! a different file.

use std::ffi::OsString;
use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::Path;

use anyhow::{Context, Result};

use crate::output::note;

/// Keeps other commands from updating a filter until it is dropped.
pub struct Lock {
    _file: File,
}

impl Lock {
    /// Waits for the lock of the filter at `path`.
    pub fn acquire(path: &Path) -> Result<Self> {
        let target = path.canonicalize().unwrap_or_else(|_| path.into());
        let mut name = OsString::from(".");
        name.push(target.file_name().unwrap_or_default());
        name.push(".lock");
        let acquire = || -> io::Result<File> {
            let file = open(&target.with_file_name(&name))?;
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => {
                    note(format_args!(
                        "waiting for another command to finish with {}",
                        path.display()
                    ));
                    file.lock()?;
                }
                outcome => outcome?,
            }
            Ok(file)
        };
        let file =
            acquire().with_context(|| format!("{}: cannot use its lock file", path.display()))?;
        Ok(Self { _file: file })
    }
}

/// Opens a lock file for writing, which NFS requires of a file that is to be locked.
fn open(path: &Path) -> io::Result<File> {
    match File::create_new(path) {
        Ok(file) => {
            // It holds nothing, and whoever may later update the filter has to be able to lock it.
            // A file system that has no modes refuses, and needs none.
            #[cfg(unix)]
            let _ = file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
            Ok(file)
        }
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            // If another user has kept it to themselves, reading is enough on a local disk.
            File::options().write(true).open(path).or_else(|_| File::open(path))
        }
        Err(error) => Err(error),
    }
}
