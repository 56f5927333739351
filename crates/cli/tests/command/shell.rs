//! Runs the command in a folder of its own.

use std::fs;
use std::ops::Range;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_bloomlab");

pub struct Shell(TempDir);

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

pub fn lines(numbers: Range<u32>) -> String {
    numbers.map(|number| format!("key-{number}\n")).collect()
}

impl Shell {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(arguments.split(' ')).current_dir(&self.0);
        command
    }

    pub fn spawn(&self, arguments: &str) -> Child {
        spawn_piped(self.command(arguments))
    }

    /// A shell script, in which `$B` is the command.
    #[cfg(target_os = "linux")]
    pub fn script(&self, script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", script]).env("B", BINARY).current_dir(&self.0);
        command
    }

    pub fn run(&self, arguments: &str, input: &str) -> Ran {
        run(self.command(arguments), input)
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str, input: &str) -> String {
        let ran = self.run(arguments, input);
        assert!(ran.code == 0 && ran.err.lines().count() <= 1, "{arguments}: {}", ran.err);
        ran.out
    }

    #[track_caller]
    pub fn fails(&self, arguments: &str, input: &str, words: &[&str]) -> Ran {
        let ran = self.run(arguments, input);
        assert!(
            ran.code == 2 && words.iter().all(|word| ran.err.contains(word)),
            "{arguments}: {}",
            ran.err
        );
        ran
    }

    pub fn info(&self, filter: &str) -> serde_json::Value {
        serde_json::from_str(&self.ok(&format!("info {filter} --json"), "")).unwrap()
    }
}

pub fn run(command: Command, input: &str) -> Ran {
    let output = assert_cmd::Command::from_std(command).write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

pub fn spawn_piped(mut command: Command) -> Child {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}
