//! Reads the records of one file after another.

use std::path::PathBuf;
use std::{fmt, io, iter, vec};

use anyhow::{Context, Error, Result};

use crate::flags::KeyFlags;
use crate::keyless::KeylessWatch;
use crate::open_file::OpenFile;
use crate::records::Records;

/// Streams records, and finds their keys.
///
/// Gzip, zstd, xz and bzip2 are unpacked. A UTF-8 or UTF-16 byte-order mark is undone, a line ends
/// at LF, at CRLF or with the file, and empty lines are skipped. A NUL byte, or a CR inside a line,
/// is an error.
pub struct RecordReader {
    flags: KeyFlags,
    waiting: iter::Enumerate<vec::IntoIter<PathBuf>>,
    current: Option<OpenFile>,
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
        records.reset(&self.flags);
        while records.is_empty() {
            if let Some(error) = self.failure.take() {
                return Err(error);
            }
            if let Some(file) = &mut self.current {
                let outcome = file.read(records, &self.flags);
                self.failure = outcome.with_context(|| file.name.clone()).err();
                self.keyless.see(records, file, &self.flags);
                if file.has_ended() || self.failure.is_some() {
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
