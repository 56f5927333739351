//! The experiments on what a storage engine does: many small filters, and filters in files.

use std::fs;

use anyhow::{Context, Result, ensure};

use super::recorder::{Recorder, Trial};
use super::settings::Settings;
use crate::bench::Bench;
use crate::keys::{KeyId, runs};
use crate::results::Metric;
use crate::subjects::{BATCH, DynAdapter, Mode};
use crate::timing::{Call, Clock, Samples, lookup_id};
use crate::{rates, stop};

/// Larger sizes than this are for the other experiments.
const LARGEST: u64 = 100_000;
/// The most filters that are alive at once.
const MOST_FILTERS: u64 = 10_000;
/// The lookups in one sample.
const LOOKUPS: u64 = 1 << 16;

/// Builds many small filters, then looks up one key in each in turn.
pub(super) fn small(settings: &Settings, recorder: &mut Recorder) -> Result<()> {
    const SIZES: &[u64] = &[100, 1000, 10_000];
    let all_keys = settings.by_profile(1_000_000, 20_000_000) / settings.source.slowness();
    let mut sizes = settings.sizes(SIZES, SIZES);
    sizes.retain(|&size| size <= LARGEST);
    for size in if sizes.is_empty() { SIZES.to_vec() } else { sizes } {
        let count = (all_keys / size).clamp(settings.rounds(), MOST_FILTERS);
        let trials = recorder.trials(settings.request(size, settings.rate()), &settings.source)?;
        recorder.one_by_one(&trials, |trial, rows| {
            let mut samples = Samples::default();
            let mut filters = Vec::new();
            for share in runs(0..count, count.div_ceil(settings.rounds()) as usize) {
                let mut clock = Clock::default();
                for number in share {
                    filters.push(build(trial, number, &mut clock)?);
                }
                samples.add(Metric::Insert, trial.subject.quick_mode(), 1, &clock);
            }
            for round in 0..settings.rounds() {
                let clock = probe_in_turn(trial, &filters, round * LOOKUPS)?;
                samples.add(Metric::Mixed, Mode::Single, 1, &clock);
            }
            drop(filters);
            let probes = settings.probes(trial.request.rate);
            let measured = rates::measure(trial.subject, trial.request, trial.source, probes)?;
            rows.push(trial.blank.measured(Metric::Rate, measured.bytes, measured.rate));
            rows.extend(trial.timed(measured.bytes, &samples.times()));
            Ok(())
        })?;
    }
    Ok(())
}

/// Times the sizing, allocating and filling of filter `number`.
fn build(trial: &Trial<'_>, number: u64, clock: &mut Clock) -> Result<Box<dyn DynAdapter>> {
    let (size, mode) = (trial.request.capacity, trial.subject.quick_mode());
    let mut bench = clock.time(0, || Bench::new(trial.subject, trial.request, trial.source))?;
    Call::serial(mode).insert(&mut bench, number * size..(number + 1) * size, clock)?;
    clock.time(0, || bench.filter.finish())?;
    Ok(bench.filter)
}

/// Times single lookups, numbered from `first`, each in the filter after the last one's.
fn probe_in_turn(trial: &Trial<'_>, filters: &[Box<dyn DynAdapter>], first: u64) -> Result<Clock> {
    let (size, mut clock) = (trial.request.capacity, Clock::default());
    for run in runs(first..first + LOOKUPS, trial.source.batch_size(BATCH)) {
        stop::check()?;
        let id =
            |(number, filter)| lookup_id(Metric::Mixed, number, filter * size..(filter + 1) * size);
        let turns: Vec<_> = run.clone().map(|number| number % filters.len() as u64).collect();
        let ids: Vec<_> = run.zip(turns.iter().copied()).map(id).collect();
        let mut present = vec![false; ids.len()];
        trial.source.with(ids.iter().copied(), |keys| {
            clock.time(ids.len() as u64, || {
                for (i, (&turn, present)) in turns.iter().zip(present.chunks_mut(1)).enumerate() {
                    filters[turn as usize].contains(keys.slice(i..i + 1), present, Mode::Single);
                }
            });
        });
        let is_lost = |(id, present): (&KeyId, bool)| matches!(id, KeyId::Member(_)) && !present;
        ensure!(!ids.iter().zip(present).any(is_lost), "lost keys");
    }
    Ok(clock)
}

/// Times saving a full filter, loading it, and using its bytes where they lie.
pub(super) fn files(settings: &Settings, recorder: &mut Recorder) -> Result<()> {
    let request = settings.request(settings.size(5_000_000, 20_000_000), settings.rate());
    let trials = recorder.trials(request, &settings.source)?;
    recorder.one_by_one(&trials, |trial, rows| {
        let folder = tempfile::tempdir().context("making a temporary folder")?;
        let path = folder.path().join("filter");
        let mut bench = Bench::full(trial.subject, request, trial.source)?;
        let mut samples = Samples::default();
        for _ in 0..settings.rounds() {
            stop::check()?;
            let [mut save, mut load, mut view] = <[Clock; 3]>::default();
            save.time(request.capacity, || bench.filter.save(&path))?;
            load.time(request.capacity, || bench.filter.load(&path))?;
            let bytes = fs::read(&path)?;
            if view.time(request.capacity, || bench.filter.view(&bytes))? {
                samples.add(Metric::View, Mode::Single, 1, &view);
            }
            samples.add(Metric::Save, Mode::Single, 1, &save);
            samples.add(Metric::Load, Mode::Single, 1, &load);
        }
        bench.check_members(0..request.capacity.min(LOOKUPS))?;
        rows.extend(trial.timed(fs::metadata(&path)?.len() as usize, &samples.times()));
        Ok(())
    })
}
