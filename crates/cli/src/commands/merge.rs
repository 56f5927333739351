//! `bloomlab merge`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use bloomlab::AnyFilter;
use clap::Args;

use crate::distinct::Bounds;
use crate::file::{self, Destination};
use crate::output::count;
use crate::{fill, stop};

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
        let path = &self.destination.path;
        let (merged, held, _lock) = stop::before_saving(path, || {
            // Locked before any filter is read, since the destination can be one of them.
            let lock = self.destination.claim()?;
            let (merged, held) = self.merge()?;
            if held.at_most == 0 {
                self.destination.check_for_no_keys()?;
            }
            Ok((merged, held, lock))
        })?;
        let done = format!("merged {}", count(self.filters.len() as u64, "filter"));
        fill::save_within_capacity(&merged, held, path, &done)?;
        Ok(ExitCode::SUCCESS)
    }

    fn merge(&self) -> Result<(AnyFilter, Bounds)> {
        let first = &self.filters[0];
        let mut merged = file::load(first)?;
        let (mut at_most, mut mismatch) = (fill::keys_at_most(&merged), None);
        for path in &self.filters[1..] {
            let part = file::load(path)?;
            ensure!(
                !merged.grows() && !part.grows(),
                "{} and {}: a growing filter cannot be merged",
                first.display(),
                path.display()
            );
            at_most = at_most.saturating_add(fill::keys_at_most(&part));
            // It reads on after a mismatch, so that the error can give the capacity for them all.
            mismatch =
                mismatch.or_else(|| union(&mut merged, &part).err().map(|error| (path, error)));
        }
        if let Some((path, error)) = mismatch {
            bail!(
                "{} and {}: {error}. Filters that will be merged are built with the same \
                 --variant, --rate and --capacity: these need --capacity {at_most}",
                first.display(),
                path.display(),
            );
        }
        Ok((merged, Bounds { at_least: 0, at_most }))
    }
}

fn union(merged: &mut AnyFilter, part: &AnyFilter) -> Result<()> {
    let (ours, theirs) = (merged.kind(), part.kind());
    ensure!(ours == theirs, "the filters differ in variant: {ours} and {theirs}");
    Ok(merged.union(part)?)
}
