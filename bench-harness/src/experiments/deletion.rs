//! The experiment on deleting: a sliding window over a stream in which some keys repeat.

use anyhow::Result;

use super::{Recorder, Settings};
use crate::keys::{KeyId, runs, scramble};
use crate::rates::Bench;
use crate::results::{Estimate, Experiment, Metric, Row};
use crate::subjects::Role;

/// One insert in this many is of a popular key.
const POPULAR_EVERY: u64 = 10;
/// About how many copies of a popular key a window holds: more than 4 bits count.
const COPIES: u64 = 20;
/// Measurements in a run, after the first fill.
const CHECKS: u64 = 10;

/// The key at `position` in the stream. Popular keys retire and are replaced, a few at a time.
fn key_at(position: u64, window: u64) -> KeyId {
    let random = scramble(position);
    if !random.is_multiple_of(POPULAR_EVERY) {
        return KeyId::Member(2 * position);
    }
    let spacing = POPULAR_EVERY * COPIES;
    let popular = position / spacing + (random >> 32) % window.div_ceil(spacing);
    KeyId::Member(2 * popular + 1)
}

pub(super) fn churn(settings: &Settings, recorder: &mut Recorder) -> Result<()> {
    let window = settings.size(50_000, 100_000);
    let turnovers = settings.by_profile(20, 200);
    let (request, source) = (settings.request(window, settings.rate()), &settings.source);
    let jobs: Vec<_> = settings
        .subjects(|it| it.role == Role::Filter && it.deletes())
        .map(|it| (Row::new(Experiment::Deletion, it, source.name(), request), it))
        .collect();

    recorder.spread(&jobs, |blank, &subject, rows| {
        let mut bench = Bench::new(subject, request, source)?;
        let (mode, key) = (subject.quick_mode(), |position| key_at(position, window));
        let (mut position, mut refused) = (0, 0);
        for check in 0..=CHECKS {
            let load = 1 + turnovers * check / CHECKS;
            for run in runs(position..load * window, window.min(1000) as usize) {
                crate::stop::check()?;
                let leaving = run.start.saturating_sub(window)..run.end.saturating_sub(window);
                source.with(leaving.map(key), |keys| bench.filter.remove(keys, mode));
                refused += source.with(run.map(key), |keys| bench.filter.insert(keys, mode));
            }
            position = load * window;
            let lost = window - bench.hits(position - window..position, key)?;
            let rate = bench.rate(settings.probes(request.rate))?;
            let note =
                if refused > 0 { format!("refused {refused} inserts") } else { String::new() };
            let (row, bytes) =
                (Row { load: load as f64, ..blank.clone() }, bench.filter.memory_bytes());
            rows.push(row.measured(Metric::Rate, bytes, rate));
            rows.push(Row {
                note,
                ..row.measured(Metric::Lost, bytes, Estimate::exact(lost as f64))
            });
        }
        Ok(())
    })
}
