//! `machine.csv`: the machine, the build and the settings of a run.

use std::fs;
use std::path::Path;

use anyhow::Result;
use bloomlab_input::parse;
use serde::{Deserialize, Serialize};

use crate::results::read_csv;

/// The file's name within a run's folder.
pub const FILE: &str = "machine.csv";

/// The fact that is present when the harness was built without optimisation.
pub const WARNING: &str = "Warning";
/// What it says.
pub const DEBUG_WARNING: &str =
    "This is a debug build, so its timings mean nothing. Run it with --release.";

/// Named facts, in the order in which the report lists them.
#[derive(Clone, Debug, Default)]
pub struct Machine(pub Vec<Fact>);

/// One line of the file.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct Fact {
    pub fact: String,
    pub value: String,
}

impl Machine {
    /// This machine and this build. What the system does not tell is left out.
    pub fn detect() -> Self {
        let mut machine = Self::default();
        if let Some(cpu) = proc_field("/proc/cpuinfo", "model name") {
            machine.add("CPU", cpu);
        }
        machine.add("Cores", cores());
        for index in 0..8 {
            let read =
                |file| read(&format!("/sys/devices/system/cpu/cpu0/cache/index{index}/{file}"));
            if let (Some(level), Some(size), Some(kind)) =
                (read("level"), read("size"), read("type"))
                && kind != "Instruction"
            {
                machine.add(&format!("L{level} cache"), size.replace('K', " KiB"));
            }
        }
        machine.add("System", format!("{} {}", std::env::consts::OS, std::env::consts::ARCH));
        let huge_pages = read("/sys/kernel/mm/transparent_hugepage/enabled").unwrap_or_default();
        if let Some(setting) = huge_pages.split(['[', ']']).nth(1) {
            machine.add("Transparent huge pages", setting);
        }
        machine.add("Compiler", env!("HARNESS_RUSTC"));
        let flags = env!("HARNESS_RUSTFLAGS");
        machine.add("Rust flags", if flags.is_empty() { "none" } else { flags });
        #[cfg(feature = "boost")]
        machine.add("Boost", format!("{}, -O3 -march=native", crate::subjects::boost_version()));
        if cfg!(debug_assertions) {
            machine.add(WARNING, DEBUG_WARNING);
        }
        machine
    }

    /// Adds a fact.
    pub fn add(&mut self, fact: &str, value: impl ToString) {
        self.0.push(Fact { fact: fact.into(), value: value.to_string() });
    }

    /// The levels of cache and their bytes, the smallest first.
    pub fn caches(&self) -> Vec<(String, u64)> {
        let cache = |Fact { fact, value }: &Fact| {
            Some((fact.strip_suffix(" cache")?.to_owned(), parse::bytes(value).ok()?))
        };
        self.0.iter().filter_map(cache).collect()
    }

    /// Reads the file in `folder`. Results can be drawn without it.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        Ok(Self(if path.exists() { read_csv(&path, |_| Ok(()))? } else { Vec::new() }))
    }

    /// Writes the file in `folder`.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let mut writer = csv::Writer::from_path(folder.join(FILE))?;
        self.0.iter().try_for_each(|fact| writer.serialize(fact))?;
        Ok(writer.flush()?)
    }
}

/// The threads that can run at once.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The bytes of memory that can be had without swapping, if the system tells.
pub fn available_memory() -> Option<u64> {
    parse::bytes(&proc_field("/proc/meminfo", "MemAvailable")?.replace("kB", "KiB")).ok()
}

fn read(path: &str) -> Option<String> {
    Some(fs::read_to_string(path).ok()?.trim().to_owned())
}

fn proc_field(path: &str, name: &str) -> Option<String> {
    let text = read(path)?;
    let line = text.lines().find(|line| line.starts_with(name))?;
    Some(line.split_once(':')?.1.trim().to_owned())
}
