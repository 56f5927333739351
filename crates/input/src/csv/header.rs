//! Finds the header of a CSV file, and with it the delimiter.
//!
//! The header is the first row in which some delimiter gives a cell with the column's name. The
//! rows above it are titles, provided that they fill fewer cells than it does. Otherwise one of
//! them is the real header, and the name has only turned up among the data.

use anyhow::{Error, Result, anyhow, bail};

use super::row::Row;
use crate::lines::Line;
use crate::show;

const DELIMITERS: &[u8] = b",;\t";

/// Text holds no NUL, so with this for its delimiter a row is one cell.
const NO_DELIMITER: u8 = 0;

/// How many lines that are not empty may come before the end of the header.
const MAX_LINES: usize = 32;

/// The most names that are kept of a row that is not the header, for an error to show.
const MAX_NAMES_KEPT: usize = 1000;

pub(super) struct Header {
    pub line: u64,
    pub text: Vec<u8>,
    pub names: Vec<String>,
    pub delimiter: u8,
    /// Whether its names have blanks around them, as in `id, url`. The cells then have them too.
    pub is_padded: bool,
    /// The position of the key's column.
    pub index: usize,
}

/// A row that does not have the column's name.
struct Above {
    line: u64,
    names: Vec<String>,
}

pub(super) struct HeaderSearch {
    name: String,
    /// The delimiter, if the user gave one.
    given: Option<u8>,
    /// The current row, as each delimiter splits it.
    splits: Vec<(u8, Row)>,
    above: Vec<Above>,
    lines: usize,
}

impl HeaderSearch {
    pub(super) fn new(name: &str, given: Option<u8>) -> Self {
        let delimiters = if given.is_some() { given.as_slice() } else { DELIMITERS };
        let splits = delimiters.iter().map(|&delimiter| (delimiter, Row::new(delimiter))).collect();
        Self { name: name.trim().into(), given, splits, above: Vec::new(), lines: 0 }
    }

    /// Returns the header if `line` ends it.
    pub(super) fn take(&mut self, line: &Line<'_>) -> Result<Option<Header>> {
        let continues = self.is_inside_row();
        if line.text().is_empty() && !continues {
            return Ok(None);
        }
        line.refuse_cr()?;
        self.lines += 1;
        let mut best: Option<Header> = None;
        for (delimiter, row) in self.splits.iter_mut().filter(|(_, row)| row.open || !continues) {
            row.push(line)?;
            if !row.open
                && row.check(line).is_ok()
                && best.as_ref().is_none_or(|best| row.len() > best.names.len())
                && let Some(index) = position(row, &self.name)?
            {
                let delimiter = self.given.or((row.len() > 1).then_some(*delimiter));
                best = Some(Header {
                    line: row.line,
                    text: row.text(line).to_vec(),
                    names: row.cells().map(name_of).collect(),
                    delimiter: delimiter.unwrap_or(NO_DELIMITER),
                    is_padded: row.cells().any(|cell| cell.trim_ascii() != cell),
                    index,
                });
            }
        }
        match best {
            Some(header) => self.refuse_data_row(&header).map(|()| Some(header)),
            None if self.lines == MAX_LINES => Err(self.not_found()),
            None => {
                self.note_row_above();
                Ok(None)
            }
        }
    }

    /// Fails if `first`, the line below `header`, looks like the real header: a title can be the
    /// very name of a column.
    pub(super) fn refuse_title(&self, header: &Header, first: &Line<'_>) -> Result<()> {
        if filled(&header.names) == 1
            && let Ok(Some(below)) = Self::new(&self.name, self.given).take(first)
            && filled(&below.names) > 1
        {
            bail!(
                "line {} seems to be a title above the header on line {}; remove the title",
                header.line,
                below.line
            );
        }
        Ok(())
    }

    /// Fails if the file has ended with rows but no header.
    pub(super) fn finish(&self) -> Result<()> {
        self.splits.iter().try_for_each(|(_, row)| row.finish())?;
        if self.above.is_empty() { Ok(()) } else { Err(self.not_found()) }
    }

    fn is_inside_row(&self) -> bool {
        self.splits.iter().any(|(_, row)| row.open)
    }

    fn note_row_above(&mut self) {
        let widest = self.splits.iter().map(|(_, row)| row).max_by_key(|row| row.len());
        if let Some(row) = widest.filter(|_| !self.is_inside_row()) {
            let names = row.cells().map(name_of).filter(|name| !name.is_empty());
            let names: Vec<_> = names.take(MAX_NAMES_KEPT).collect();
            if !names.is_empty() {
                self.above.push(Above { line: row.line, names });
            }
        }
    }

    fn refuse_data_row(&self, header: &Header) -> Result<()> {
        match self.above.iter().find(|row| row.names.len() >= filled(&header.names)) {
            Some(row) => bail!(
                "{}. If that is a title, and line {} is the header, remove the title",
                self.missing_from(row),
                header.line
            ),
            None => Ok(()),
        }
    }

    fn not_found(&self) -> Error {
        // The likeliest header is the first row that is not much narrower than the widest.
        let widest = self.above.iter().map(|row| row.names.len()).max().unwrap_or(0);
        match self.above.iter().find(|row| 2 * row.names.len() > widest) {
            Some(row) => self.missing_from(row),
            None => anyhow!("there is no header in the first {MAX_LINES} lines"),
        }
    }

    fn missing_from(&self, row: &Above) -> Error {
        let (name, line, names) = (&self.name, row.line, show::names(&row.names));
        anyhow!("no column is named '{name}'; the names on line {line} are {names}")
    }
}

fn name_of(cell: &[u8]) -> String {
    String::from_utf8_lossy(cell).trim().into()
}

fn filled(names: &[String]) -> usize {
    names.iter().filter(|name| !name.is_empty()).count()
}

/// Where `row` has `name`. Letter case matters only if it tells two columns apart.
fn position(row: &Row, name: &str) -> Result<Option<usize>> {
    let lowercase = name.to_lowercase();
    let names = row.cells().map(name_of).enumerate();
    let mut matches: Vec<_> = names.filter(|(_, it)| it.to_lowercase() == lowercase).collect();
    if matches.iter().any(|(_, it)| it == name) {
        matches.retain(|(_, it)| it == name);
    }
    match matches[..] {
        [] => Ok(None),
        [(index, _)] => Ok(Some(index)),
        [(first, _), (second, _), ..] => bail!(
            "line {}: columns {} and {} are both named '{name}'; rename one",
            row.line,
            first + 1,
            second + 1
        ),
    }
}
