//! Endless supplies of distinct keys.

use std::ops::Range;
use std::sync::Arc;

use super::file::KeyFile;
use super::types::Keys;

/// The average length of a generated URL.
const URL_BYTES: u64 = 60;
/// Batches of keys longer than this have fewer keys, so that they still fit in the cache.
const LONG_KEY_BYTES: u64 = 256;
/// The most memory that one batch of keys takes.
const MOST_BATCH_BYTES: u64 = 32 << 20;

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
    /// Random numbers below this many cache lines, for the floor. They repeat.
    Lines(u64),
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
            Self::Lines(_) => "lines",
        }
    }

    /// Whether the keys are text.
    pub fn is_text(&self) -> bool {
        match self {
            Self::File(file) => !file.has_integers,
            _ => matches!(self, Self::Urls(_)),
        }
    }

    /// The average length of a key, in bytes.
    pub fn key_bytes(&self) -> u64 {
        match self {
            Self::Urls(_) => URL_BYTES,
            Self::File(file) => file.bytes().div_ceil(file.count()),
            _ => size_of::<u64>() as u64,
        }
    }

    /// Roughly how many times as long these keys take to make and hash as integers do. Work that is
    /// bounded by time uses that many times fewer.
    pub fn slowness(&self) -> u64 {
        if self.is_text() { 2 + self.key_bytes() / URL_BYTES } else { 1 }
    }

    /// How many keys to make at once: `wanted`, or fewer if they are long.
    pub fn batch_size(&self, wanted: usize) -> usize {
        let bytes = MOST_BATCH_BYTES.min(wanted as u64 * LONG_KEY_BYTES);
        wanted.min((bytes / self.key_bytes()).max(1) as usize)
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
            Self::Lines(lines) => numbers.map(|n| below(*lines, scramble(n))).collect(),
            Self::File(file) if file.has_integers => {
                numbers.map(|n| integer_key(file, n)).collect()
            }
            Self::Urls(seed) => {
                return with_text(numbers, |n, text| write_url(n, *seed, text), work);
            }
            Self::File(file) => {
                return with_text(numbers, |n, text| write_key(file, n, text), work);
            }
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

/// Maps a random 64-bit number evenly onto `0..end`.
pub fn below(end: u64, random: u64) -> u64 {
    ((u128::from(random) * u128::from(end)) >> 64) as u64
}

fn with_text<T>(
    numbers: impl Iterator<Item = u64>,
    write: impl Fn(u64, &mut Vec<u8>),
    work: impl FnOnce(Keys<'_>) -> T,
) -> T {
    let mut text = Vec::with_capacity(numbers.size_hint().0 * (URL_BYTES as usize + 20));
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

/// If an experiment needs more keys than the file has, it reuses them with a numeric suffix. The
/// suffix starts with a newline, which keeps the result apart from the file's own keys.
fn write_key(file: &KeyFile, number: u64, text: &mut Vec<u8>) {
    text.extend_from_slice(file.key(number % file.count()));
    if number >= file.count() {
        text.push(b'\n');
        write_digits(number / file.count(), text);
    }
}

/// Integers are reused with a random offset, which keeps their pattern. The first offset is 0.
fn integer_key(file: &KeyFile, number: u64) -> u64 {
    let bytes =
        file.key(number % file.count()).try_into().expect("an integer is stored in 8 bytes");
    u64::from_le_bytes(bytes).wrapping_add(scramble(number / file.count()))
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
