//! The flags that name a file of keys, which `run` and `recommend` share.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use bloomlab_input::KeyFlags;
use clap::Args;

use super::file::KeyFile;

/// A file of keys, and which part of each record is the key.
#[derive(Args, Clone, Debug)]
pub struct KeyOptions {
    /// Measure on this file's keys, one a record, in place of random integers
    #[arg(long, value_name = "FILE")]
    keys: Option<PathBuf>,
    #[command(flatten)]
    flags: KeyFlags,
}

impl KeyOptions {
    /// The file's keys, shuffled by `seed`. `None` if no file is named.
    pub fn read(&self, seed: u64) -> Result<Option<Arc<KeyFile>>> {
        let Some(path) = &self.keys else {
            ensure!(
                self.flags == KeyFlags::default(),
                "the flags that choose the key need --keys FILE"
            );
            return Ok(None);
        };
        Ok(Some(Arc::new(KeyFile::read(path, self.flags.clone(), seed)?)))
    }
}
