//! Work that ends early: on Ctrl-C, or because a subject panicked.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use anyhow::{Result, anyhow, ensure};
use bloomlab_input::interrupt;

thread_local! {
    static GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Makes Ctrl-C wind the run down (a second one ends it at once), and silences the panics that
/// [`guard`] records.
pub fn install() -> Result<()> {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if !GUARDED.get() {
            report(info);
        }
    }));
    interrupt::catch()
}

/// Fails once Ctrl-C was pressed.
pub fn check() -> Result<()> {
    ensure!(!interrupt::requested(), "interrupted");
    Ok(())
}

/// Runs a subject's code, turning a panic into an error.
pub fn guard<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let outer = GUARDED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    GUARDED.set(outer);
    outcome.unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(anyhow!("panicked: {}", text.lines().next().unwrap_or_default()))
    })
}
