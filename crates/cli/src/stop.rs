//! Stopping on a signal while a command is blocked or busy.
//!
//! A command can be stuck in a read, a write or a lock, where it cannot ask whether it should stop.
//! So it declares such work [`abandonable`], and a second thread ends the process for it, with a
//! message that says how the filter's file stands. A save is never abandoned.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{process, thread};

use anyhow::Result;
use bloomlab_input::interrupt;

use crate::output::note;

const TICK: Duration = Duration::from_millis(20);

struct Work {
    /// How long it may go on after a request to stop.
    patience: Duration,
    message: String,
}

/// The work that can be abandoned now. Its lock is held while the process is ended, so that the
/// command cannot go on to a save after the message has said that there was none.
static CURRENT: Mutex<Option<Work>> = Mutex::new(None);

/// Catches the signals to stop, and runs `work`, which leads up to a save to `path`. If one comes
/// meanwhile, says that `path` is unchanged and ends the process.
pub fn before_saving<T>(path: &Path, work: impl FnOnce() -> Result<T>) -> Result<T> {
    interrupt::catch()?;
    thread::spawn(watch);
    let message = format!("{} is unchanged", path.display());
    abandonable(Duration::ZERO, message.clone(), || {
        let outcome = work();
        // Ctrl-C also kills the program that feeds this one, which looks like the end of the input.
        if interrupt::requested() {
            let _current = current();
            abandon(&message);
        }
        outcome
    })
}

/// Runs `work`. If it is still running `patience` after a request to stop, prints `message` and
/// ends the process.
pub fn abandonable<T>(patience: Duration, message: String, work: impl FnOnce() -> T) -> T {
    *current() = Some(Work { patience, message });
    let outcome = work();
    *current() = None;
    outcome
}

fn watch() {
    interrupt::wait();
    // Counted in ticks, not by the clock, so that time spent suspended does not count.
    let mut waited = Duration::ZERO;
    loop {
        match &*current() {
            Some(work) if waited >= work.patience => abandon(&work.message),
            Some(_) => waited += TICK,
            None => {}
        }
        thread::sleep(TICK);
    }
}

fn abandon(message: &str) -> ! {
    note(format_args!("stopped; {message}"));
    interrupt::end_if_requested();
    process::exit(2)
}

fn current() -> MutexGuard<'static, Option<Work>> {
    CURRENT.lock().unwrap_or_else(PoisonError::into_inner)
}
