//! Digests kept in a temporary file, since a pipe cannot be read twice.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result};
use bytemuck::{cast_slice, cast_slice_mut};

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

    /// Passes all the digests to `each`, in order, `batch_len` at a time.
    pub fn replay(
        mut self,
        batch_len: usize,
        mut each: impl FnMut(&[u64]) -> Result<()>,
    ) -> Result<()> {
        self.file.rewind().with_context(|| self.name.clone())?;
        let mut digests = Vec::new();
        for done in (0..self.len).step_by(batch_len) {
            digests.resize((self.len - done).min(batch_len as u64) as usize, 0);
            self.file
                .read_exact(cast_slice_mut(&mut digests))
                .with_context(|| self.name.clone())?;
            each(&digests)?;
        }
        Ok(())
    }
}
