//! Splits one row of CSV into cells.

use anyhow::{Result, ensure};
use csv_core::{ReadRecordResult, Reader, ReaderBuilder, Terminator};

use crate::lines::{Line, MAX_LINE_BYTES, cr_error};

/// A row that is given its lines one at a time.
pub(super) struct Row {
    parser: Reader,
    delimiter: u8,
    /// The cells without their quotes, end to end. Only the first `cell_bytes` are this row's.
    cells: Vec<u8>,
    cell_bytes: usize,
    /// Where each cell ends. Only the first `len` are this row's.
    ends: Vec<usize>,
    len: usize,
    /// The number of its first line.
    pub line: u64,
    /// Whether its last line ended inside quotes, so that it goes on.
    pub open: bool,
    holds_cr: bool,
    /// A row of several lines as the file has it, and as the parser saw it: with LF for every line
    /// ending, so that a key is the same however the file was saved. Both are empty for one line.
    as_written: Vec<u8>,
    as_parsed: Vec<u8>,
}

impl Row {
    pub(super) fn new(delimiter: u8) -> Self {
        let lf = Terminator::Any(b'\n');
        Self {
            parser: ReaderBuilder::new().delimiter(delimiter).terminator(lf).build(),
            delimiter,
            cells: vec![0; 256],
            cell_bytes: 0,
            ends: vec![0; 16],
            len: 0,
            line: 0,
            open: false,
            holds_cr: false,
            as_written: Vec::new(),
            as_parsed: Vec::new(),
        }
    }

    /// Starts a row with `line`, which is not empty, or adds any line to a row that is open.
    pub(super) fn push(&mut self, line: &Line<'_>) -> Result<()> {
        let continues = self.open;
        if !continues {
            (self.line, self.cell_bytes, self.len, self.holds_cr) = (line.number, 0, 0, false);
            self.as_written.clear();
            self.as_parsed.clear();
        }
        ensure!(
            self.as_written.len() + line.text().len() <= MAX_LINE_BYTES,
            "line {}: the record is longer than the limit of 16 MiB; a quote may not be closed",
            self.line
        );
        self.holds_cr |= line.holds_cr();
        self.parse(line.text());
        self.open = !self.parse(b"\n");
        if continues || self.open {
            self.as_written.extend_from_slice(line.text());
            self.as_parsed.extend_from_slice(line.text());
        }
        if self.open {
            self.as_written.extend_from_slice(line.ending());
            self.as_parsed.push(b'\n');
        }
        Ok(())
    }

    /// Returns whether `input` ended the row.
    fn parse(&mut self, mut input: &[u8]) -> bool {
        while !input.is_empty() {
            let (cells, ends) = (&mut self.cells[self.cell_bytes..], &mut self.ends[self.len..]);
            let (outcome, read, cell_bytes, len) = self.parser.read_record(input, cells, ends);
            input = &input[read..];
            self.cell_bytes += cell_bytes;
            self.len += len;
            match outcome {
                ReadRecordResult::OutputFull => self.cells.resize(2 * self.cells.len(), 0),
                ReadRecordResult::OutputEndsFull => self.ends.resize(2 * self.ends.len(), 0),
                ReadRecordResult::Record | ReadRecordResult::End => return true,
                ReadRecordResult::InputEmpty => {}
            }
        }
        false
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Empty if the row is too short to have it.
    pub(super) fn cell(&self, index: usize) -> &[u8] {
        let Some(&end) = self.ends[..self.len].get(index) else { return &[] };
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.cells[start..end]
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.len).map(|index| self.cell(index))
    }

    /// The whole row, which `last` has just ended.
    pub(super) fn text<'a>(&'a self, last: &Line<'a>) -> &'a [u8] {
        if self.as_written.is_empty() { last.text() } else { &self.as_written }
    }

    /// Checks the quotes of the row that `last` has just ended. The parser accepts anything, and
    /// would let one stray quote swallow every row up to the next.
    pub(super) fn check(&self, last: &Line<'_>) -> Result<()> {
        let mut rest = if self.as_parsed.is_empty() { last.text() } else { &self.as_parsed };
        for cell in self.cells() {
            let mut length = cell.len();
            if rest.starts_with(b"\"") {
                // Well quoted, it took two quotes more, and one more for each inside it.
                length += 2 + memchr::memchr_iter(b'"', cell).count();
                let closed = rest.get(length - 1) == Some(&b'"');
                let ends = rest.get(length).is_none_or(|&next| next == self.delimiter);
                if self.holds_cr && !(closed && ends) {
                    return Err(cr_error(self.line));
                }
                ensure!(
                    closed && ends,
                    "line {}: broken CSV: a quoted cell has text after its closing quote, or is not \
                     closed. A quote inside a cell is written twice",
                    self.line
                );
            } else if self.holds_cr && cell.contains(&b'\r') {
                return Err(cr_error(self.line));
            }
            rest = rest.get(length + 1..).unwrap_or_default();
        }
        Ok(())
    }

    /// Fails if the file has ended inside this row.
    pub(super) fn finish(&self) -> Result<()> {
        ensure!(!self.open, "line {}: broken CSV: a quote is never closed", self.line);
        Ok(())
    }
}
