//! Reading, with a running checksum, and trusting no size until the data is there.

use core::fmt;

use xxhash_rust::xxh3::Xxh3Default;

use super::PIECE_BYTES;
use super::header::{HEADER_BYTES, Header};
use crate::error::corrupt;
use crate::layout::Layout;
use crate::lines::{LINE_BITS, Line, Lines};
use crate::spec::Spec;
use crate::{Bitmap, Error, Kind};

/// Where a filter reads itself from.
pub struct Decoder<'a> {
    source: Source<'a>,
    checksum: Xxh3Default,
    /// Whether a header has shown that this is a filter.
    recognised: bool,
    /// A header that was read to learn its kind, and has not been taken yet.
    peeked: Option<Header>,
}

enum Source<'a> {
    Bytes(&'a [u8]),
    /// A file knows how many bytes remain; a stream does not.
    #[cfg(feature = "std")]
    Reader(&'a mut dyn std::io::Read, Option<u64>),
}

impl Source<'_> {
    fn remaining(&self) -> Option<u64> {
        match self {
            Self::Bytes(bytes) => Some(bytes.len() as u64),
            #[cfg(feature = "std")]
            Self::Reader(_, remaining) => *remaining,
        }
    }

    /// Fills `buffer` unless the data ends first, and returns how many bytes it got.
    fn fill(&mut self, buffer: &mut [u8]) -> Result<usize, Error> {
        match self {
            Self::Bytes(bytes) => {
                let (head, rest) = bytes.split_at(buffer.len().min(bytes.len()));
                buffer[..head.len()].copy_from_slice(head);
                *bytes = rest;
                Ok(head.len())
            }
            #[cfg(feature = "std")]
            Self::Reader(reader, remaining) => {
                let mut filled = 0;
                while filled < buffer.len() {
                    match reader.read(&mut buffer[filled..]) {
                        Ok(0) => break,
                        Ok(count) => filled += count,
                        Err(error) if error.kind() == std::io::ErrorKind::Interrupted => {}
                        Err(error) => return Err(error.into()),
                    }
                }
                *remaining = remaining.map(|bytes| bytes.saturating_sub(filled as u64));
                Ok(filled)
            }
        }
    }
}

impl<'a> Decoder<'a> {
    pub(super) fn of_bytes(bytes: &'a [u8]) -> Self {
        Self::new(Source::Bytes(bytes))
    }

    #[cfg(feature = "std")]
    pub(super) fn of_reader(reader: &'a mut dyn std::io::Read, length: Option<u64>) -> Self {
        Self::new(Source::Reader(reader, length))
    }

    fn new(source: Source<'a>) -> Self {
        Self { source, checksum: Xxh3Default::new(), recognised: false, peeked: None }
    }

    /// Reads a whole file: what `decode` takes, then the checksum, then nothing more.
    pub(crate) fn run<T>(
        mut self,
        decode: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let filter = decode(&mut self)?;
        let computed = self.checksum.digest();
        if self.word()? != computed {
            return Err(corrupt("the data fails its checksum"));
        }
        match self.source.remaining() {
            Some(stray @ 1..) => Err(corrupt(format_args!("{stray} stray bytes follow it"))),
            _ => Ok(filter),
        }
    }

    /// Fills `buffer`. Nothing is read ahead, so ask for kilobytes at a time.
    pub fn read(&mut self, buffer: &mut [u8]) -> Result<(), Error> {
        for piece in buffer.chunks_mut(PIECE_BYTES) {
            if self.source.fill(piece)? < piece.len() {
                return Err(Error::Truncated);
            }
            self.checksum.update(piece);
        }
        Ok(())
    }

    /// Reads a little-endian number.
    pub fn word(&mut self) -> Result<u64, Error> {
        let mut bytes = [0; size_of::<u64>()];
        self.read(&mut bytes).map(|()| u64::from_le_bytes(bytes))
    }

    /// Reads a header, which has to be that of a filter of the `expected` kind.
    pub fn header(&mut self, expected: Kind) -> Result<Spec, Error> {
        let Header { kind, spec } = self.peek_header()?;
        self.peeked = None;
        if kind != expected {
            return Err(Error::WrongKind { expected, found: kind });
        }
        Ok(spec)
    }

    /// The kind in the header that comes next, which is left for [`header`](Self::header).
    pub fn kind(&mut self) -> Result<Kind, Error> {
        self.peek_header().map(|header| header.kind)
    }

    fn peek_header(&mut self) -> Result<Header, Error> {
        if let Some(header) = self.peeked {
            return Ok(header);
        }
        let mut bytes = [0; HEADER_BYTES];
        let count = self.source.fill(&mut bytes)?;
        if count < HEADER_BYTES && self.recognised {
            return Err(Error::Truncated);
        }
        self.recognised = true;
        self.checksum.update(&bytes);
        Ok(*self.peeked.insert(Header::parse(&bytes[..count])?))
    }

    /// Reads `count` lines. Memory for them is taken only once the data is seen to be there.
    pub fn lines(&mut self, count: u64) -> Result<Lines, Error> {
        match self.source.remaining() {
            Some(bytes) if bytes / size_of::<Line>() as u64 >= count => self.trusted_lines(count),
            #[cfg(feature = "std")]
            None => self.streamed_lines(count),
            _ => Err(Error::Truncated),
        }
    }

    pub(crate) fn bitmap(&mut self, bits: u64) -> Result<Bitmap, Error> {
        let lines = self.lines(bits.div_ceil(LINE_BITS))?;
        check_padding(&lines, bits)?;
        Ok(Bitmap { lines, bits })
    }

    /// Checks that `bytes` are the file of a plain filter of layout `L`, without copying it.
    pub(crate) fn check_in_place<L: Layout>(bytes: &'a [u8]) -> Result<Spec, Error> {
        Self::of_bytes(bytes).run(|decoder| {
            let spec = decoder.header(L::KIND)?;
            spec.geometry.check::<L>().map_err(corrupt)?;
            let body = &bytes[HEADER_BYTES..];
            let lines: &[Line] = usize::try_from(spec.geometry.bits.div_ceil(LINE_BITS))
                .ok()
                .and_then(|count| body.as_chunks().0.get(..count))
                .ok_or(Error::Truncated)?;
            decoder.source = Source::Bytes(&body[size_of_val(lines)..]);
            decoder.checksum.update(lines.as_flattened());
            check_padding(lines, spec.geometry.bits).map(|()| spec)
        })
    }

    fn trusted_lines(&mut self, count: u64) -> Result<Lines, Error> {
        let mut lines = Lines::zeroed(count)?;
        self.read(lines.as_flattened_mut())?;
        Ok(lines)
    }

    /// Believes `count` only once half of it has arrived. That half waits in mapped pieces, each
    /// freed as it is copied, so the resident memory never passes the filter's own.
    #[cfg(feature = "std")]
    fn streamed_lines(&mut self, count: u64) -> Result<Lines, Error> {
        const PIECE: usize = crate::lines::HUGE_PAGE_LINES;
        let mut pieces = alloc::vec::Vec::new();
        for _ in 0..count / 2 / PIECE as u64 {
            pieces.push(self.trusted_lines(PIECE as u64)?);
        }
        let mut lines = Lines::zeroed(count)?;
        let (head, tail) = lines.split_at_mut(pieces.len() * PIECE);
        for (place, piece) in head.chunks_mut(PIECE).zip(pieces) {
            place.copy_from_slice(&piece);
        }
        self.read(tail.as_flattened_mut())?;
        Ok(lines)
    }
}

/// Bits past the end would count towards the fill, and make equal filters differ.
fn check_padding(lines: &[Line], bits: u64) -> Result<(), Error> {
    let tail = &lines.as_flattened()[(bits / 8) as usize..];
    match tail.split_first() {
        Some((shared, rest)) if shared >> (bits % 8) != 0 || rest.iter().any(|&byte| byte != 0) => {
            Err(corrupt("bits are set past the end of the bitmap"))
        }
        _ => Ok(()),
    }
}

impl fmt::Debug for Decoder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decoder").finish_non_exhaustive()
    }
}
