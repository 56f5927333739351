//! The experiments on filters that delete.

use anyhow::{Result, ensure};
use bloomlab_input::show;

use super::recorder::Recorder;
use super::settings::Settings;
use crate::bench::Bench;
use crate::estimate::Estimate;
use crate::keys::{KeyId, runs, scramble};
use crate::results::{Metric, Row};
use crate::stop;
use crate::subjects::{BATCH, Mode};
use crate::timing::{Call, Clock, Samples};

/// One insert in this many is of a popular key.
const POPULAR_EVERY: u64 = 10;
/// About how many copies of a popular key a window holds: more than a 4-bit counter can count.
const COPIES: u64 = 20;
/// A filter that takes this many times its usual memory is growing without bound.
const RUNAWAY: u64 = 20;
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

/// A sliding window over a stream in which some keys repeat.
pub(super) fn churn(settings: &Settings, recorder: &mut Recorder) -> Result<()> {
    let window = settings.size(50_000, 100_000);
    let turnovers = settings.by_profile(20, 200);
    let (request, source) = (settings.request(window, settings.rate()), &settings.source);
    let trials = recorder.trials(request, source)?;
    recorder.spread(&trials, |trial, rows| {
        let mut bench = Bench::new(trial.subject, request, source)?;
        let (mode, key) = (trial.subject.quick_mode(), |position| key_at(position, window));
        let (mut position, mut refused) = (0, 0);
        let most_bytes = (RUNAWAY * trial.subject.most_bytes(request, source)).max(1 << 20);
        for check in 0..=CHECKS {
            let load = 1 + turnovers * check / CHECKS;
            for run in runs(position..load * window, source.batch_size(window.min(1000) as usize)) {
                stop::check()?;
                let leaving = run.start.saturating_sub(window)..run.end.saturating_sub(window);
                source.with(leaving.map(key), |keys| bench.filter.remove(keys, mode));
                refused += source.with(run.map(key), |keys| bench.filter.insert(keys, mode));
                ensure!(
                    bench.filter.memory_bytes() as u64 <= most_bytes,
                    "repeated keys made it grow past {}, so it was stopped",
                    show::bytes(most_bytes)
                );
            }
            position = load * window;
            let lost = window - bench.hits(position - window..position, key)?;
            let rate = bench.rate(settings.probes(request.rate))?;
            let note =
                if refused > 0 { format!("refused {refused} inserts") } else { String::new() };
            let (row, bytes) =
                (Row { load: load as f64, ..trial.blank.clone() }, bench.filter.memory_bytes());
            rows.push(row.measured(Metric::Rate, bytes, rate));
            rows.push(Row {
                note,
                ..row.measured(Metric::Lost, bytes, Estimate::exact(lost as f64))
            });
        }
        Ok(())
    })
}

/// Times inserts, lookups and removes at each tenth of the capacity.
pub(super) fn fill(settings: &Settings, recorder: &mut Recorder) -> Result<()> {
    // Just under a power of two, so that the peers' tables end up as full as they are meant to be.
    let request = settings.request(settings.size(990_000, 990_000), settings.rate());
    let trials = recorder.trials(request, &settings.source)?;
    recorder.one_by_one(&trials, |trial, rows| {
        let mut bench = Bench::new(trial.subject, request, trial.source)?;
        let (mut held, mut spare) = (0, request.capacity);
        for tenths in 1..=10 {
            // These few keys go in and out again, so the load stays as it is and within capacity.
            let level = (request.capacity * tenths).div_ceil(10);
            let few = (level / 100).clamp(1, BATCH as u64);
            bench.fill(held..level - few)?;
            held = level - few;

            let mut samples = Samples::default();
            let modes: Vec<Mode> = trial.subject.serial_modes().collect();
            for &mode in (0..settings.rounds()).flat_map(|_| &modes) {
                let (call, visitors) = (Call::serial(mode), spare..spare + few);
                let [mut insert, mut lookup, mut remove] = <[Clock; 3]>::default();
                call.insert(&mut bench, visitors.clone(), &mut insert)?;
                let members = if held > 0 { 0..held } else { visitors.clone() };
                call.look_up(&bench, Metric::Mixed, members, spare, &mut lookup)?;
                call.remove(&mut bench, visitors, &mut remove)?;
                samples.add(Metric::Insert, mode, 1, &insert);
                samples.add(Metric::Mixed, mode, 1, &lookup);
                samples.add(Metric::Remove, mode, 1, &remove);
                spare += BATCH as u64;
            }
            let timed = trial.timed(bench.filter.memory_bytes(), &samples.times());
            rows.extend(timed.into_iter().map(|row| Row { load: tenths as f64 / 10.0, ..row }));
        }
        Ok(())
    })
}
