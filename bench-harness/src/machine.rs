//! `machine.csv`: the machine, the build and the settings of a run.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;
use std::time::SystemTime;

use anyhow::Result;
use bloomlab_input::parse;
use serde::{Deserialize, Serialize};

use crate::subjects::{self, Library};
use crate::{csv_file, pages};

/// The file's name within a run's folder.
pub const FILE: &str = "machine.csv";

/// The name of a fact that the report shows before all else.
pub const WARNING: &str = "Warning";
/// The name of a fact that says why a subject that was asked for has no figures.
pub const NOT_MEASURED: &str = "Not measured";
/// The name of the fact that says when the run started.
pub const DATE: &str = "Date";
/// The name of the fact that says which processor it ran on.
pub const CPU: &str = "CPU";

/// The warning of a harness that was built without optimisation.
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
        let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        machine.add(DATE, now.replace('T', " ").replace('Z', " UTC"));
        if let Some(cpu) = cpu_name() {
            machine.add(CPU, cpu);
        }
        machine.add("Cores", cores());
        for (level, size) in caches() {
            machine.add(&format!("L{level} cache"), size);
        }
        machine.add("System", format!("{} {}", std::env::consts::OS, std::env::consts::ARCH));
        let huge_pages = read("/sys/kernel/mm/transparent_hugepage/enabled").unwrap_or_default();
        if let Some(setting) = huge_pages.split(['[', ']']).nth(1) {
            machine.add("Transparent huge pages", setting);
        }
        let granted = if pages::are_granted() { "every subject has them" } else { "none" };
        machine.add("Huge pages", granted);
        machine.add("Compiler", env!("HARNESS_RUSTC"));
        let flags = env!("HARNESS_RUSTFLAGS");
        machine.add("Rust flags", if flags.is_empty() { "none" } else { flags });
        machine.add("bloomlab", env!("CARGO_PKG_VERSION"));
        machine.add("Peers", peer_versions());
        #[cfg(feature = "boost")]
        machine.add("Boost", format!("{}, -O3 -march=native", subjects::boost_version()));
        if cfg!(debug_assertions) {
            machine.add(WARNING, DEBUG_WARNING);
        }
        machine
    }

    /// Adds a fact.
    pub fn add(&mut self, fact: &str, value: impl ToString) {
        let mut value = value.to_string();
        // A spreadsheet would run it as a formula.
        if value.starts_with(['=', '+', '-', '@']) {
            value = format!("'{value}'");
        }
        self.0.push(Fact { fact: fact.into(), value });
    }

    /// The values of the facts with this name.
    pub fn values(&self, name: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |it| it.fact == name).map(|it| it.value.as_str())
    }

    /// Reads the file in `folder`. Results can be drawn without it, under a warning.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        if path.exists() {
            return csv_file::read(&path, |_| Ok(())).map(Self);
        }
        let mut machine = Self::default();
        machine.add(WARNING, format!("There is no {FILE}, so the run may not have finished."));
        Ok(machine)
    }

    /// The contents of the file.
    pub fn to_csv(&self) -> Result<Vec<u8>> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        self.0.iter().try_for_each(|fact| writer.serialize(fact))?;
        Ok(writer.into_inner()?)
    }
}

/// The threads that can run at once.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The bytes in the last level of cache, or a usual size if the system does not tell.
pub fn last_cache_bytes() -> u64 {
    static BYTES: LazyLock<Option<u64>> = LazyLock::new(|| parse::bytes(&caches().last()?.1).ok());
    BYTES.unwrap_or(32 << 20)
}

/// The level and the size of each cache of data.
fn caches() -> impl Iterator<Item = (String, String)> {
    (0..8).filter_map(|index| {
        let read = |file| read(&format!("/sys/devices/system/cpu/cpu0/cache/index{index}/{file}"));
        read("type").filter(|kind| kind != "Instruction")?;
        Some((read("level")?, read("size")?.replace('K', " KiB")))
    })
}

/// The crates of the peers, each once, with their versions.
fn peer_versions() -> String {
    let version = |subject: &subjects::Subject| match subject.library {
        Library::Crates([(name, version), ..]) => Some(format!("{name} {version}")),
        _ => None,
    };
    let versions: BTreeSet<_> = subjects::all().filter_map(version).collect();
    Vec::from_iter(versions).join(", ")
}

fn read(path: &str) -> Option<String> {
    Some(fs::read_to_string(path).ok()?.trim().to_owned())
}

fn cpu_name() -> Option<String> {
    let text = read("/proc/cpuinfo")?;
    let line = text.lines().find(|line| line.starts_with("model name"))?;
    Some(line.split_once(':')?.1.trim().to_owned())
}
