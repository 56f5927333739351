//! `bloomlab build`.

use std::process::ExitCode;

use anyhow::{Result, ensure};
use bloomlab::AnyFilter;
use bloomlab_input::parse;
use clap::Args;

use crate::distinct::{Bounds, Distinct};
use crate::file::Destination;
use crate::input::{Files, HashOn, Input};
use crate::spool::Spool;
use crate::variant::{Size, Variant};
use crate::{fill, stop};

const DEFAULT_RATE: f64 = 1e-6;

/// Build a filter from lists of keys
#[derive(Args)]
#[command(after_help = "Examples:
  bloomlab build blocklist.txt -o blocklist.bloom
  curl -s $URL | bloomlab build -o hashes.bloom --field 1 --delimiter : --rate 1e-9
  bloomlab build monday.txt -o week.bloom --capacity 50M
  bloomlab build words.txt -o words.bloom --memory 1MiB")]
pub struct Build {
    #[command(flatten)]
    destination: Destination,
    /// The kind of filter
    #[arg(long, value_enum, default_value_t = Variant::Blocked, value_name = "V")]
    variant: Variant,
    /// The false-positive rate: 0.01, 1e-2 or 1% [default: 1e-6]
    #[arg(long, value_parser = parse::rate, value_name = "P")]
    rate: Option<f64>,
    /// The distinct keys to make room for: 1000000, 1e6 or 1M. Give it if the filter will be added
    /// to or merged [default: just those of the input]
    #[arg(long, value_parser = parse::count, value_name = "N")]
    capacity: Option<u64>,
    /// The filter's size: 4096, 500MB or 1.5GiB. It gets the lowest rate that fits, or with --rate
    /// the largest capacity
    #[arg(long, value_parser = parse::bytes, value_name = "SIZE")]
    memory: Option<u64>,
    #[command(flatten)]
    files: Files,
}

impl Build {
    pub fn run(self) -> Result<ExitCode> {
        let rate = self.rate.or(self.memory.is_none().then_some(DEFAULT_RATE));
        let size = Size { capacity: self.capacity, rate, memory: self.memory };
        ensure!(size.given() < 3, "give at most two of --capacity, --rate and --memory");
        let is_sized = size.given() == 2;
        // Checked before the input is read, but locked only for the save.
        self.destination.check()?;
        let mut input = self.files.read(if is_sized { HashOn::Reader } else { HashOn::Caller })?;

        let (filter, held, _lock) = stop::before_saving(&self.destination.path, || {
            let (filter, held) = if is_sized {
                let mut filter = self.variant.builder(size).build()?;
                let held = fill::insert_all(&mut filter, &mut input)?;
                (filter, held)
            } else {
                build_to_fit(self.variant, size, &mut input)?
            };
            let lock = self.destination.claim()?;
            if input.keys == 0 {
                self.destination.check_for_no_keys()?;
            }
            Ok((filter, held, lock))
        })?;
        let done = format!("read {}{}", input.counted(), input.keyless);
        fill::save_within_capacity(&filter, held, &self.destination.path, &done)?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Builds a filter whose capacity is the distinct keys of `input`. While they are counted, their
/// digests wait in a temporary file.
fn build_to_fit(variant: Variant, size: Size, input: &mut Input) -> Result<(AnyFilter, Bounds)> {
    // A rate or a memory that suits no filter is refused before the input is read.
    variant.builder(Size { capacity: Some(1), ..size }).plan()?;

    let (mut spool, mut distinct) = (Spool::new_in(&std::env::temp_dir())?, Distinct::default());
    while let Some(batch) = input.next()? {
        distinct.add(&batch.digests);
        spool.push(&batch.digests)?;
    }

    let held = distinct.bounds();
    let mut filter = variant.builder(Size { capacity: Some(held.at_most), ..size }).build()?;
    // The input is read by now, so every core is free to insert.
    for digests in spool.replay()? {
        filter.par_insert_many(&digests?)?;
    }
    Ok((filter, held))
}
