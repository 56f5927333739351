//! Results go to standard output, and everything else to standard error.

use std::fmt;
use std::io::{self, Write};

use anyhow::{Context, Result};
use bloomlab_input::{Batch, show};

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
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Err(Closed.into()),
        outcome => outcome.context("standard output"),
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub fn note(message: fmt::Arguments<'_>) {
    let _ = writeln!(io::stderr(), "bloomlab: {message}");
}

/// `1 line`, `1,234 lines`.
pub fn count(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", show::exact(count), if count == 1 { "" } else { "s" })
}

/// Prints chosen lines of each batch, and counts them.
#[derive(Default)]
pub struct Printer {
    text: Vec<u8>,
    pub printed: u64,
}

impl Printer {
    /// Prints the lines whose answer is `wanted`.
    pub fn print(&mut self, lines: &Batch, answers: &[bool], wanted: bool) -> Result<()> {
        self.text.clear();
        for (line, _) in lines.keys().zip(answers).filter(|&(_, &answer)| answer == wanted) {
            self.text.extend_from_slice(line);
            self.text.push(b'\n');
            self.printed += 1;
        }
        print(&self.text)
    }
}
