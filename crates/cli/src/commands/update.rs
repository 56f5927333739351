//! `bloomlab add`, `remove` and `merge`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use bloomlab_input::show;
use clap::Args;

use super::{Held, insert_all, save_within_capacity, with_margin};
use crate::distinct::Distinct;
use crate::file::{self, Destination};
use crate::filter::AnyFilter;
use crate::input::Files;
use crate::output::{count, note};

/// Add keys to a filter
#[derive(Args)]
#[command(after_help = "The filter has to have room: build it with --capacity.

Example:
  bloomlab add week.bloom tuesday.txt")]
pub struct Add {
    /// The filter's file
    filter: PathBuf,
    #[command(flatten)]
    files: Files,
}

impl Add {
    pub fn run(self) -> Result<ExitCode> {
        let (mut input, mut distinct) = (self.files.read()?, Distinct::default());
        let (mut filter, _lock) = load_locked(&self.filter)?;
        let before = with_margin(filter.health().estimated_len);
        insert_all(&mut filter, &mut input, &mut distinct)?;
        let held = Held {
            at_least: distinct.at_least(),
            at_most: before.saturating_add(distinct.at_most()),
        };
        let done = format!("added {}", count(input.lines, "line"));
        save_within_capacity(&filter, held, &self.filter, &done)?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Remove keys from a counting filter
#[derive(Args)]
#[command(after_help = "Remove only keys that were added: removing a false positive can lose \
other keys. Each line takes one add back, so a key that was added twice is removed twice.

Example:
  bloomlab build sessions.txt -o live.bloom --variant counting --capacity 1M
  bloomlab remove live.bloom expired.txt")]
pub struct Remove {
    /// The filter's file
    filter: PathBuf,
    #[command(flatten)]
    files: Files,
}

impl Remove {
    pub fn run(self) -> Result<ExitCode> {
        let mut input = self.files.read()?;
        let (mut filter, _lock) = load_locked(&self.filter)?;
        let AnyFilter::Counting(counting) = &mut filter else {
            bail!(
                "{} is a {} filter, whose keys share their bits, so none can be removed; \
                 build it with --variant counting",
                self.filter.display(),
                filter.kind(),
            );
        };
        let mut removed = 0;
        while let Some(keys) = input.next()? {
            removed += counting.remove_many(&keys.digests) as u64;
        }
        filter.save(&self.filter)?;
        let absent = show::exact(input.lines - removed);
        note(format_args!("removed {}; {absent} not in the filter", count(removed, "line")));
        Ok(ExitCode::SUCCESS)
    }
}

/// Merge filters into one that holds all their keys
#[derive(Args)]
#[command(after_help = "Build the parts with the same --variant and --rate, and each with the \
--capacity of the whole.

Example:
  bloomlab build east.txt -o east.bloom --capacity 10M
  bloomlab build west.txt -o west.bloom --capacity 10M
  bloomlab merge east.bloom west.bloom -o all.bloom")]
pub struct Merge {
    /// The filters to merge
    #[arg(required = true, value_name = "FILTER")]
    filters: Vec<PathBuf>,
    #[command(flatten)]
    destination: Destination,
}

impl Merge {
    pub fn run(self) -> Result<ExitCode> {
        // Before any is read, since the destination can be one of them.
        let _lock = self.destination.claim()?;
        let first = &self.filters[0];
        let mut merged = AnyFilter::load(first)?;
        let (mut at_most, mut mismatch) = (with_margin(merged.health().estimated_len), None);
        for path in &self.filters[1..] {
            let part = AnyFilter::load(path)?;
            ensure!(
                !merged.grows() && !part.grows(),
                "{} and {}: a growing filter cannot be merged",
                first.display(),
                path.display()
            );
            at_most = at_most.saturating_add(with_margin(part.health().estimated_len));
            // Reading on after a mismatch gives the capacity that all of them need.
            mismatch = mismatch.or_else(|| merged.union(&part).err().map(|error| (path, error)));
        }
        if let Some((path, error)) = mismatch {
            bail!(
                "{} and {}: {error}. Filters that will be merged are built with the same \
                 --variant, --rate and --capacity: these need --capacity {at_most}",
                first.display(),
                path.display(),
            );
        }
        let done = format!("merged {}", count(self.filters.len() as u64, "filter"));
        save_within_capacity(
            &merged,
            Held { at_least: 0, at_most },
            &self.destination.path,
            &done,
        )?;
        Ok(ExitCode::SUCCESS)
    }
}

fn load_locked(path: &Path) -> Result<(AnyFilter, File)> {
    fs::metadata(path).with_context(|| path.display().to_string())?;
    let lock = file::lock_filter(path)?;
    Ok((AnyFilter::load(path)?, lock))
}
