//! Undoes compression and UTF-16, which a file's first bytes announce.

mod gzip;
mod zstd;

use std::io::{self, BufReader, Cursor, Read};

use bzip2::bufread::MultiBzDecoder;
use encoding_rs_io::DecodeReaderBytes;
use lzma_rust2::XzReader;

use self::gzip::GzipReader;
use self::zstd::ZstdReader;

pub(crate) type Source = Box<dyn Read + Send>;

const BUFFER_BYTES: usize = 64 << 10;

#[derive(Clone, Copy)]
enum Compression {
    Gzip,
    Zstd,
    Xz,
    Bzip2,
}

/// Stands for any byte in a signature.
const ANY: u8 = b'?';

const COMPRESSIONS: &[(&[u8], Compression)] = &[
    (b"\x1f\x8b\x08", Compression::Gzip),
    (b"\x28\xb5\x2f\xfd", Compression::Zstd),
    // A skippable frame, which pzstd writes first.
    (b"\x50\x2a\x4d\x18", Compression::Zstd),
    (b"\xfd7zXZ\0", Compression::Xz),
    // "BZh" could start a key, so these include the mark of the first block, or of the end.
    (b"BZh?1AY&SY", Compression::Bzip2),
    (b"BZh?\x17\x72\x45\x38\x50\x90", Compression::Bzip2),
];

const UTF16_MARKS: &[(&[u8], ())] = &[(b"\xff\xfe", ()), (b"\xfe\xff", ())];

/// The bytes of `source`, decompressed if they are compressed.
pub(crate) fn decompressed(source: Source) -> io::Result<Source> {
    let (compression, source) = identify(source, COMPRESSIONS)?;
    let Some(compression) = compression else { return Ok(source) };
    let source = BufReader::with_capacity(BUFFER_BYTES, source);
    let (name, decoder): (_, Source) = match compression {
        Compression::Gzip => ("gzip", Box::new(GzipReader::new(source))),
        Compression::Zstd => ("zstd", Box::new(ZstdReader::new(source))),
        Compression::Xz => ("xz", Box::new(XzReader::new(source, true))),
        Compression::Bzip2 => ("bzip2", Box::new(MultiBzDecoder::new(source))),
    };
    Ok(Box::new(Named { name, decoder }))
}

/// The bytes of `source`, as UTF-8 if they start with a UTF-16 byte-order mark.
pub(crate) fn decoded(source: Source) -> io::Result<Source> {
    // The decoder waits for three bytes, which would hold up a first line of two from a slow pipe.
    Ok(match identify(source, UTF16_MARKS)? {
        (Some(()), source) => Box::new(DecodeReaderBytes::new(source)),
        (None, source) => source,
    })
}

/// Finds the signature that `source` starts with, and gives the source back whole. It waits for
/// more bytes only while those that have come could still be the start of a signature.
fn identify<T: Copy>(
    mut source: Source,
    signatures: &[(&[u8], T)],
) -> io::Result<(Option<T>, Source)> {
    let (mut start, mut filled) = (vec![0; BUFFER_BYTES], 0);
    let found = loop {
        let agrees = |signature: &[u8]| {
            signature.iter().zip(&start[..filled]).all(|(&want, &got)| want == got || want == ANY)
        };
        match signatures.iter().find(|(signature, _)| agrees(signature)) {
            None => break None,
            Some(&(signature, found)) if filled >= signature.len() => break Some(found),
            Some(_) => {}
        }
        let count = read_some(&mut source, &mut start[filled..])?;
        if count == 0 {
            // Read again, a terminal would wait for a second Ctrl-D.
            source = Box::new(io::empty());
            break None;
        }
        filled += count;
    };
    start.truncate(filled);
    Ok((found, Box::new(Cursor::new(start).chain(source))))
}

/// One `read`, tried again if a signal interrupts it.
pub(crate) fn read_some(source: &mut Source, buffer: &mut [u8]) -> io::Result<usize> {
    loop {
        match source.read(buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            outcome => return outcome,
        }
    }
}

/// Adds the format's name to a decoder's errors, which are often as bare as "unexpected end".
struct Named {
    name: &'static str,
    decoder: Source,
}

impl Read for Named {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        read_some(&mut self.decoder, buffer).map_err(|error| {
            io::Error::other(format!("cannot unpack its {} data: {error}", self.name))
        })
    }
}
