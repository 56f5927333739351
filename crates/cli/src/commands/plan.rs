//! `bloomlab plan`.

use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use bloomlab_input::{parse, show};
use clap::{Args, ValueEnum};

use crate::output::print;
use crate::variant::{Size, Variant};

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
        let size = Size { capacity: self.capacity, rate: self.rate, memory: self.memory };
        ensure!(size.given() == 2, "give two of --capacity, --rate and --memory");
        let variants = Variant::value_variants();
        let plans: Vec<_> = variants.iter().map(|variant| variant.builder(size).plan()).collect();
        if let Err(error) = &plans[0]
            && plans.iter().all(Result::is_err)
        {
            bail!("{error}");
        }
        let mut text = row(["variant", "capacity", "rate", "memory", "bits a key"]);
        for (variant, plan) in variants.iter().zip(plans) {
            let name = variant.kind().to_string();
            text += &match plan {
                Ok(plan) => row([
                    &name,
                    &show::exact(plan.capacity),
                    &show::rate(plan.rate),
                    &show::bytes(plan.memory_bytes),
                    &show::number(8.0 * plan.memory_bytes as f64 / plan.capacity.max(1) as f64),
                ]),
                Err(_) => row([&name, "does not fit", "", "", ""]),
            };
        }
        print(text.as_bytes())?;
        Ok(ExitCode::SUCCESS)
    }
}

fn row([variant, capacity, rate, memory, bits]: [&str; 5]) -> String {
    format!("{variant:9}{capacity:>20}{rate:>10}{memory:>11}{bits:>12}\n")
}
