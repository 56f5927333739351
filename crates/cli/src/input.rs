//! The keys of the input files, read on a thread of their own.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::time::Duration;
use std::{fs, mem, thread};

use anyhow::{Context, Result, ensure};
use bloomlab_core::Key;
use bloomlab_input::{Batch, KeyReader, interrupt};
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

/// Batches that the reader may be ahead by.
const QUEUE: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Thread {
    Reader,
    Caller,
}

/// The input files of a command.
#[derive(Args)]
pub struct Files {
    /// Keys, one a line of up to 16 MiB. Empty lines are skipped, and CRLF is read as LF
    /// [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
}

impl Files {
    /// Starts to read. A file that is missing is an error now, before any work is done.
    pub fn read(self) -> Result<Input> {
        self.read_hashing_on(Thread::Reader)
    }

    /// As [`read`](Self::read), for a caller that has time to hash.
    pub fn read_hashing_on(self, hasher: Thread) -> Result<Input> {
        let files = if self.files.is_empty() { vec!["-".into()] } else { self.files };
        let mut bytes = Some(0);
        for path in &files {
            let size = if path.as_os_str() == "-" {
                None
            } else {
                let metadata = fs::metadata(path).with_context(|| path.display().to_string())?;
                ensure!(!metadata.is_dir(), "{}: is a directory", path.display());
                metadata.is_file().then_some(metadata.len())
            };
            bytes = bytes.zip(size).map(|(sum, size)| sum + size);
        }
        let ((send, full), (spent, reuse)) = (mpsc::sync_channel(QUEUE), mpsc::channel());
        thread::spawn(move || {
            if let Err(error) = produce(&files, hasher, &send, &reuse) {
                let _ = send.send(Err(error));
            }
        });
        let style = ProgressStyle::with_template("{spinner} {human_pos} lines, {elapsed}")?;
        let progress = ProgressBar::new_spinner().with_style(style);
        Ok(Input { full, spent, current: Keys::default(), progress, lines: 0, bytes })
    }
}

/// Some lines and their digests.
#[derive(Default)]
pub struct Keys {
    pub lines: Batch,
    pub digests: Vec<u64>,
}

impl Keys {
    fn digest(&mut self) {
        if self.digests.is_empty() {
            self.digests.extend(self.lines.keys().map(Key::digest));
        }
    }
}

fn produce(
    files: &[PathBuf],
    hasher: Thread,
    full: &SyncSender<Result<Keys>>,
    spent: &Receiver<Keys>,
) -> Result<()> {
    for path in files {
        let mut reader = KeyReader::open(path)?;
        loop {
            let mut keys = spent.try_recv().unwrap_or_default();
            if !reader.read(&mut keys.lines)? {
                break;
            }
            keys.digests.clear();
            if hasher == Thread::Reader {
                keys.digest();
            }
            if full.send(Ok(keys)).is_err() {
                return Ok(());
            }
        }
    }
    Ok(())
}

pub struct Input {
    full: Receiver<Result<Keys>>,
    spent: Sender<Keys>,
    current: Keys,
    progress: ProgressBar,
    /// The lines handed out so far.
    pub lines: u64,
    /// The size of all the files, unless one is a pipe.
    pub bytes: Option<u64>,
}

impl Input {
    /// For a command that prints lines: on a terminal, a spinner would be drawn among them.
    pub fn for_printing(mut self) -> Self {
        if io::stdout().is_terminal() {
            self.progress = ProgressBar::hidden();
        }
        self
    }

    /// The keys that have arrived, or `None` at the end or after an interrupt.
    pub fn next(&mut self) -> Result<Option<&Keys>> {
        let mut keys = loop {
            if interrupt::requested() {
                return Ok(None);
            }
            match self.full.recv_timeout(Duration::from_millis(100)) {
                Ok(keys) => break keys?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    self.progress.finish_and_clear();
                    return Ok(None);
                }
            }
        };
        keys.digest();
        self.lines += keys.digests.len() as u64;
        self.progress.set_position(self.lines);
        let _ = self.spent.send(mem::replace(&mut self.current, keys));
        Ok(Some(&self.current))
    }
}

impl Drop for Input {
    fn drop(&mut self) {
        self.progress.finish_and_clear();
    }
}
