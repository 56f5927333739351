//! Results go to standard output, and everything else to standard error.

use std::fmt;
use std::io::{self, Write};
use std::sync::LazyLock;

use anyhow::{Context, Result};
use bloomlab::Kind;
use bloomlab_input::show;
use indicatif::{ProgressBar, ProgressStyle};

/// The count of lines read, drawn on standard error if that is a terminal.
pub static PROGRESS: LazyLock<ProgressBar> = LazyLock::new(|| {
    let style = ProgressStyle::with_template("{spinner} {human_pos} lines, {elapsed}");
    ProgressBar::new_spinner().with_style(style.expect("the template is valid"))
});

/// Whoever was reading standard output has stopped, as `head` does.
#[derive(Debug)]
pub struct Closed;

impl fmt::Display for Closed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("standard output was closed")
    }
}

impl std::error::Error for Closed {}

/// Writes `text` out at once.
pub fn print(text: &[u8]) -> Result<()> {
    use io::ErrorKind::{BrokenPipe, ConnectionReset};

    let mut stdout = io::stdout().lock();
    match stdout.write_all(text).and_then(|()| stdout.flush()) {
        Err(error) if matches!(error.kind(), BrokenPipe | ConnectionReset) => Err(Closed.into()),
        outcome => outcome.context("standard output"),
    }
}

/// Writes a line to standard error, in place of the progress count. Unlike `eprintln!`, it does
/// not panic if standard error is closed.
pub fn note(message: fmt::Arguments<'_>) {
    if PROGRESS.position() > 0 {
        PROGRESS.finish_and_clear();
    }
    let _ = writeln!(io::stderr(), "bloomlab: {message}");
}

/// `a blocked filter`, `an expiring blocked filter`.
pub fn a_filter_of(kind: Kind) -> String {
    format!("{} {kind} filter", if kind == Kind::ExpiringBlocked { "an" } else { "a" })
}

/// `1 line`, `1,234 lines`.
pub fn count(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", show::exact(count), if count == 1 { "" } else { "s" })
}
