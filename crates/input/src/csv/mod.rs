//! `--column`: one column of a CSV file.

mod header;
mod row;

use std::mem;

use anyhow::{Result, ensure};

use self::header::{Header, HeaderSearch};
use self::row::Row;
use crate::lines::Line;

/// What a line of CSV turns out to be.
pub(crate) enum Found<'a> {
    /// A blank line, a title, or a part of a row that goes on.
    Nothing,
    Header(&'a [u8]),
    /// The end of a record that started on `line`. Its `cell` in the key's column may be empty.
    Record {
        line: u64,
        text: &'a [u8],
        cell: &'a [u8],
    },
}

/// Reads the lines of one file, in order.
pub(crate) struct Column {
    search: HeaderSearch,
    /// `None` until the header is found.
    table: Option<Table>,
}

struct Table {
    header: Header,
    row: Row,
    at_first_row: bool,
}

impl Column {
    pub(crate) fn new(name: &str, delimiter: Option<u8>) -> Self {
        Self { search: HeaderSearch::new(name, delimiter), table: None }
    }

    pub(crate) fn take<'a>(&'a mut self, line: &Line<'a>) -> Result<Found<'a>> {
        match &mut self.table {
            Some(table) if !table.row.open && line.text().iter().all(|&byte| byte == b' ') => {
                Ok(Found::Nothing)
            }
            Some(table) => {
                if mem::take(&mut table.at_first_row) {
                    self.search.refuse_title(&table.header, line)?;
                }
                table.take(line)
            }
            table @ None => Ok(match self.search.take(line)? {
                Some(header) => {
                    let row = Row::new(header.delimiter);
                    Found::Header(
                        &table.insert(Table { header, row, at_first_row: true }).header.text,
                    )
                }
                None => Found::Nothing,
            }),
        }
    }

    /// Fails if the file should not have ended here.
    pub(crate) fn finish(&self) -> Result<()> {
        match &self.table {
            Some(table) => table.row.finish(),
            None => self.search.finish(),
        }
    }

    pub(crate) fn names(&self) -> Vec<String> {
        self.table.as_ref().map(|table| table.header.names.clone()).unwrap_or_default()
    }
}

impl Table {
    fn take<'a>(&'a mut self, line: &Line<'a>) -> Result<Found<'a>> {
        let (row, columns) = (&mut self.row, self.header.names.len());
        row.push(line)?;
        if row.open {
            return Ok(Found::Nothing);
        }
        row.check(line)?;
        // An unquoted delimiter would shift the cells, and so make another cell the key.
        ensure!(
            (columns..row.len()).all(|extra| row.cell(extra).trim_ascii().is_empty()),
            "line {}: broken CSV: it has {} cells, and the header on line {} has {columns}. A cell \
             that holds {:?} needs quotes",
            row.line,
            row.len(),
            self.header.line,
            char::from(self.header.delimiter),
        );
        let text = row.text(line);
        // Files joined with `cat` repeat their header. In a single column that could be a real key.
        if columns > 1 && text == self.header.text {
            return Ok(Found::Nothing);
        }
        let cell = row.cell(self.header.index);
        ensure!(
            !(cell.starts_with(b" ") && cell.trim_ascii_start().starts_with(b"\"")),
            "line {}: broken CSV: there is a blank before a cell's opening quote",
            row.line
        );
        let cell = if self.header.is_padded { cell.trim_ascii() } else { cell };
        Ok(Found::Record { line: row.line, text, cell })
    }
}
