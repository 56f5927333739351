//! The error for input in which no record has a key, which nearly always means a mistyped flag.

use std::collections::BTreeSet;

use anyhow::{Result, bail};

use crate::flags::KeyFlags;
use crate::open_file::OpenFile;
use crate::records::Records;
use crate::show;

/// How many records' names are gathered. In JSON, each record can have others.
const SAMPLED_RECORDS: usize = 100;

/// Watches the input until a record has a key, and until then gathers what the error would show.
#[derive(Default)]
pub(crate) struct KeylessWatch {
    any_key: bool,
    /// Where the first record is, and how it starts.
    first: Option<String>,
    names: BTreeSet<String>,
    sampled: usize,
}

impl KeylessWatch {
    pub(crate) fn see(&mut self, records: &Records, file: &OpenFile, flags: &KeyFlags) {
        self.any_key = self.any_key || records.keys().next().is_some();
        if self.any_key {
            return;
        }
        for record in records.iter().take(SAMPLED_RECORDS - self.sampled) {
            self.first.get_or_insert_with(|| {
                format!("line {} of {}, is {}", record.line, file.name, show::quoted(record.text))
            });
            self.names.extend(file.names(record.text, flags).into_iter().take(SAMPLED_RECORDS));
            self.sampled += 1;
        }
    }

    /// Fails if there were records, and none had a key.
    pub(crate) fn finish(&self, flags: &KeyFlags) -> Result<()> {
        let Some(first) = self.first.as_ref().filter(|_| !self.any_key) else { return Ok(()) };
        let advice = if !self.names.is_empty() {
            format!(". The names that there are: {}", show::names(&self.names))
        } else if flags.json.is_some() {
            ". --json takes one object a line; jq -c '.[]' makes those of an array".into()
        } else if flags.field.is_some() && flags.delimiter.is_none() {
            ". Fields are split at blanks, unless --delimiter names a character".into()
        } else {
            String::new()
        };
        bail!("no record has a key for {}. The first, on {first}{advice}", flags.typed())
    }
}
