//! `bloomlab add`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;

use crate::input::{Files, HashOn};
use crate::{file, fill, stop};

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
        let mut input = self.files.read(HashOn::Reader)?;
        let (filter, held, _lock) = stop::before_saving(&self.filter, || {
            let (mut filter, lock) = file::load_to_update(&self.filter)?;
            let before = fill::keys_at_most(&filter);
            let mut held = fill::insert_all(&mut filter, &mut input)?;
            held.at_most = held.at_most.saturating_add(before);
            Ok((filter, held, lock))
        })?;
        let done = format!("added {}{}", input.counted(), input.keyless);
        fill::save_within_capacity(&filter, held, &self.filter, &done)?;
        Ok(ExitCode::SUCCESS)
    }
}
