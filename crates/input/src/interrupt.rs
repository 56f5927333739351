//! Ctrl-C as a request to wind down, so that work done so far is kept.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The exit code of a process that was interrupted.
pub const EXIT_CODE: u8 = 130;

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// From now on, Ctrl-C or `kill` only sets [`requested`]. A second one ends the process.
pub fn catch() -> anyhow::Result<()> {
    Ok(ctrlc::set_handler(|| {
        if REQUESTED.swap(true, Relaxed) {
            std::process::exit(EXIT_CODE.into());
        }
    })?)
}

/// Whether the user has asked to stop.
pub fn requested() -> bool {
    REQUESTED.load(Relaxed)
}
