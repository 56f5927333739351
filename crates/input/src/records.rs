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
    pub(crate) text: Vec<u8>,
    /// The keys end to end, unless each key is its whole line.
    pub(crate) keys: Vec<u8>,
    pub(crate) entries: Vec<Entry>,
    pub(crate) header: Option<Vec<u8>>,
    pub(crate) file: usize,
    pub(crate) file_bytes: usize,
    whole_lines: bool,
    integers: bool,
}

/// Where a record is in a batch's text, and its key in the batch's keys. The limit on a record's
/// length keeps a batch far below 4 GiB.
#[derive(Debug)]
pub(crate) struct Entry {
    pub line: u64,
    text: Range<u32>,
    key: Range<u32>,
}

impl Entry {
    /// An entry that has no key yet.
    #[inline]
    pub(crate) fn new(line: u64, text: Range<usize>) -> Self {
        Self { line, text: text.start as u32..text.end as u32, key: 0..0 }
    }

    pub(crate) fn set_key(&mut self, key: Range<usize>) {
        self.key = key.start as u32..key.end as u32;
    }

    #[inline]
    pub(crate) fn text(&self) -> Range<usize> {
        self.text.start as usize..self.text.end as usize
    }

    #[inline]
    fn key(&self) -> Range<usize> {
        self.key.start as usize..self.key.end as usize
    }
}

impl Records {
    /// The records, in order.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Record<'_>> + Clone {
        self.entries.iter().map(|entry| {
            let text = &self.text[entry.text()];
            let key = match self.whole_lines {
                true => Some(Key::Text(text)),
                false => Key::stored(&self.keys[entry.key()], self.integers),
            };
            Record { line: entry.line, text, key }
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
        self.file_bytes as u64
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.header.is_none()
    }

    /// Empties it, for records that are read with `flags`. The text stays, to be overwritten.
    pub(crate) fn reset(&mut self, flags: &KeyFlags) {
        self.entries.clear();
        self.keys.clear();
        (self.header, self.whole_lines, self.integers) =
            (None, flags.is_whole_line(), flags.integers);
    }

    /// Copies in a record, with the key that `flags` make of its `part`.
    pub(crate) fn push(&mut self, line: u64, text: &[u8], part: &[u8], flags: &KeyFlags) {
        let mut entry = Entry::new(line, self.text.len()..self.text.len() + text.len());
        self.text.extend_from_slice(text);
        let start = self.keys.len();
        key::store(part, flags, &mut self.keys);
        entry.set_key(start..self.keys.len());
        self.entries.push(entry);
    }
}
