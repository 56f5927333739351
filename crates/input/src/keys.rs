//! Reading keys, one a line.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

/// The longest key. A longer line is refused, so that a file with no newlines cannot fill memory.
pub const MAX_LINE_BYTES: usize = 16 << 20;

/// Small enough that a batch is still in the second-level cache when its keys are hashed.
const READ_BYTES: usize = 256 << 10;

type Source = Box<dyn Read + Send>;

/// Streams the keys of a file.
///
/// Gzip and a UTF-8 or UTF-16 byte-order mark are undone, a line ends at LF or CRLF or with the
/// file, and empty lines are skipped. Otherwise a key is its exact bytes.
pub struct KeyReader {
    name: String,
    source: Source,
    /// The start of a line whose end has not arrived.
    partial: Vec<u8>,
    lines_read: u64,
    ended: bool,
}

/// Some keys in a row. Reading into the same batch again reuses its memory.
#[derive(Debug, Default)]
pub struct Batch {
    text: Vec<u8>,
    keys: Vec<Range<usize>>,
}

impl Batch {
    /// The keys, in order.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.keys.iter().map(|key| &self.text[key.clone()])
    }

    /// The bytes of text from the start of the batch to the end of its last key.
    pub fn bytes(&self) -> usize {
        self.keys.last().map_or(0, |key| key.end)
    }
}

impl KeyReader {
    /// Opens the file at `path`, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Self::new("standard input", io::stdin());
        }
        let name = path.display().to_string();
        let file = File::open(path).with_context(|| name.clone())?;
        Self::new(&name, file)
    }

    /// Reads from `source`, which errors call `name`.
    pub fn new(name: &str, source: impl Read + Send + 'static) -> Result<Self> {
        let source = decoded(Box::new(source)).with_context(|| name.to_owned())?;
        Ok(Self { name: name.into(), source, partial: Vec::new(), lines_read: 0, ended: false })
    }

    /// Replaces `batch` with the keys that have arrived, waiting only if there are none.
    /// Returns false at the end of the file.
    pub fn read(&mut self, batch: &mut Batch) -> Result<bool> {
        batch.keys.clear();
        while batch.keys.is_empty() && !self.ended {
            self.read_lines(batch).with_context(|| self.name.clone())?;
        }
        Ok(!batch.keys.is_empty())
    }

    fn read_lines(&mut self, Batch { text, keys }: &mut Batch) -> Result<()> {
        let mut filled = self.partial.len();
        text.resize(text.len().max(filled), 0);
        text[..filled].copy_from_slice(&self.partial);
        let whole_lines = loop {
            text.resize(text.len().max(filled + READ_BYTES), 0);
            let arrived = filled;
            filled += match self.source.read(&mut text[arrived..arrived + READ_BYTES]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                count => count?,
            };
            if filled == arrived {
                self.ended = true;
                let returns = memchr::memchr_iter(b'\r', &text[..filled]).count();
                ensure!(
                    self.lines_read > 0 || returns < 2,
                    "its lines end with CR, not LF or CRLF"
                );
                text[filled] = b'\n';
                filled += 1;
            }
            if let Some(last) = memchr::memrchr(b'\n', &text[arrived..filled]) {
                break arrived + last + 1;
            }
            // The last byte may yet turn out to be half of a CRLF.
            check_length(filled - 1, self.lines_read + 1)?;
        };
        self.partial.clear();
        self.partial.extend_from_slice(&text[whole_lines..filled]);

        let mut start = 0;
        for newline in memchr::memchr_iter(b'\n', &text[..whole_lines]) {
            let end = newline - usize::from(newline > start && text[newline - 1] == b'\r');
            // Files joined with `cat` keep their marks.
            if text[start..end].starts_with("\u{feff}".as_bytes()) {
                start += 3;
            }
            self.lines_read += 1;
            check_length(end - start, self.lines_read)?;
            if end > start {
                keys.push(start..end);
            }
            start = newline + 1;
        }
        Ok(())
    }
}

#[inline]
fn check_length(bytes: usize, line: u64) -> Result<()> {
    ensure!(bytes <= MAX_LINE_BYTES, "line {line} is longer than the limit of 16 MiB");
    Ok(())
}

/// Each decoder is put in only if the first bytes call for it. Left to sniff, they wait for more
/// bytes than a short first line from a slow pipe has.
fn decoded(source: Source) -> io::Result<Source> {
    let mut source = BufReader::new(source);
    if source.fill_buf()?.starts_with(&[0x1f, 0x8b]) {
        source = BufReader::new(Box::new(MultiGzDecoder::new(source)));
    }
    if let Some(what) = not_lines(source.fill_buf()?) {
        return Err(io::Error::other(format!("it is {what}, not a plain list of keys")));
    }
    Ok(match source.fill_buf()?.first() {
        Some(0xef | 0xfe | 0xff) => Box::new(
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source),
        ),
        _ => Box::new(source),
    })
}

/// What a file that starts so is, if reading it as lines would give keys of nonsense.
fn not_lines(start: &[u8]) -> Option<&'static str> {
    Some(match start {
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => "compressed with xz",
        [0x28, 0xb5, 0x2f, 0xfd, ..] => "compressed with zstd",
        [b'B', b'Z', b'h', _, rest @ ..] if rest.starts_with(b"1AY&SY") => "compressed with bzip2",
        [b'P', b'K', 3, 4, ..] => "a zip archive",
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => "UTF-32",
        _ if start.get(257..262) == Some(b"ustar") && start.contains(&0) => "a tar archive",
        _ if start.starts_with(b"BLOOMLAB\x01\0") => "a filter",
        _ => return None,
    })
}

impl fmt::Debug for KeyReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KeyReader").field("name", &self.name).finish_non_exhaustive()
    }
}
