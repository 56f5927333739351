//! Turns the lines of one file into records.

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::{Context, Result};

use crate::csv::{Column, Found};
use crate::flags::KeyFlags;
use crate::lines::LineReader;
use crate::records::{Entry, Records};
use crate::unpack::Source;
use crate::{json, part};

/// Small enough that the lines are still in the second-level cache when their keys are hashed.
const READ_BYTES: usize = 256 << 10;

/// JSON is parsed on several threads, which need more work to be worth waking.
const JSON_READ_BYTES: usize = 2 << 20;

/// Whether `path` is `-`, which stands for standard input.
pub fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call the input at `path`.
pub fn input_name(path: &Path) -> String {
    if is_standard_input(path) { "standard input".into() } else { path.display().to_string() }
}

pub(crate) struct OpenFile {
    /// Its place among the reader's files.
    index: usize,
    pub name: String,
    lines: LineReader,
    /// With `--column`: the parser, and the lines that it copies its records from.
    csv: Option<(Column, Vec<u8>)>,
}

impl OpenFile {
    pub(crate) fn open(index: usize, path: &Path, flags: &KeyFlags) -> Result<Self> {
        let name = input_name(path);
        let source: Source = if is_standard_input(path) {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(path).with_context(|| name.clone())?)
        };
        Self::new(index, name, source, flags)
    }

    pub(crate) fn new(
        index: usize,
        name: String,
        source: Source,
        flags: &KeyFlags,
    ) -> Result<Self> {
        let read_bytes = if flags.json.is_some() { JSON_READ_BYTES } else { READ_BYTES };
        let lines =
            LineReader::new(source, flags.binary, read_bytes).with_context(|| name.clone())?;
        let csv =
            flags.column.as_ref().map(|name| (Column::new(name, flags.delimiter), Vec::new()));
        Ok(Self { index, name, lines, csv })
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.lines.ended
    }

    /// Fills `records`, which is empty, from the next lines to arrive. After an error it holds the
    /// records before the bad line.
    pub(crate) fn read(&mut self, records: &mut Records, flags: &KeyFlags) -> Result<()> {
        let outcome = match &mut self.csv {
            Some((column, buffer)) => read_rows(&mut self.lines, column, buffer, records, flags),
            None => read_lines(&mut self.lines, records, flags),
        };
        (records.file, records.file_bytes) = (self.index, self.lines.last_bytes);
        outcome
    }

    /// The names that could have chosen a key in `record`.
    pub(crate) fn names(&self, record: &[u8], flags: &KeyFlags) -> Vec<String> {
        match &self.csv {
            Some((column, _)) => column.names(),
            None if flags.json.is_some() => json::names(record),
            None => Vec::new(),
        }
    }
}

/// Each line is a record, so the lines are read straight into the batch.
fn read_lines(lines: &mut LineReader, records: &mut Records, flags: &KeyFlags) -> Result<()> {
    let is_json = flags.json.is_some();
    let outcome = lines.read(&mut records.text, |line| {
        line.refuse_cr()?;
        let is_blank = line.text.is_empty() || is_json && line.text().trim_ascii_start().is_empty();
        if !is_blank {
            records.entries.push(Entry::new(line.number, line.text));
        }
        Ok(())
    });
    if !flags.is_whole_line() {
        part::choose_keys(records, flags)?;
    }
    outcome
}

fn read_rows(
    lines: &mut LineReader,
    column: &mut Column,
    buffer: &mut Vec<u8>,
    records: &mut Records,
    flags: &KeyFlags,
) -> Result<()> {
    records.text.clear();
    lines.read(buffer, |line| {
        match column.take(&line)? {
            Found::Nothing => {}
            Found::Header(text) => records.header = Some(text.to_vec()),
            Found::Record { line, text, cell } => records.push(line, text, cell, flags),
        }
        Ok(())
    })?;
    if lines.ended { column.finish() } else { Ok(()) }
}
