//! Digests kept in a temporary file, since a pipe cannot be read twice.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result};
use bytemuck::{cast_slice, cast_slice_mut};

/// Digests read back at once: enough for all cores to share.
const BATCH: u64 = 1 << 18;

pub struct Spool {
    file: File,
    /// What errors call it.
    name: String,
    len: u64,
}

impl Spool {
    /// The file has no name in `folder`, and disappears however the process ends.
    pub fn new_in(folder: &Path) -> Result<Self> {
        let name = format!("temporary file in {}", folder.display());
        let file = tempfile::tempfile_in(folder).with_context(|| name.clone())?;
        Ok(Self { file, name, len: 0 })
    }

    pub fn push(&mut self, digests: &[u64]) -> Result<()> {
        self.len += digests.len() as u64;
        self.file.write_all(cast_slice(digests)).with_context(|| self.name.clone())
    }

    /// The digests again, in order and in batches.
    pub fn replay(mut self) -> Result<impl Iterator<Item = Result<Vec<u64>>>> {
        self.file.rewind().with_context(|| self.name.clone())?;
        Ok((0..self.len).step_by(BATCH as usize).map(move |done| {
            let mut digests = vec![0; BATCH.min(self.len - done) as usize];
            self.file
                .read_exact(cast_slice_mut(&mut digests))
                .with_context(|| self.name.clone())?;
            Ok(digests)
        }))
    }
}
