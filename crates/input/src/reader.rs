//! Reads the records of one file after another.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::{fmt, io, iter, vec};

use anyhow::{Context, Error, Result};

use crate::flags::KeyFlags;
use crate::keyless::KeylessWatch;
use crate::lines::LineReader;
use crate::records::{Entry, Records};
use crate::select::{Found, Selector};
use crate::unpack::Source;

/// Streams records, and finds their keys.
///
/// Gzip, zstd, xz and bzip2 are unpacked. A UTF-8 or UTF-16 byte-order mark is undone, a line ends
/// at LF, at CRLF or with the file, and empty lines are skipped. A NUL byte, or a CR inside a line,
/// is an error.
pub struct RecordReader {
    flags: KeyFlags,
    waiting: iter::Enumerate<vec::IntoIter<PathBuf>>,
    current: Option<OpenFile>,
    /// The lines that records are copied from, when a key is not simply its line.
    buffer: Vec<u8>,
    keyless: KeylessWatch,
    /// An error that waits until the records before it have been handed out.
    failure: Option<Error>,
}

impl RecordReader {
    /// A reader of the files at `paths`, where `-` is standard input. Each is opened in its turn.
    pub fn open(paths: Vec<PathBuf>, flags: KeyFlags) -> Self {
        Self {
            flags,
            waiting: paths.into_iter().enumerate(),
            current: None,
            buffer: Vec::new(),
            keyless: KeylessWatch::default(),
            failure: None,
        }
    }

    /// A reader of `source`, which errors call `name`.
    pub fn new(
        name: &str,
        source: impl io::Read + Send + 'static,
        flags: KeyFlags,
    ) -> Result<Self> {
        let current = Some(OpenFile::new(0, name.into(), Box::new(source), &flags)?);
        Ok(Self { current, ..Self::open(Vec::new(), flags) })
    }

    /// Replaces `records` with those that have arrived, waiting only if there are none. Returns
    /// false at the end of the last file.
    ///
    /// # Errors
    /// At the first line that cannot be read, once all records before it have been returned; or at
    /// the end, if there were records and none had a key.
    pub fn read(&mut self, records: &mut Records) -> Result<bool> {
        records.entries.clear();
        records.header = None;
        while records.is_empty() {
            if let Some(error) = self.failure.take() {
                return Err(error);
            }
            if let Some(file) = &mut self.current {
                let outcome = file.read(records, &mut self.buffer, &self.flags);
                self.failure = outcome.with_context(|| file.name.clone()).err();
                self.keyless.see(records, &file.name, &file.selector);
                if file.lines.ended || self.failure.is_some() {
                    self.current = None;
                }
            } else if let Some((index, path)) = self.waiting.next() {
                self.current = Some(OpenFile::open(index, &path, &self.flags)?);
            } else {
                return self.keyless.finish(&self.flags).map(|()| false);
            }
        }
        Ok(true)
    }
}

impl fmt::Debug for RecordReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RecordReader").field("flags", &self.flags).finish_non_exhaustive()
    }
}

/// Whether `path` is `-`, which stands for standard input.
pub fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call the input at `path`.
pub fn input_name(path: &Path) -> String {
    if is_standard_input(path) { "standard input".into() } else { path.display().to_string() }
}

struct OpenFile {
    index: usize,
    name: String,
    lines: LineReader,
    selector: Selector,
}

impl OpenFile {
    fn open(index: usize, path: &Path, flags: &KeyFlags) -> Result<Self> {
        let name = input_name(path);
        let source: Source = if is_standard_input(path) {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(path).with_context(|| name.clone())?)
        };
        Self::new(index, name, source, flags)
    }

    fn new(index: usize, name: String, source: Source, flags: &KeyFlags) -> Result<Self> {
        let lines = LineReader::new(source, flags.binary).with_context(|| name.clone())?;
        Ok(Self { index, name, lines, selector: Selector::new(flags) })
    }

    fn read(
        &mut self,
        records: &mut Records,
        buffer: &mut Vec<u8>,
        flags: &KeyFlags,
    ) -> Result<()> {
        (records.file, records.integers) = (self.index, flags.integers);
        if flags.is_whole_line() {
            // The lines are read straight into the batch, and nothing is copied.
            return self.lines.read(&mut records.bytes, |line| {
                line.refuse_cr()?;
                if !line.text.is_empty() {
                    records.entries.push(Entry::new(line.number, line.text.clone(), line.text));
                }
                Ok(())
            });
        }
        records.bytes.clear();
        self.lines.read(buffer, |line| {
            match self.selector.take(&line)? {
                Found::Nothing => {}
                Found::Header(text) => records.header = Some(text.to_vec()),
                Found::Record { line, text, part } => records.push(line, text, part, flags),
            }
            Ok(())
        })?;
        if self.lines.ended { self.selector.finish() } else { Ok(()) }
    }
}
