//! The records of the input files, read on a thread of their own.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::time::Duration;
use std::{fmt, fs, mem, thread};

use anyhow::{Context, Result, ensure};
use bloomlab::Key;
use bloomlab_input::{KeyFlags, RecordReader, Records, input_name, is_standard_input, show};
use clap::Args;
use same_file::Handle;

use crate::output::{PROGRESS, count};

/// How many batches the reading thread may be ahead by.
const QUEUE: usize = 4;

/// Which thread hashes the keys. It should be the one that has less else to do.
#[derive(Clone, Copy, PartialEq)]
pub enum HashOn {
    Reader,
    Caller,
}

/// The input files of a command, and where their keys are.
#[derive(Args)]
pub struct Files {
    /// Records, one a line of up to 16 MiB. Empty lines are skipped, and CRLF is read as LF
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    key: KeyFlags,
}

impl Files {
    /// Starts to read. A file that is missing is an error now, before any work is done.
    pub fn read(self, hash_on: HashOn) -> Result<Input> {
        let mut file_bytes = Some(0);
        for path in &self.files {
            file_bytes = file_bytes.zip(size_of_file(path)?).map(|(sum, size)| sum + size);
        }
        #[cfg(target_os = "linux")]
        if self.key.json.is_some() && self.files.iter().any(|path| is_standard_input(path)) {
            // A pipe's usual 64 KiB is too little JSON to share out among threads. This fails if
            // standard input is no pipe, or the user has no more pipe memory, and need not succeed.
            let _ = rustix::pipe::fcntl_setpipe_size(io::stdin(), 1 << 20);
        }
        let names = self.files.iter().map(|path| input_name(path)).collect();
        let noun = if self.key.column.is_some() { "record" } else { "line" };
        let ((send, full), (spent, reuse)) = (mpsc::sync_channel(QUEUE), mpsc::channel());
        thread::spawn(move || {
            let reader = RecordReader::open(self.files, self.key);
            if let Err(error) = produce(reader, hash_on, &send, &reuse) {
                let _ = send.send(Err(error));
            }
        });
        let (current, keyless) = Default::default();
        Ok(Input {
            full,
            spent,
            current,
            show_progress: true,
            names,
            noun,
            file_bytes,
            keys: 0,
            keyless,
        })
    }

    /// As [`read`](Self::read), for a command that prints records and uses the file `filter`.
    pub fn read_to_print(self, filter: Option<&Path>) -> Result<Input> {
        for path in self.files.iter().map(PathBuf::as_path).chain(filter) {
            // With `>>` the command would read what it prints, and `>` has emptied the file already.
            ensure!(!is_standard_output(path), "{}: it is also the output", input_name(path));
        }
        // On a terminal, the progress count would be drawn among the records.
        let show_progress = !io::stdout().is_terminal();
        Ok(Input { show_progress, ..self.read(HashOn::Reader)? })
    }
}

/// `None` for a pipe or a device.
fn size_of_file(path: &Path) -> Result<Option<u64>> {
    if is_standard_input(path) {
        return Ok(None);
    }
    let metadata = fs::metadata(path).with_context(|| input_name(path))?;
    ensure!(!metadata.is_dir(), "{}: is a directory", path.display());
    Ok(metadata.is_file().then_some(metadata.len()))
}

/// Whether standard output goes to the regular file at `path`. A terminal can be both.
fn is_standard_output(path: &Path) -> bool {
    let input = if is_standard_input(path) {
        Handle::stdin()
    } else if path.is_file() {
        Handle::from_path(path)
    } else {
        return false;
    };
    let is_regular = |file: &Handle| file.as_file().metadata().is_ok_and(|it| it.is_file());
    matches!((input, Handle::stdout()), (Ok(input), Ok(output)) if input == output && is_regular(&output))
}

/// Some records, and the digests of those that have a key.
#[derive(Default)]
pub struct Batch {
    pub records: Records,
    pub digests: Vec<u64>,
}

impl Batch {
    fn hash(&mut self) {
        if self.digests.is_empty() {
            // This compiles to a tighter loop than `extend` does.
            self.records.keys().for_each(|key| self.digests.push(key.digest()));
        }
    }
}

fn produce(
    mut reader: RecordReader,
    hash_on: HashOn,
    full: &SyncSender<Result<Batch>>,
    spent: &Receiver<Batch>,
) -> Result<()> {
    loop {
        let mut batch = spent.try_recv().unwrap_or_default();
        if !reader.read(&mut batch.records)? {
            return Ok(());
        }
        batch.digests.clear();
        if hash_on == HashOn::Reader {
            batch.hash();
        }
        if full.send(Ok(batch)).is_err() {
            return Ok(());
        }
    }
}

/// The outcome of waiting for input for a limited time.
pub enum Arrival<'a> {
    Batch(&'a Batch),
    NothingYet,
    End,
}

pub struct Input {
    full: Receiver<Result<Batch>>,
    /// Batches go back to the reading thread, which reuses their memory.
    spent: Sender<Batch>,
    current: Batch,
    show_progress: bool,
    /// What messages call each file.
    pub names: Vec<String>,
    /// What messages call a record.
    pub noun: &'static str,
    /// The size of all the files, unless one is a pipe.
    pub file_bytes: Option<u64>,
    /// How many of the records handed out so far had a key.
    pub keys: u64,
    pub keyless: Keyless,
}

impl Input {
    /// The records that have arrived, or `None` at the end.
    pub fn next(&mut self) -> Result<Option<&Batch>> {
        Ok(match self.next_within(Duration::MAX)? {
            Arrival::Batch(batch) => Some(batch),
            Arrival::NothingYet | Arrival::End => None,
        })
    }

    pub fn next_within(&mut self, timeout: Duration) -> Result<Arrival<'_>> {
        let mut batch = match self.full.recv_timeout(timeout) {
            Ok(batch) => batch?,
            Err(RecvTimeoutError::Timeout) => return Ok(Arrival::NothingYet),
            Err(RecvTimeoutError::Disconnected) => return Ok(Arrival::End),
        };
        batch.hash();
        self.keys += batch.digests.len() as u64;
        self.keyless.add(&batch, &self.names[batch.records.file()]);
        if self.show_progress {
            PROGRESS.set_position(self.keys + self.keyless.count);
        }
        let _ = self.spent.send(mem::replace(&mut self.current, batch));
        Ok(Arrival::Batch(&self.current))
    }

    /// How many records had a key: `1,234 lines`.
    pub fn counted(&self) -> String {
        count(self.keys, self.noun)
    }
}

/// The records that had no key. It displays as the end of a summary, or as nothing.
#[derive(Default)]
pub struct Keyless {
    pub count: u64,
    /// Where the first is.
    first: Option<String>,
}

impl Keyless {
    fn add(&mut self, batch: &Batch, file: &str) {
        self.count += (batch.records.iter().len() - batch.digests.len()) as u64;
        if self.count > 0 && self.first.is_none() {
            let first = batch.records.iter().find(|record| record.key.is_none());
            self.first = first.map(|record| format!("line {} of {file}", record.line));
        }
    }
}

impl fmt::Display for Keyless {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.first {
            Some(first) if self.count > 0 => {
                write!(f, ", and {} with no key (the first on {first})", show::exact(self.count))
            }
            _ => Ok(()),
        }
    }
}
