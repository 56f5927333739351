//! Reads bytes with flags as they are typed.

use std::io::{self, Cursor, Read};

use bloomlab_input::{Key, KeyFlags, RecordReader, Records};
use clap::Parser;

/// Stands for a record with no key among the keys.
pub const NONE: &str = "(none)";

/// All that a reader gave, with text that is not UTF-8 escaped.
#[derive(Debug, Default, PartialEq)]
pub struct Outcome {
    pub header: Option<String>,
    pub records: Vec<String>,
    pub keys: Vec<String>,
    pub error: Option<String>,
}

#[derive(Parser)]
struct Command {
    #[command(flatten)]
    flags: KeyFlags,
}

pub fn flags(typed: &str) -> Result<KeyFlags, clap::Error> {
    let arguments = ["test"].into_iter().chain(typed.split_whitespace());
    Command::try_parse_from(arguments).map(|command| command.flags)
}

pub fn escaped(bytes: impl AsRef<[u8]>) -> String {
    let bytes = bytes.as_ref();
    match str::from_utf8(bytes) {
        Ok(text) => text.into(),
        Err(_) => bytes.escape_ascii().to_string(),
    }
}

pub fn read_from(typed: &str, source: impl Read + Send + 'static) -> Outcome {
    let mut outcome = Outcome::default();
    let read = || -> anyhow::Result<()> {
        let mut reader = RecordReader::new("list", source, flags(typed)?)?;
        let mut records = Records::default();
        while reader.read(&mut records)? {
            outcome.header = outcome.header.take().or(records.header().map(escaped));
            for record in records.iter() {
                outcome.records.push(escaped(record.text));
                outcome.keys.push(match record.key {
                    Some(Key::Text(text)) => escaped(text),
                    Some(Key::Integer(integer)) => format!("#{integer}"),
                    None => NONE.into(),
                });
            }
        }
        Ok(())
    };
    outcome.error = read().err().map(|error| format!("{error:#}"));
    outcome
}

/// Reads `bytes` at once and in small pieces, as from a slow pipe, and checks that both agree.
#[track_caller]
pub fn read(typed: &str, bytes: impl AsRef<[u8]>) -> Outcome {
    let bytes = bytes.as_ref();
    let outcome = read_from(typed, Cursor::new(bytes.to_vec()));
    let piece = 1 + bytes.len() / 5000;
    let in_pieces = read_from(typed, Pieces { bytes: Cursor::new(bytes.to_vec()), piece });
    assert!(outcome == in_pieces, "{:?} and {:?}", outcome.error, in_pieces.error);
    outcome
}

#[track_caller]
pub fn keys(typed: &str, bytes: impl AsRef<[u8]>) -> Vec<String> {
    let outcome = read(typed, bytes);
    assert_eq!(outcome.error, None);
    outcome.keys
}

/// Checks that reading fails, with an error that holds each of `words`.
#[track_caller]
pub fn refused(typed: &str, bytes: impl AsRef<[u8]>, words: &[&str]) -> Outcome {
    let outcome = read(typed, bytes);
    let error = outcome.error.as_deref().unwrap_or("no error");
    assert!(words.iter().all(|word| error.contains(word)), "{error}");
    outcome
}

struct Pieces {
    bytes: Cursor<Vec<u8>>,
    piece: usize,
}

impl Read for Pieces {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(self.piece);
        self.bytes.read(&mut buffer[..length])
    }
}

pub fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}
