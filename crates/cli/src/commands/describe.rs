//! `bloomlab info` and `plan`.

use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use bloomlab_blocked::BlockedFilter;
use bloomlab_classic::ClassicFilter;
use bloomlab_core::{Builder, Error, kit::Layout};
use bloomlab_counting::CountingFilter;
use bloomlab_input::{parse, show};
use clap::Args;

use crate::filter::AnyFilter;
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
        let filter = AnyFilter::load(&self.filter)?;
        let health = filter.health();
        // Each fact is its value for a program, and for a person.
        let count = |count: u64| (count.to_string(), show::exact(count));
        let rate = |rate: f64| (format!("{rate:?}"), show::rate(rate));
        let over = health.over_capacity;
        let facts = [
            ("variant", (format!("\"{}\"", filter.kind()), filter.kind().to_string())),
            ("capacity", count(filter.capacity())),
            ("rate", rate(filter.rate())),
            ("seed", (filter.seed().to_string(), filter.seed().to_string())),
            ("memory_bytes", count(filter.memory_bytes())),
            ("estimated_len", count(health.estimated_len)),
            (
                "fill",
                (format!("{:?}", health.fill), format!("{}%", show::number(100.0 * health.fill))),
            ),
            ("current_rate", rate(health.current_rate)),
            ("over_capacity", (over.to_string(), if over { "yes" } else { "no" }.into())),
        ];
        let text = if self.json {
            format!(
                "{{{}}}\n",
                facts.map(|(name, (value, _))| format!("\"{name}\":{value}")).join(",")
            )
        } else {
            facts
                .map(|(name, (_, value))| format!("{:15}{value}\n", name.replace('_', " ")))
                .concat()
        };
        print(text.as_bytes())?;
        Ok(ExitCode::SUCCESS)
    }
}

/// From two of capacity, rate and memory, work out the third
#[derive(Args)]
#[command(after_help = "Examples:
  bloomlab plan --capacity 100M --rate 0.1%
  bloomlab plan --memory 2GiB --rate 1e-9")]
pub struct Plan {
    /// Distinct keys: 1000000, 1e6 or 1M
    #[arg(long, value_parser = parse::count, value_name = "N")]
    capacity: Option<u64>,
    /// The false-positive rate: 0.01, 1e-2 or 1%
    #[arg(long, value_parser = parse::rate, value_name = "P")]
    rate: Option<f64>,
    /// Bytes: 4096, 500MB or 1.5GiB
    #[arg(long, value_parser = parse::bytes, value_name = "SIZE")]
    memory: Option<u64>,
}

impl Plan {
    pub fn run(self) -> Result<ExitCode> {
        let given = [self.capacity.is_some(), self.rate.is_some(), self.memory.is_some()];
        ensure!(
            given.iter().filter(|&&it| it).count() == 2,
            "give two of --capacity, --rate and --memory"
        );
        let plans = [
            self.plan(BlockedFilter::builder()),
            self.plan(ClassicFilter::builder()),
            self.plan(CountingFilter::builder()),
        ];
        if let [Err(error), Err(_), Err(_)] = &plans {
            bail!("{error}");
        }
        let mut text = String::new();
        let mut line = |[variant, capacity, rate, memory, bits]: [&str; 5]| {
            writeln!(text, "{variant:9}{capacity:>20}{rate:>10}{memory:>11}{bits:>12}")
        };
        line(["variant", "capacity", "rate", "memory", "bits a key"])?;
        for (variant, plan) in ["blocked", "classic", "counting"].into_iter().zip(plans) {
            let Ok(plan) = plan else {
                line([variant, "does not fit", "", "", ""])?;
                continue;
            };
            let bits = show::number(8.0 * plan.memory_bytes as f64 / plan.capacity.max(1) as f64);
            let (capacity, memory) = (show::exact(plan.capacity), show::bytes(plan.memory_bytes));
            line([variant, &capacity, &show::rate(plan.rate), &memory, &bits])?;
        }
        print(text.as_bytes())?;
        Ok(ExitCode::SUCCESS)
    }

    fn plan<L: Layout, F>(&self, mut builder: Builder<L, F>) -> Result<bloomlab_core::Plan, Error> {
        if let Some(capacity) = self.capacity {
            builder = builder.capacity(capacity);
        }
        if let Some(rate) = self.rate {
            builder = builder.rate(rate);
        }
        if let Some(bytes) = self.memory {
            builder = builder.memory_bytes(bytes);
        }
        builder.plan()
    }
}
