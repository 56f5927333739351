//! What Linux adds to saving a file: drafts with no name, and access control lists.

#![allow(unsafe_code)]

use std::ffi::{CStr, CString};
use std::fs::{File, OpenOptions};
use std::os::fd::AsRawFd;
use std::os::unix::{ffi::OsStrExt, fs::OpenOptionsExt};
use std::path::Path;
use std::string::String;
use std::{format, io, vec};

/// A file with no name in `folder`, unless the file system has none or, with no `/proc` mounted, it
/// could not be named later.
pub(super) fn create_unnamed(folder: &Path, options: &OpenOptions) -> Option<File> {
    let file = options.clone().custom_flags(libc::O_TMPFILE).open(folder).ok()?;
    Path::new(&in_proc(&file)).exists().then_some(file)
}

/// Names such a file. `fs::hard_link` would link to the entry in `/proc`, not to the file behind it.
pub(super) fn link(file: &File, name: &Path) -> io::Result<()> {
    let (from, to) = (CString::new(in_proc(file))?, CString::new(name.as_os_str().as_bytes())?);
    let (here, follow) = (libc::AT_FDCWD, libc::AT_SYMLINK_FOLLOW);
    // SAFETY: both pointers are to NUL-terminated strings that outlive the call.
    match unsafe { libc::linkat(here, from.as_ptr(), here, to.as_ptr(), follow) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

fn in_proc(file: &File) -> String {
    format!("/proc/self/fd/{}", file.as_raw_fd())
}

/// Gives `new` the access control list of `old`, or none if that has none. Returns false if there
/// is a list and it could not be copied.
pub(super) fn copy_acl(old: &File, new: &File) -> bool {
    const NAME: &CStr = c"system.posix_acl_access";
    // The kernel's limit for an extended attribute.
    let mut list = vec![0u8; 64 << 10];
    let (old, new, buffer) = (old.as_raw_fd(), new.as_raw_fd(), list.as_mut_ptr().cast());
    // SAFETY: the name is NUL-terminated, and no length is more than the buffer's.
    unsafe {
        match usize::try_from(libc::fgetxattr(old, NAME.as_ptr(), buffer, list.len())) {
            Ok(length) => libc::fsetxattr(new, NAME.as_ptr(), buffer, length, 0) == 0,
            Err(_) => {
                // The folder may have given the new file a list of its own.
                libc::fremovexattr(new, NAME.as_ptr());
                true
            }
        }
    }
}
