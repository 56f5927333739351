//! Ctrl-C, `kill` and a hang-up as a request to stop, so that the work done so far can be kept.
//!
//! A program calls [`catch`] once, asks [`requested`] as it works, and calls [`end_if_requested`]
//! when it has saved what it wants to keep.

mod sigaction;

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use signal_hook::consts::signal;
use signal_hook::{flag, low_level};

const SIGNALS: &[c_int] = &[
    signal::SIGINT,
    signal::SIGTERM,
    #[cfg(unix)]
    signal::SIGHUP,
];

/// Signals this close together are one request: `timeout`, systemd and a closing terminal each
/// send two.
const SAME_REQUEST: Duration = Duration::from_secs(1);

const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// The number of the last signal caught, or 0.
static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From now on, a signal to stop only sets [`requested`]. Another one, a second or more later, ends
/// the process at once. A signal that is ignored, as under `nohup`, stays ignored.
pub fn catch() -> anyhow::Result<()> {
    let next_is_fatal = Arc::new(AtomicBool::new(false));
    for &signal in SIGNALS.iter().filter(|&&signal| !sigaction::is_ignored(signal)) {
        flag::register_conditional_default(signal, next_is_fatal.clone())?;
        flag::register_usize(signal, CAUGHT.clone(), signal as usize)?;
    }
    thread::spawn(move || {
        wait();
        thread::sleep(SAME_REQUEST);
        next_is_fatal.store(true, SeqCst);
    });
    Ok(())
}

/// Whether the user has asked to stop.
pub fn requested() -> bool {
    CAUGHT.load(SeqCst) != 0
}

/// Blocks until the user asks to stop.
pub fn wait() {
    while !requested() {
        thread::sleep(POLL_INTERVAL);
    }
}

/// If a signal was caught, ends the process by that signal. An exit code would not do: a shell
/// stops a loop only if the command in it died of the signal.
pub fn end_if_requested() {
    if requested() {
        // This fails only for a signal that the library does not know.
        let _ = low_level::emulate_default_handler(CAUGHT.load(SeqCst) as c_int);
    }
}
