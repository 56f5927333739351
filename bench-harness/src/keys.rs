//! Endless supplies of distinct keys.

use std::hash::Hash;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use bloomlab_core::Key;
use bloomlab_input::{Batch, KeyReader, show};
use xxhash_rust::xxh3::xxh3_128_with_seed;

/// Fewer keys than this say nothing about a filter on them.
const FEWEST_FILE_KEYS: usize = 1000;
/// The file's keys are held in memory; a sample of a longer list measures the same.
const MOST_FILE_BYTES: usize = 4 << 30;

/// A batch of keys, as subjects take them.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs)]
pub enum Keys<'a> {
    Ints(&'a [u64]),
    Text(&'a [&'a [u8]]),
}

/// One key, for adapters that treat the two types apart.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs)]
pub enum KeyValue<'a> {
    Int(u64),
    Text(&'a [u8]),
}

/// A type of key that every subject takes.
pub trait AnyKey: Key + Hash + Copy + Sync {
    /// Which type this is. The match on it is resolved at compile time.
    fn value(&self) -> KeyValue<'_>;
    /// A slice of this type, as a batch.
    fn batch(keys: &[Self]) -> Keys<'_>;
}

impl AnyKey for u64 {
    #[inline]
    fn value(&self) -> KeyValue<'_> {
        KeyValue::Int(*self)
    }

    fn batch(keys: &[Self]) -> Keys<'_> {
        Keys::Ints(keys)
    }
}

impl AnyKey for &[u8] {
    #[inline]
    fn value(&self) -> KeyValue<'_> {
        KeyValue::Text(self)
    }

    fn batch(keys: &[Self]) -> Keys<'_> {
        Keys::Text(keys)
    }
}

/// Names a key. Members and absent keys are numbered apart, so a probe is never a member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum KeyId {
    /// A key that gets inserted.
    Member(u64),
    /// A key that never does.
    Absent(u64),
}

/// Gives each [`KeyId`] a key of its own.
#[derive(Clone, Debug)]
pub enum KeySource {
    /// Random integers, from this seed.
    Random(u64),
    /// 0, 1, 2 and so on, members and absent keys in turn.
    Sequential,
    /// The same times 2²⁴, like aligned addresses.
    Strided,
    /// URLs of about 60 bytes, from this seed.
    Urls(u64),
    /// The lines of a file.
    File(Arc<KeyFile>),
}

impl KeySource {
    /// What the results call these keys.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Random(_) => "random",
            Self::Sequential => "sequential",
            Self::Strided => "strided",
            Self::Urls(_) => "urls",
            Self::File(_) => "file",
        }
    }

    /// Whether the keys are text.
    pub fn is_text(&self) -> bool {
        matches!(self, Self::Urls(_) | Self::File(_))
    }

    /// Makes the keys of `ids`, and lends them to `work`.
    pub fn with<T>(&self, ids: impl Iterator<Item = KeyId>, work: impl FnOnce(Keys<'_>) -> T) -> T {
        let numbers = ids.map(|id| match id {
            KeyId::Member(index) => 2 * index,
            KeyId::Absent(index) => 2 * index + 1,
        });
        let ints: Vec<u64> = match self {
            Self::Random(seed) => numbers.map(|n| scramble(n ^ scramble(*seed))).collect(),
            Self::Sequential => numbers.collect(),
            Self::Strided => numbers.map(|n| n.rotate_left(24)).collect(),
            Self::Urls(seed) => {
                return with_text(numbers, |n, text| write_url(n, *seed, text), work);
            }
            Self::File(file) => return with_text(numbers, |n, text| file.write(n, text), work),
        };
        work(Keys::Ints(&ints))
    }
}

/// `range` in runs of at most `size`.
pub fn runs(range: Range<u64>, size: usize) -> impl Iterator<Item = Range<u64>> {
    range.clone().step_by(size).map(move |start| start..range.end.min(start + size as u64))
}

/// A random-looking permutation of the 64-bit integers: the finaliser of MurmurHash3.
pub fn scramble(n: u64) -> u64 {
    let n = (n ^ n >> 33).wrapping_mul(0xff51_afd7_ed55_8ccd);
    let n = (n ^ n >> 33).wrapping_mul(0xc4ce_b9fe_1a85_ec53);
    n ^ n >> 33
}

fn with_text<T>(
    numbers: impl Iterator<Item = u64>,
    write: impl Fn(u64, &mut Vec<u8>),
    work: impl FnOnce(Keys<'_>) -> T,
) -> T {
    let mut text = Vec::new();
    let spans = numbers.map(|number| {
        let start = text.len();
        write(number, &mut text);
        start..text.len()
    });
    let spans: Vec<_> = spans.collect();
    work(Keys::Text(&spans.into_iter().map(|span| &text[span]).collect::<Vec<_>>()))
}

fn write_url(number: u64, seed: u64, text: &mut Vec<u8>) {
    const SECTIONS: [&str; 4] = ["news/", "products/garden/", "wiki/articles/2024/", "u/"];
    let random = scramble(number ^ scramble(seed));
    text.extend_from_slice(b"https://www.site-");
    write_digits(random >> 52, text);
    text.extend_from_slice(b".example.com/");
    text.extend_from_slice(SECTIONS[random as usize % 4].as_bytes());
    text.extend_from_slice(b"page?id=");
    write_digits(number, text);
}

/// Base 32, the lowest digit first: several times as fast as `write!`.
fn write_digits(mut number: u64, text: &mut Vec<u8>) {
    loop {
        text.push(b"0123456789abcdefghijklmnopqrstuv"[number as usize % 32]);
        number /= 32;
        if number == 0 {
            return;
        }
    }
}

/// The distinct keys of a file, in an order that depends only on the keys and the seed.
#[derive(Debug)]
pub struct KeyFile {
    text: Vec<u8>,
    keys: Vec<Range<usize>>,
    /// The file's name and what it held, for the report.
    pub summary: String,
}

impl KeyFile {
    /// Reads the file at `path`.
    pub fn read(path: &Path, seed: u64) -> Result<Self> {
        let (mut reader, mut batch) = (KeyReader::open(path)?, Batch::default());
        let (mut text, mut keys) = (Vec::new(), Vec::new());
        while reader.read(&mut batch)? {
            for key in batch.keys() {
                keys.push((xxh3_128_with_seed(key, seed), text.len()..text.len() + key.len()));
                text.extend_from_slice(key);
            }
            ensure!(
                text.len() + size_of_val(&keys[..]) <= MOST_FILE_BYTES,
                "{}: its keys take more than the limit of 4 GiB; give a sample of them",
                path.display()
            );
        }
        // Sorting by hash both shuffles the keys and brings repeats together.
        let lines = keys.len();
        keys.sort_unstable_by_key(|(hash, _)| *hash);
        keys.dedup_by_key(|(hash, _)| *hash);
        ensure!(
            keys.len() >= FEWEST_FILE_KEYS,
            "{} is too small to measure: it has {} distinct keys, one a line, and {} are needed",
            path.display(),
            keys.len(),
            show::exact(FEWEST_FILE_KEYS as u64),
        );
        let summary = format!(
            "{}: {} distinct keys, {} repeats left out",
            path.file_name().unwrap_or(path.as_os_str()).display(),
            show::exact(keys.len() as u64),
            show::exact((lines - keys.len()) as u64),
        );
        // Copied into their new order, so that filling a filter reads them straight through.
        let mut shuffled = Vec::with_capacity(text.len());
        let copy = |(_, span): (_, Range<usize>)| {
            let start = shuffled.len();
            shuffled.extend_from_slice(&text[span]);
            start..shuffled.len()
        };
        let keys = keys.into_iter().map(copy).collect();
        Ok(Self { text: shuffled, keys, summary })
    }

    /// When the keys run out they come round again with a suffix. It starts with a newline, so no
    /// key of the file can equal the result.
    fn write(&self, number: u64, text: &mut Vec<u8>) {
        let count = self.keys.len() as u64;
        text.extend_from_slice(&self.text[self.keys[(number % count) as usize].clone()]);
        if number >= count {
            text.push(b'\n');
            write_digits(number / count, text);
        }
    }
}
