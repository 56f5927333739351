//! A run's folder. The harness replaces a file in it only if it wrote that file.

use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::{machine, results};

/// The report as a web page.
pub const HTML: &str = "report.html";
/// The report in Markdown.
pub const MARKDOWN: &str = "report.md";
/// The folder of its charts.
pub const CHARTS: &str = "charts";

/// The title of both pages.
pub(crate) const TITLE: &str = "Bloom filters, measured";
/// The text of a comment in every chart.
pub(crate) const SIGNATURE: &str = "<!-- Drawn by bench-harness -->";

/// Enough of a file's start to tell whose it is.
const HEAD_BYTES: u64 = 4096;

/// A folder that this process alone writes to.
#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    _lock: Option<File>,
}

impl Folder {
    /// Makes the folder if need be, and fails now if the run could not write its files there.
    pub fn for_run(path: &Path) -> Result<Self> {
        let name = || path.display().to_string();
        fs::create_dir_all(path).with_context(name)?;
        tempfile::tempfile_in(path).with_context(name)?;
        let folder = Self::open(path)?;
        folder.check_replaceable([results::FILE, machine::FILE, HTML, MARKDOWN])?;
        Ok(folder)
    }

    /// Takes an existing folder.
    pub fn open(path: &Path) -> Result<Self> {
        // Where a folder cannot be locked, as on Windows, the run goes on without a lock.
        let lock = File::open(path).ok();
        if let Some(Err(TryLockError::WouldBlock)) = lock.as_ref().map(File::try_lock) {
            bail!("{}: another run is still writing there", path.display());
        }
        Ok(Self { path: path.into(), _lock: lock })
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Fails if any of these files exists and is not the harness's.
    pub(crate) fn check_replaceable<'a>(
        &self,
        names: impl IntoIterator<Item = &'a str>,
    ) -> Result<()> {
        for path in names.into_iter().map(|name| self.path.join(name)) {
            ensure!(
                path.symlink_metadata().is_err() || is_ours(&path),
                "{} was not written by the harness, and is left as it is; \
                 move it, or use another folder",
                path.display()
            );
        }
        Ok(())
    }

    /// Replaces a file in one step, so that a killed run leaves the old one or the new.
    pub(crate) fn write(&self, name: &str, contents: &[u8]) -> Result<()> {
        let path = self.path.join(name);
        let write = || {
            let parent = path.parent().unwrap_or(&self.path);
            fs::create_dir_all(parent)?;
            let draft = tempfile::Builder::new().make_in(parent, |path| File::create_new(path))?;
            fs::write(draft.path(), contents)?;
            draft.persist(&path).map(drop).map_err(|failure| failure.error)
        };
        write().with_context(|| path.display().to_string())
    }

    /// Removes the pages and charts of an earlier report, which would pass for this run's.
    pub(crate) fn remove_report(&self) -> Result<()> {
        let charts = match fs::read_dir(self.path.join(CHARTS)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            entries => entries
                .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
                .with_context(|| self.path.join(CHARTS).display().to_string())?,
        };
        let charts =
            charts.into_iter().filter(|path| path.extension().is_some_and(|it| it == "svg"));
        let pages = [HTML, MARKDOWN].map(|name| self.path.join(name));
        for path in charts.chain(pages).filter(|path| is_ours(path)) {
            fs::remove_file(&path).with_context(|| path.display().to_string())?;
        }
        Ok(())
    }
}

/// Whether the file starts as the harness's file of that kind does, in this release or an earlier.
fn is_ours(path: &Path) -> bool {
    let mut head = Vec::new();
    if !path.is_file()
        || File::open(path).and_then(|it| it.take(HEAD_BYTES).read_to_end(&mut head)).is_err()
    {
        return false;
    }
    let head = String::from_utf8_lossy(&head);
    match path.file_name().and_then(|name| name.to_str()) {
        Some(results::FILE) => head.starts_with("experiment,subject,keys,capacity,rate,load,"),
        Some(machine::FILE) => head.starts_with("fact,value") && head.contains("\nCompiler,"),
        Some(HTML) => head.contains(&format!("<title>{TITLE}</title>")),
        Some(MARKDOWN) => head.lines().next() == Some(&format!("# {TITLE}")),
        _ => head.contains(SIGNATURE),
    }
}
