//! Replacing a file so that, whatever happens, its path holds the old file or the new one, whole.
//!
//! The new file is written as a draft in the same folder, synced, and renamed over the old one.
//! On Linux the draft has no name until it is complete, so a killed process leaves nothing behind.

use std::fs::{self, File, Metadata, OpenOptions};
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::{format, io};

#[cfg(target_os = "linux")]
use super::linux;
use crate::Error;

/// Checks that a filter could be saved to `path`, and changes nothing there. A program can call it
/// before work that would be lost if the save failed. The save can still fail, as when the disk
/// fills or the final rename is refused.
///
/// # Errors
/// [`Error::Io`] if the file is read-only or not a regular file, or its folder takes no new file.
pub fn check_writable(path: impl AsRef<Path>) -> Result<(), Error> {
    let path = path.as_ref();
    Draft::start(path).map(drop).map_err(|error| Error::Io(error).at(path))
}

/// A file that is to replace another. If it is dropped unfinished, it disappears.
pub(super) struct Draft {
    pub(super) file: File,
    target: PathBuf,
    /// `None` while the draft is in no folder's listing.
    name: Option<PathBuf>,
}

impl Draft {
    pub(super) fn start(path: &Path) -> io::Result<Self> {
        // The rename would replace a symbolic link, where the caller means the file behind it.
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        if target.as_os_str().to_string_lossy().ends_with(std::path::is_separator) {
            return Err(not_a_file());
        }
        let old = target
            .symlink_metadata()
            .ok()
            .map(|old| open_replaceable(&target, &old))
            .transpose()?;
        let mut options = File::options();
        options.write(true);
        if old.is_some() {
            // Nobody else may open the draft before it has the old file's permissions.
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        let draft = Self::create(target, &mut options)?;
        #[cfg(unix)]
        if let Some(old) = &old {
            copy_access(old, &draft.file)?;
        }
        Ok(draft)
    }

    fn create(target: PathBuf, options: &mut OpenOptions) -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        if let Some(file) = linux::create_unnamed(folder_of(&target), options) {
            return Ok(Self { file, target, name: None });
        }
        let name = draft_name(&target);
        Ok(Self { file: options.create_new(true).open(&name)?, target, name: Some(name) })
    }

    /// Puts the draft in the old file's place, durably.
    pub(super) fn commit(mut self) -> io::Result<()> {
        self.file.sync_all()?;
        let name = self.name.clone().unwrap_or_else(|| draft_name(&self.target));
        #[cfg(target_os = "linux")]
        if self.name.is_none() {
            linux::link(&self.file, &name)?;
            self.name = Some(name.clone());
        }
        fs::rename(name, &self.target)?;
        self.name = None;
        // The rename is durable once the folder is synced. A folder that can be written but not
        // read cannot be opened for that, and some file systems have no such sync.
        match File::open(folder_of(&self.target)).and_then(|folder| folder.sync_all()) {
            Err(error) if cannot_be_synced(&error) => Ok(()),
            outcome => outcome,
        }
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if let Some(name) = &self.name {
            let _ = fs::remove_file(name);
        }
    }
}

/// Opens the file that is to be replaced. A rename needs no permission on it, so that is checked
/// here.
fn open_replaceable(path: &Path, old: &Metadata) -> io::Result<File> {
    if !old.is_file() {
        return Err(not_a_file());
    }
    if old.permissions().readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    File::options().write(true).open(path)
}

fn not_a_file() -> io::Error {
    io::Error::other("neither a regular file nor a link to one")
}

/// Gives `new` the owner, group and permissions of `old`, as far as this user may.
#[cfg(unix)]
fn copy_access(old_file: &File, new: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    let old = old_file.metadata()?;
    // Only root can keep the owner, and only a member can keep the group.
    let is_kept = fchown(new, Some(old.uid()), Some(old.gid())).is_ok()
        || fchown(new, None, Some(old.gid())).is_ok();
    #[cfg(target_os = "linux")]
    let is_kept = is_kept && linux::copy_acl(old_file, new);
    let mut mode = old.mode() & 0o777;
    if !is_kept {
        // The group's bits would now apply to other people, so they get no more than everyone had.
        mode = mode & !0o070 | (mode & 0o007) << 3;
    }
    match new.set_permissions(fs::Permissions::from_mode(mode)) {
        // On a file system such as FAT, modes cannot be set and all files have the same.
        Err(_) if new.metadata()?.mode() == old.mode() => Ok(()),
        outcome => outcome,
    }
}

fn cannot_be_synced(error: &io::Error) -> bool {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported)
}

fn folder_of(target: &Path) -> &Path {
    target.parent().unwrap_or(target)
}

/// A hidden, random name beside `target`. It leaves out the target's name, which may be as long as
/// the file system allows already.
fn draft_name(target: &Path) -> PathBuf {
    let random = RandomState::new().hash_one(std::process::id());
    target.with_file_name(format!(".bloomlab-{random:016x}.draft"))
}
