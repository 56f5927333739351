//! Running the harness in a folder of its own.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use bench_harness::results::{self, Row};
use tempfile::TempDir;

pub const HARNESS: &str = env!("CARGO_BIN_EXE_bench-harness");

/// The flags of a run that takes no time.
pub const TINY: &str = "--experiments space --subjects classic --sizes 500 --rates 10%";

pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The results of the run in `out`.
    pub fn rows(&self) -> Vec<Row> {
        results::read(&self.path("out/results.csv")).unwrap()
    }

    /// Runs the harness, checks its exit code and that it printed all of `words`, and returns what
    /// it printed, with each run of white space as one space.
    #[track_caller]
    pub fn expect(&self, arguments: &str, code: i32, words: &[&str]) -> String {
        let mut command = Command::new(HARNESS);
        let output = command.args(arguments.split(' ')).current_dir(&self.0).output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(code), "{arguments}: {printed}");
        let text = Vec::from_iter(printed.split_whitespace()).join(" ");
        assert_has(&text, words);
        text
    }
}

#[track_caller]
pub fn assert_has(text: &str, words: &[&str]) {
    for word in words {
        assert!(text.contains(word), "no {word:?} in: {text}");
    }
}
