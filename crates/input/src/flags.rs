//! The flags that say which part of a record is its key.

use std::num::NonZeroUsize;

use anyhow::{Result, bail};
use clap::{ArgGroup, Args};

const HEADING: &str = "Choosing the key";

/// Which part of a record is its key. The default is the whole line.
#[derive(Args, Clone, Debug, Default, PartialEq)]
#[command(group = ArgGroup::new("key_part").args(["field", "column", "json"]))]
#[command(group = ArgGroup::new("delimited").args(["field", "column"]))]
pub struct KeyFlags {
    /// The key is the Nth field of each line, from 1
    #[arg(long, value_name = "N", help_heading = HEADING)]
    pub field: Option<NonZeroUsize>,
    /// The character between fields; \t is a tab. By default --field splits at runs of blanks, and
    /// --column finds commas, semicolons or tabs
    #[arg(long, value_name = "C", value_parser = delimiter, requires = "delimited", help_heading = HEADING)]
    pub delimiter: Option<u8>,
    /// The key is this column of a CSV file with a header
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    pub column: Option<String>,
    /// The key is this member of each line of JSON, such as url or meta.id
    #[arg(long, value_name = "PATH", help_heading = HEADING)]
    pub json: Option<String>,
    /// Put the key in lower case
    #[arg(long, help_heading = HEADING)]
    pub lowercase: bool,
    /// Drop the blanks around the key
    #[arg(long, help_heading = HEADING)]
    pub trim: bool,
    /// The key is the integer that it spells, as in a filter of integers built in Rust
    #[arg(long, help_heading = HEADING)]
    pub integers: bool,
    /// Take each line's exact bytes: NUL, CR and byte-order marks are part of it
    #[arg(long, help_heading = HEADING)]
    pub binary: bool,
}

impl KeyFlags {
    /// Whether each line, as it stands, is a key.
    pub fn is_whole_line(&self) -> bool {
        *self == Self { binary: self.binary, ..Self::default() }
    }

    /// The flags that can leave a record without a key, as they were typed.
    pub(crate) fn typed(&self) -> String {
        let flags = [
            self.field.map(|number| format!("--field {number}")),
            self.column.as_ref().map(|name| format!("--column {name}")),
            self.json.as_ref().map(|path| format!("--json {path}")),
            self.trim.then(|| "--trim".into()),
            self.integers.then(|| "--integers".into()),
        ];
        flags.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}

fn delimiter(text: &str) -> Result<u8> {
    match text.as_bytes() {
        b"\\t" => Ok(b'\t'),
        &[byte] if byte != b'\n' => Ok(byte),
        _ => bail!("a delimiter is one ASCII character, or \\t for a tab"),
    }
}
