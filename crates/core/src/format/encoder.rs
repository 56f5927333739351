//! Writing, with a running checksum.

use core::fmt;

use xxhash_rust::xxh3::Xxh3Default;

use super::PIECE_BYTES;
use super::header::Header;
use crate::spec::Spec;
use crate::{Error, Kind};

type Sink<'a> = &'a mut dyn FnMut(&[u8]) -> Result<(), Error>;

/// Where a filter writes itself.
pub struct Encoder<'a> {
    sink: Sink<'a>,
    checksum: Xxh3Default,
}

impl<'a> Encoder<'a> {
    /// Writes a whole file: what `encode` gives, then the checksum.
    pub(super) fn run(
        encode: impl FnOnce(&mut Self) -> Result<(), Error>,
        sink: Sink<'a>,
    ) -> Result<(), Error> {
        let mut encoder = Self { sink, checksum: Xxh3Default::new() };
        encode(&mut encoder)?;
        (encoder.sink)(&encoder.checksum.digest().to_le_bytes())
    }

    /// Writes `bytes`. Nothing is buffered, so pass kilobytes at a time.
    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        bytes.chunks(PIECE_BYTES).try_for_each(|piece| {
            self.checksum.update(piece);
            (self.sink)(piece)
        })
    }

    /// Writes a little-endian number.
    pub fn word(&mut self, word: u64) -> Result<(), Error> {
        self.write(&word.to_le_bytes())
    }

    /// Writes a header.
    pub fn header(&mut self, kind: Kind, spec: Spec) -> Result<(), Error> {
        self.write(&Header { kind, spec }.to_bytes())
    }
}

impl fmt::Debug for Encoder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Encoder").finish_non_exhaustive()
    }
}
