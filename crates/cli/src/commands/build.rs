//! `bloomlab build`.

use std::io::{Read, Seek, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};
use bloomlab_input::parse;
use bytemuck::{cast_slice, cast_slice_mut};
use clap::Args;

use super::{Held, insert_all, save_within_capacity};
use crate::distinct::Distinct;
use crate::file::Destination;
use crate::filter::{AnyFilter, Variant};
use crate::input::{Files, Thread};
use crate::output::count;

/// Digests read back from the spool at once: enough for all cores to share.
const SPOOL_BATCH: u64 = 1 << 18;

/// Build a filter from lists of keys
#[derive(Args)]
#[command(after_help = "Examples:
  bloomlab build blocklist.txt -o blocklist.bloom
  curl -s $URL | bloomlab build -o hashes.bloom --rate 1e-9
  bloomlab build monday.txt -o week.bloom --capacity 50M")]
pub struct Build {
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    destination: Destination,
    /// The kind of filter
    #[arg(long, value_enum, default_value_t = Variant::Blocked, value_name = "V")]
    variant: Variant,
    /// The false-positive rate: 0.01, 1e-2 or 1%
    #[arg(long, value_parser = parse::rate, default_value = "1e-6", value_name = "P")]
    rate: f64,
    /// The distinct keys to make room for: 1000000, 1e6 or 1M. Give it if the filter will be added
    /// to or merged [default: just those of the input]
    #[arg(long, value_parser = parse::count, value_name = "N")]
    capacity: Option<u64>,
}

impl Build {
    pub fn run(self) -> Result<ExitCode> {
        // Refused before the input is read, but locked only for the save.
        self.destination.claim()?;
        let new = |capacity| AnyFilter::new(self.variant, capacity, self.rate);
        let hasher = if self.capacity.is_some() { Thread::Reader } else { Thread::Caller };
        let (mut input, mut distinct) = (self.files.read_hashing_on(hasher)?, Distinct::default());
        let filter = match self.capacity {
            Some(capacity) => {
                let mut filter = new(capacity)?;
                insert_all(&mut filter, &mut input, &mut distinct)?;
                filter
            }
            None => {
                // A rate that no filter has is refused before the input is read, too.
                new(1)?;
                let spooling = || format!("temporary file in {}", std::env::temp_dir().display());
                let mut spool = tempfile::tempfile().with_context(spooling)?;
                while let Some(keys) = input.next()? {
                    distinct.add(&keys.digests);
                    spool.write_all(cast_slice(&keys.digests)).with_context(spooling)?;
                }
                let mut filter = new(distinct.at_most())?;
                spool.rewind().with_context(spooling)?;
                let mut digests = Vec::new();
                for done in (0..input.lines).step_by(SPOOL_BATCH as usize) {
                    digests.resize(SPOOL_BATCH.min(input.lines - done) as usize, 0u64);
                    spool.read_exact(cast_slice_mut(&mut digests)).with_context(spooling)?;
                    filter.insert(&digests)?;
                }
                filter
            }
        };
        let _lock = self.destination.claim()?;
        let held = Held { at_least: distinct.at_least(), at_most: distinct.at_most() };
        let done = format!("read {}", count(input.lines, "line"));
        save_within_capacity(&filter, held, &self.destination.path, &done)?;
        Ok(ExitCode::SUCCESS)
    }
}
