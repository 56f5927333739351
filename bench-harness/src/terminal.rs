//! Text for a terminal.

use std::fmt::Display;
use std::io::{self, Write};

/// Prints a line on standard error. Unlike `eprintln!` it does not panic if the terminal has gone,
/// which would lose a long run.
pub fn say(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&message.to_string()));
}

/// `text` without control characters, through which a file's name or contents could command the
/// terminal. Line ends stay.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}
