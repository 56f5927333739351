//! Splits a stream into lines, and refuses one that is not text.

use std::ops::Range;

use anyhow::{Error, Result, anyhow, ensure};
use memchr::{memchr, memrchr};

use crate::newlines;
use crate::unpack::{self, Source};

/// The longest line or record. A longer one is refused, so that a file with no newlines cannot fill
/// memory.
pub const MAX_LINE_BYTES: usize = 16 << 20;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Room beyond the limit for a byte-order mark and CRs, while a line's end has not yet arrived.
const FRAMING_BYTES: usize = 16;

/// One line, in the buffer that it was read into.
pub(crate) struct Line<'a> {
    /// From 1.
    pub number: u64,
    buffer: &'a [u8],
    /// Where its text is: without a byte-order mark, and without its ending.
    pub text: Range<usize>,
    /// Where its LF is.
    newline: usize,
    /// False if the text is known to hold no CR, which saves a search.
    may_hold_cr: bool,
}

impl<'a> Line<'a> {
    pub(crate) fn text(&self) -> &'a [u8] {
        &self.buffer[self.text.clone()]
    }

    /// The CRs and the LF that end it.
    pub(crate) fn ending(&self) -> &'a [u8] {
        &self.buffer[self.text.end..=self.newline]
    }

    /// Whether there is a CR inside the text. With `--binary` a CR is a byte like any other.
    #[inline]
    pub(crate) fn holds_cr(&self) -> bool {
        self.may_hold_cr && self.text().contains(&b'\r')
    }

    /// Fails if this is really several lines that end in CR alone.
    #[inline]
    pub(crate) fn refuse_cr(&self) -> Result<()> {
        if self.holds_cr() { Err(cr_error(self.number)) } else { Ok(()) }
    }
}

pub(crate) struct LineReader {
    source: Source,
    /// Whether a line is its exact bytes, as with `--binary`.
    binary: bool,
    read_bytes: usize,
    /// The start of a line whose end has not arrived.
    partial: Vec<u8>,
    /// Where the lines in the buffer end.
    newlines: Vec<usize>,
    lines_read: u64,
    /// The bytes of the lines that the last `read` found.
    pub last_bytes: usize,
    pub ended: bool,
}

impl LineReader {
    /// It asks `source` for `read_bytes` at a time.
    pub(crate) fn new(source: Source, binary: bool, read_bytes: usize) -> Result<Self> {
        let source = unpack::decompressed(source)?;
        let source = if binary { source } else { unpack::decoded(source)? };
        Ok(Self {
            source,
            binary,
            read_bytes,
            partial: Vec::new(),
            newlines: Vec::new(),
            lines_read: 0,
            last_bytes: 0,
            ended: false,
        })
    }

    /// Reads into `buffer` until at least one line is whole, and calls `each` on the whole lines.
    /// Every line before a bad one is passed to `each` first, however the bytes arrive.
    #[inline]
    pub(crate) fn read(
        &mut self,
        buffer: &mut Vec<u8>,
        each: impl FnMut(Line<'_>) -> Result<()>,
    ) -> Result<()> {
        let (filled, met_nul) = self.fill(buffer)?;
        let whole_lines = memrchr(b'\n', &buffer[..filled]).map_or(0, |last| last + 1);
        self.last_bytes = whole_lines;
        self.partial.clear();
        self.partial.extend_from_slice(&buffer[whole_lines..filled]);
        self.split(&buffer[..whole_lines], each)?;
        ensure!(
            !met_nul,
            "line {} has a NUL byte, so this is not a list of keys. It may be UTF-16 without a \
             byte-order mark, an archive, a database or a filter: convert or unpack it. If the keys \
             are meant to be exact bytes, give --binary",
            self.lines_read + 1
        );
        Ok(())
    }

    /// Reads up to a newline or a NUL. Returns the bytes before any NUL, and whether there was one.
    fn fill(&mut self, buffer: &mut Vec<u8>) -> Result<(usize, bool)> {
        let mut filled = self.partial.len();
        buffer.resize(buffer.len().max(filled), 0);
        buffer[..filled].copy_from_slice(&self.partial);
        loop {
            buffer.resize(buffer.len().max(filled + self.read_bytes), 0);
            let room = &mut buffer[filled..filled + self.read_bytes];
            let count = unpack::read_some(&mut self.source, room)?;
            if count == 0 {
                self.ended = true;
                room[0] = b'\n';
                return Ok((filled + usize::from(filled > 0), false));
            }
            let arrived = &room[..count];
            if !self.binary
                && let Some(nul) = memchr(0, arrived)
            {
                return Ok((filled + nul, true));
            }
            filled += count;
            if memrchr(b'\n', arrived).is_some() {
                return Ok((filled, false));
            }
            if filled > MAX_LINE_BYTES + FRAMING_BYTES {
                return Err(self.length_error(&buffer[..filled], self.lines_read + 1));
            }
        }
    }

    #[inline]
    fn split(&mut self, buffer: &[u8], mut each: impl FnMut(Line<'_>) -> Result<()>) -> Result<()> {
        let is_text = !self.binary;
        let any_cr = is_text && memchr(b'\r', buffer).is_some();
        let may_hold_cr = any_cr && has_cr_inside_a_line(buffer);
        let (mut start, mut number) = (0, self.lines_read);
        newlines::find(buffer, &mut self.newlines);
        for &newline in &self.newlines {
            let mut text = start..newline;
            // Python's csv module on Windows ends lines with CR CR LF.
            while any_cr && buffer[text.clone()].ends_with(b"\r") {
                text.end -= 1;
            }
            // On any line, since files joined with `cat` keep their marks.
            if buffer[text.clone()].starts_with(BYTE_ORDER_MARK) && is_text {
                text.start += BYTE_ORDER_MARK.len();
            }
            number += 1;
            if text.len() > MAX_LINE_BYTES {
                return Err(self.length_error(&buffer[text], number));
            }
            each(Line { number, buffer, text, newline, may_hold_cr })?;
            start = newline + 1;
        }
        self.lines_read = number;
        Ok(())
    }

    #[cold]
    fn length_error(&self, text: &[u8], number: u64) -> Error {
        if !self.binary && has_cr_inside_a_line(text) {
            return cr_error(number);
        }
        anyhow!("line {number} is longer than the limit of 16 MiB")
    }
}

/// It has no early exit, so that the compiler can vectorize it.
fn has_cr_inside_a_line(text: &[u8]) -> bool {
    let pairs = text.iter().zip(text.get(1..).unwrap_or_default());
    pairs.fold(false, |found, (&byte, &next)| {
        found | ((byte == b'\r') & (next != b'\n') & (next != b'\r'))
    })
}

#[cold]
pub(crate) fn cr_error(number: u64) -> Error {
    anyhow!(
        "line {number} has a CR inside it, so its lines seem to end with CR alone, not LF or CRLF. \
         Convert them with tr '\\r' '\\n', or give --binary if a CR is part of a key"
    )
}
