//! A batch of records.

use std::ops::Range;

use crate::flags::KeyFlags;
use crate::key::{self, Key};

/// A line, or a row of CSV.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record<'a> {
    /// The line of its file on which it starts, from 1.
    pub line: u64,
    /// All of it but its last line ending.
    pub text: &'a [u8],
    /// `None` if the part that the flags choose is missing or empty, or is no integer when it has
    /// to be one.
    pub key: Option<Key<'a>>,
}

/// Some records in a row, all from one file. Reading into the same batch again reuses its memory.
#[derive(Debug, Default)]
pub struct Records {
    /// The records' text, and those keys that are not simply their record.
    pub(crate) bytes: Vec<u8>,
    pub(crate) entries: Vec<Entry>,
    pub(crate) header: Option<Vec<u8>>,
    pub(crate) file: usize,
    pub(crate) integers: bool,
}

/// Where a record and its key are in a batch's bytes. The limit on a record's length keeps a batch
/// far below 4 GiB.
#[derive(Debug)]
pub(crate) struct Entry {
    line: u64,
    text: Range<u32>,
    key: Range<u32>,
}

impl Entry {
    #[inline]
    pub(crate) fn new(line: u64, text: Range<usize>, key: Range<usize>) -> Self {
        let narrow = |range: Range<usize>| range.start as u32..range.end as u32;
        Self { line, text: narrow(text), key: narrow(key) }
    }
}

impl Records {
    /// The records, in order.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Record<'_>> + Clone {
        let bytes = |range: &Range<u32>| &self.bytes[range.start as usize..range.end as usize];
        self.entries.iter().map(move |entry| Record {
            line: entry.line,
            text: bytes(&entry.text),
            key: Key::stored(bytes(&entry.key), self.integers),
        })
    }

    /// The keys of those records that have one, in order.
    #[inline]
    pub fn keys(&self) -> impl Iterator<Item = Key<'_>> {
        self.iter().filter_map(|record| record.key)
    }

    /// The header row, in the first batch of each CSV file. It is not one of the records.
    pub fn header(&self) -> Option<&[u8]> {
        self.header.as_deref()
    }

    /// Which of the reader's files the batch is from, from 0.
    pub fn file(&self) -> usize {
        self.file
    }

    /// About how many bytes of the file the records took, once it was decompressed.
    pub fn file_bytes(&self) -> u64 {
        self.entries.iter().map(|entry| entry.text.len() as u64 + 1).sum()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.header.is_none()
    }

    /// Copies in a record, with the key that `flags` make of its `part`.
    pub(crate) fn push(&mut self, line: u64, text: &[u8], part: &[u8], flags: &KeyFlags) {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(text);
        let end = self.bytes.len();
        key::store(part, flags, &mut self.bytes);
        self.entries.push(Entry::new(line, start..end, end..self.bytes.len()));
    }
}
