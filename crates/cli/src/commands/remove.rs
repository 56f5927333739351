//! `bloomlab remove`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use bloomlab::AnyFilter;
use bloomlab_input::show;
use clap::Args;

use crate::input::{Batch, Files, HashOn, Input};
use crate::output::{count, note};
use crate::{file, stop};

/// Remove keys from a counting filter
#[derive(Args)]
#[command(after_help = "Remove only keys that were added: removing a false positive can lose \
other keys. So if any key tests absent, the list is taken to be the wrong one, and nothing is \
removed. Each line takes one add back, so a key that was added twice is removed twice.

Example:
  bloomlab build logins.txt -o live.bloom --variant counting --capacity 1M
  bloomlab remove live.bloom expired.txt")]
pub struct Remove {
    /// The filter's file
    filter: PathBuf,
    /// Go ahead even if some keys test absent
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    files: Files,
}

impl Remove {
    pub fn run(self) -> Result<ExitCode> {
        let (path, mut input) = (&self.filter, self.files.read(HashOn::Reader)?);
        let (filter, removed, _lock) = stop::before_saving(path, || {
            let (mut filter, lock) = file::load_to_update(path)?;
            ensure!(
                filter.deletes(),
                "{} is a {} filter, whose keys share their bits, so none can be removed; \
                 build it with --variant counting",
                path.display(),
                filter.kind(),
            );
            let removed = if self.force {
                remove_those_present(&mut filter, &mut input)?
            } else {
                remove_all(&mut filter, &mut input, path)?
            };
            Ok((filter, removed, lock))
        })?;
        filter.save(path)?;
        note(format_args!(
            "removed {}; {} not in the filter{}",
            count(removed, input.noun),
            show::exact(input.keys - removed),
            input.keyless
        ));
        Ok(ExitCode::SUCCESS)
    }
}

fn remove_those_present(filter: &mut AnyFilter, input: &mut Input) -> Result<u64> {
    let mut removed = 0;
    while let Some(batch) = input.next()? {
        removed += filter.remove_many(&batch.digests)? as u64;
    }
    Ok(removed)
}

/// Fails at the first key that tests absent when its turn comes.
fn remove_all(filter: &mut AnyFilter, input: &mut Input, path: &Path) -> Result<u64> {
    let names = input.names.clone();
    while let Some(Batch { records, digests }) = input.next()? {
        let with_keys = records.iter().filter(|record| record.key.is_some());
        for (record, &digest) in with_keys.zip(digests) {
            if !filter.remove(digest)? {
                bail!(
                    "{}: nothing was removed, as the key on line {} of {} is not in it, or was \
                     listed more often than it was added: {}. Removing keys that were never added \
                     can lose others; give --force to go ahead",
                    path.display(),
                    record.line,
                    names[records.file()],
                    show::quoted(record.text),
                );
            }
        }
    }
    Ok(input.keys)
}
