//! `bloomlab remove`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use bloomlab::AnyFilter;
use bloomlab_input::{Record, show};
use clap::Args;

use crate::input::{Batch, Files, HashOn, Input};
use crate::output::{a_filter_of, count, note};
use crate::spool::Spool;
use crate::{file, stop};

/// Remove keys from a quotient or counting filter
#[derive(Args)]
#[command(after_help = "Remove only keys that were added: removing a false positive can lose \
other keys. So if any key tests absent, the list is taken to be the wrong one, and nothing is \
removed. Each line takes one add back, so a key that was added twice is removed twice.

Example:
  bloomlab build logins.txt -o live.bloom --variant quotient --capacity 1M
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
            let (filter, lock) = file::load_to_update(path)?;
            ensure!(
                filter.deletes(),
                "{} is {}, whose keys share their bits, so none can be removed; \
                 build it with --variant quotient or --variant counting",
                path.display(),
                a_filter_of(filter.kind()),
            );
            let (filter, removed) = if self.force {
                remove_those_present(filter, &mut input)?
            } else {
                (remove_all(filter, &mut input, path)?, input.keys)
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

/// Returns the filter, and how many keys were removed.
fn remove_those_present(mut filter: AnyFilter, input: &mut Input) -> Result<(AnyFilter, u64)> {
    let mut removed = 0;
    while let Some(batch) = input.next()? {
        removed += filter.remove_many(&batch.digests)? as u64;
    }
    Ok((filter, removed))
}

/// Fails at the first key that tests absent when its turn comes. `filter` was loaded from `path`.
fn remove_all(mut filter: AnyFilter, input: &mut Input, path: &Path) -> Result<AnyFilter> {
    let names = input.names.clone();
    // The filter's folder is known to take new files.
    let mut removed = Spool::new_in(path.canonicalize()?.parent().unwrap_or(path))?;
    while let Some(batch) = input.next()? {
        if filter.remove_many(&batch.digests)? < batch.digests.len() {
            drop(filter);
            let record = first_absent(path, removed, batch)?;
            bail!(
                "{}: nothing was removed, as the key on line {} of {} is not in it, or was listed \
                 more often than it was added: {}. Removing keys that were never added can lose \
                 others; give --force to go ahead",
                path.display(),
                record.line,
                names[batch.records.file()],
                show::quoted(record.text),
            );
        }
        removed.push(&batch.digests)?;
    }
    Ok(filter)
}

/// Removing a batch is several times as fast as single calls, but does not tell which key was
/// absent. So this starts again from the file, and goes through the batch that failed key by key.
fn first_absent<'a>(path: &Path, removed_before: Spool, batch: &'a Batch) -> Result<Record<'a>> {
    let mut filter = file::load(path)?;
    for digests in removed_before.replay()? {
        filter.remove_many(&digests?)?;
    }
    let is_absent =
        |record: &Record<'_>| record.key.is_some_and(|key| matches!(filter.remove(key), Ok(false)));
    batch
        .records
        .iter()
        .find(is_absent)
        .with_context(|| format!("{} changed meanwhile", path.display()))
}
