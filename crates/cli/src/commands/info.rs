//! `bloomlab info`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use bloomlab::AnyFilter;
use bloomlab_input::show;
use clap::Args;
use serde::Serializer;
use serde_json::Value;

use crate::file;
use crate::output::print;

/// Describe a filter
#[derive(Args)]
#[command(after_help = "Example:
  bloomlab info seen.bloom --json | jq .estimated_len")]
pub struct Info {
    /// The filter's file
    filter: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Info {
    pub fn run(self) -> Result<ExitCode> {
        let (facts, mut text) = (facts(&file::load(&self.filter)?), Vec::new());
        if self.json {
            // A `serde_json::Map` would sort the members.
            let members = facts.iter().map(|fact| (fact.name, &fact.value));
            serde_json::Serializer::new(&mut text).collect_map(members)?;
            writeln!(text)?;
        } else {
            for fact in facts {
                writeln!(text, "{:15}{}", fact.name.replace('_', " "), fact.shown)?;
            }
        }
        print(&text)?;
        Ok(ExitCode::SUCCESS)
    }
}

/// One thing about a filter, as a program reads it and as a person does.
struct Fact {
    name: &'static str,
    value: Value,
    shown: String,
}

impl Fact {
    fn new<T: Copy + Into<Value>>(
        name: &'static str,
        value: T,
        show: impl Fn(T) -> String,
    ) -> Self {
        Self { name, value: value.into(), shown: show(value) }
    }
}

fn facts(filter: &AnyFilter) -> Vec<Fact> {
    let health = filter.health();
    let mut facts = vec![
        Fact::new("variant", filter.kind().to_string().as_str(), String::from),
        Fact::new("capacity", filter.capacity(), show::exact),
        Fact::new("rate", filter.rate(), show::rate),
        Fact::new("seed", filter.seed(), |seed| seed.to_string()),
        Fact::new("memory_bytes", filter.memory_bytes() as u64, show::exact),
        Fact::new("estimated_len", health.estimated_len, show::exact),
        Fact::new("fill", health.fill, |fill| format!("{}%", show::number(100.0 * fill))),
        Fact::new("current_rate", health.current_rate, show::rate),
        Fact::new("over_capacity", health.over_capacity, |over| {
            if over { "yes" } else { "no" }.into()
        }),
    ];
    if let AnyFilter::ExpiringBlocked(expiring) = filter {
        facts.push(Fact::new("generations", expiring.generations().into(), show::exact));
    }
    facts
}
