//! `bench-harness recommend`: measure the filters that fit a job, and name the best.

mod advice;
mod needs;
mod sizing;
mod timing;

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use bloomlab_input::show;
use indicatif::ProgressBar;

pub use needs::Needs;

use crate::keys::KeySource;
use crate::stop;

const SEED: u64 = 1;

/// Measures, ranks, and returns the advice.
pub fn run(needs: &Needs) -> Result<String> {
    ensure!(needs.capacity() > 0, "--capacity must be at least 1");
    let source = needs.keys.read(SEED)?.map_or(KeySource::Random(SEED), KeySource::File);
    stop::install()?;
    let progress = ProgressBar::new_spinner().with_message("measuring");
    progress.enable_steady_tick(Duration::from_millis(500));

    let (mut sized, mut left_out) = sizing::size_all(needs, &source);
    stop::check()?;
    let Some(&smallest) = sized.iter().min_by_key(|it| it.bytes) else {
        bail!("no filter can do this:\n  {}", left_out.join("\n  "));
    };
    let budget = needs.max_memory.unwrap_or(u64::MAX);
    for big in sized.extract_if(.., |it| it.bytes > budget).filter(|it| it.asked == needs.rate) {
        left_out.push(format!("{}: needs {}", big.subject.name, show::bytes(big.bytes)));
    }
    if sized.is_empty() {
        bail!("{}", sizing::what_would_fit(needs, &smallest, budget, &source));
    }
    let (keys, timed) = timing::time_all(needs, &sized, &source, &mut left_out)?;
    stop::check()?;
    progress.finish_and_clear();
    let advice = advice::write(needs, keys, timed, &left_out);
    advice.ok_or_else(|| anyhow::anyhow!("no filter can do this:\n  {}", left_out.join("\n  ")))
}
