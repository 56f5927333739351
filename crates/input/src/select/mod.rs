//! Finds the records among a file's lines, and the part of each that is its key.

mod csv;
mod found;
mod json;

use anyhow::{Context, Result};

use self::csv::Column;
pub(crate) use self::found::Found;
use self::json::Member;
use crate::flags::KeyFlags;
use crate::lines::Line;

/// Reads the lines of one file, in order.
pub(crate) enum Selector {
    Line,
    Field { index: usize, delimiter: Option<u8> },
    Column(Box<Column>),
    Member(Member),
}

impl Selector {
    pub(crate) fn new(flags: &KeyFlags) -> Self {
        if let Some(number) = flags.field {
            Self::Field { index: number.get() - 1, delimiter: flags.delimiter }
        } else if let Some(name) = &flags.column {
            Self::Column(Box::new(Column::new(name, flags.delimiter)))
        } else if let Some(path) = &flags.json {
            Self::Member(Member::new(path))
        } else {
            Self::Line
        }
    }

    pub(crate) fn take<'a>(&'a mut self, line: &Line<'a>) -> Result<Found<'a>> {
        let text = line.text();
        let part = match self {
            // Only CSV has records of several lines, and a place for a CR: inside quotes.
            Self::Column(column) => return column.take(line),
            _ if text.is_empty() => return Ok(Found::Nothing),
            Self::Member(_) if text.trim_ascii_start().is_empty() => return Ok(Found::Nothing),
            Self::Line => Ok(text),
            Self::Field { index, delimiter } => Ok(field(text, *index, *delimiter)),
            Self::Member(member) => member.of(text),
        };
        line.refuse_cr()?;
        let part = part.with_context(|| format!("line {}", line.number))?;
        Ok(Found::Record { line: line.number, text, part })
    }

    /// Fails if the file should not have ended here.
    pub(crate) fn finish(&self) -> Result<()> {
        match self {
            Self::Column(column) => column.finish(),
            _ => Ok(()),
        }
    }

    /// The names that could have chosen a key in `record`.
    pub(crate) fn names(&self, record: &[u8]) -> Vec<String> {
        match self {
            Self::Column(column) => column.names(),
            Self::Member(_) => json::names(record),
            Self::Line | Self::Field { .. } => Vec::new(),
        }
    }
}

fn field(text: &[u8], index: usize, delimiter: Option<u8>) -> &[u8] {
    let field = match delimiter {
        Some(delimiter) => text.split(|&byte| byte == delimiter).nth(index),
        None => {
            let fields = text.split(|byte| matches!(byte, b' ' | b'\t'));
            fields.filter(|field| !field.is_empty()).nth(index)
        }
    };
    field.unwrap_or_default()
}
