//! The user's own keys, read from a file.

use std::ops::Range;
use std::path::Path;

use anyhow::{Result, ensure};
use bloomlab_input::{Key, KeyFlags, RecordReader, Records, input_name, show};
use xxhash_rust::xxh3::xxh3_128_with_seed;

use crate::memory;

/// Fewer keys than this say nothing about a filter on them.
const FEWEST_FILE_KEYS: u64 = 1000;
/// The file's keys are held in memory; a sample of a longer list measures the same.
const MOST_FILE_BYTES: u64 = 4 << 30;

/// The distinct keys of a file, in an order that depends only on the keys and the seed.
#[derive(Debug)]
pub struct KeyFile {
    text: Vec<u8>,
    keys: Vec<Range<usize>>,
    /// Whether each key is an integer, stored as its eight bytes.
    pub(super) has_integers: bool,
    /// The file's name and what it held, for the report.
    pub summary: String,
}

/// The keys of a file as they stand in it, each with a hash.
#[derive(Default)]
struct Listed {
    text: Vec<u8>,
    keys: Vec<(u128, Range<usize>)>,
    records: u64,
}

impl KeyFile {
    /// Reads the keys that `flags` choose from the file at `path`.
    pub fn read(path: &Path, flags: KeyFlags, seed: u64) -> Result<Self> {
        let has_integers = flags.integers;
        let Listed { text, mut keys, records } = Listed::read(path, flags, seed)?;
        // Sorting by hash both shuffles the keys and brings repeats together.
        let listed = keys.len() as u64;
        keys.sort_unstable_by_key(|(hash, _)| *hash);
        keys.dedup_by_key(|(hash, _)| *hash);
        let distinct = keys.len() as u64;
        ensure!(
            distinct >= FEWEST_FILE_KEYS,
            "{} is too small to measure: it has {distinct} distinct keys, and {} are needed",
            input_name(path),
            show::exact(FEWEST_FILE_KEYS),
        );
        let mut summary = format!(
            "{}: {} distinct keys, {} repeats left out",
            path.file_name().unwrap_or(path.as_os_str()).display(),
            show::exact(distinct),
            show::exact(listed - distinct),
        );
        if records > listed {
            summary += &format!("; records without a key: {}", show::exact(records - listed));
        }
        // Copied into their new order, so that filling a filter reads them straight through.
        let mut shuffled = Vec::with_capacity(text.len());
        let keys = keys.into_iter().map(|(_, span)| append(&mut shuffled, &text[span])).collect();
        Ok(Self { text: shuffled, keys, has_integers, summary })
    }

    /// How many keys there are.
    pub(super) fn count(&self) -> u64 {
        self.keys.len() as u64
    }

    /// The bytes in all of them.
    pub(super) fn bytes(&self) -> u64 {
        self.text.len() as u64
    }

    pub(super) fn key(&self, index: u64) -> &[u8] {
        &self.text[self.keys[index as usize].clone()]
    }
}

impl Listed {
    fn read(path: &Path, flags: KeyFlags, seed: u64) -> Result<Self> {
        let (mut reader, mut records) =
            (RecordReader::open(vec![path.into()], flags), Records::default());
        let mut listed = Self::default();
        // Growing and shuffling each need a second copy, and the filters need room too.
        let limit = MOST_FILE_BYTES.min(memory::available() / 3);
        while reader.read(&mut records)? {
            listed.records += records.iter().len() as u64;
            for key in records.keys() {
                let bytes = match key {
                    Key::Text(text) => text,
                    Key::Integer(integer) => &integer.to_le_bytes(),
                };
                listed
                    .keys
                    .push((xxh3_128_with_seed(bytes, seed), append(&mut listed.text, bytes)));
            }
            ensure!(
                (listed.text.len() + size_of_val(&listed.keys[..])) as u64 <= limit,
                "{}: its keys take more than the limit of {}; give a sample of them",
                input_name(path),
                show::bytes(limit),
            );
        }
        Ok(listed)
    }
}

/// Adds `key` to `text`, and returns where it is.
fn append(text: &mut Vec<u8>, key: &[u8]) -> Range<usize> {
    text.extend_from_slice(key);
    text.len() - key.len()..text.len()
}
