//! Asks the system how a signal is handled, which signal-hook has no call for.
#![allow(unsafe_code)]

use std::ffi::c_int;

/// Whether `signal` is set to be ignored.
#[cfg(unix)]
pub(super) fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`. With a null new action the call changes nothing,
    // and only writes the present action to `action`.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Only Unix passes ignored signals on to a new program.
#[cfg(not(unix))]
pub(super) fn is_ignored(_: c_int) -> bool {
    false
}
