//! Finds the key in each line of a batch, for every format whose records are single lines.

use anyhow::{Context, Result};
use rayon::prelude::*;

use crate::flags::KeyFlags;
use crate::json::Member;
use crate::key;
use crate::records::{Entry, Records};

/// The lines of JSON that one thread parses at a time: enough to be worth handing over.
const JSON_LINES_PER_TASK: usize = 128;

/// The part of a line that is its key.
enum Part<'a> {
    Whole,
    Field { index: usize, delimiter: Option<u8> },
    Member(Member<'a>),
}

impl<'a> Part<'a> {
    fn new(flags: &'a KeyFlags) -> Self {
        match (flags.field, &flags.json) {
            (Some(number), _) => {
                Self::Field { index: number.get() - 1, delimiter: flags.delimiter }
            }
            (None, Some(path)) => Self::Member(Member::new(path)),
            (None, None) => Self::Whole,
        }
    }

    /// Empty if `line` has no such part.
    fn of<'l>(&'l mut self, line: &'l [u8]) -> Result<&'l [u8]> {
        match self {
            Self::Whole => Ok(line),
            Self::Field { index, delimiter } => Ok(field(line, *index, *delimiter)),
            Self::Member(member) => member.of(line),
        }
    }
}

fn field(line: &[u8], index: usize, delimiter: Option<u8>) -> &[u8] {
    let field = match delimiter {
        Some(delimiter) => line.split(|&byte| byte == delimiter).nth(index),
        None => {
            let fields = line.split(|byte| matches!(byte, b' ' | b'\t'));
            fields.filter(|field| !field.is_empty()).nth(index)
        }
    };
    field.unwrap_or_default()
}

/// The keys of some lines in a row, up to the first line that is broken.
#[derive(Default)]
struct Keys {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

/// Gives each of `records` the key that `flags` choose. After an error, only the records before
/// the broken one are left.
pub(crate) fn choose_keys(records: &mut Records, flags: &KeyFlags) -> Result<()> {
    let find_keys = |entries: &[Entry]| {
        let (mut part, mut keys) = (Part::new(flags), Keys::default());
        let outcome = entries.iter().try_for_each(|entry| {
            let text = part.of(&records.text[entry.text()]);
            key::store(
                text.with_context(|| format!("line {}", entry.line))?,
                flags,
                &mut keys.bytes,
            );
            keys.ends.push(keys.bytes.len());
            anyhow::Ok(())
        });
        (keys, outcome)
    };
    // Parsing JSON takes longer than all else together, so it goes on every core.
    let runs = match flags.json {
        Some(_) => records.entries.par_chunks(JSON_LINES_PER_TASK).map(find_keys).collect(),
        None => vec![find_keys(&records.entries)],
    };

    let mut done = 0;
    let outcome = runs.into_iter().try_for_each(|(keys, outcome)| {
        let (offset, mut start) = (records.keys.len(), 0);
        records.keys.extend_from_slice(&keys.bytes);
        for end in keys.ends {
            records.entries[done].set_key(offset + start..offset + end);
            (done, start) = (done + 1, end);
        }
        outcome
    });
    records.entries.truncate(done);
    outcome
}
