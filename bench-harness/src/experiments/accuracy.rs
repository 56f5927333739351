//! The experiments on false-positive rates.

use anyhow::{Context, Result};

use super::recorder::{Recorder, Trial};
use super::settings::{MOST_LOAD, Settings};
use crate::bench::Bench;
use crate::estimate::Estimate;
use crate::keys::KeySource;
use crate::rates;
use crate::results::{Experiment, Metric, Row};
use crate::subjects::{Request, Subject};

/// The points on a model's curve.
const CURVE_STEPS: u32 = 40;

/// Rate against bits a key, and the curve of each of our models over the same range.
pub(super) fn space(settings: &Settings, recorder: &mut Recorder) -> Result<()> {
    let capacity = settings.size(200_000, 1_000_000);
    let rates = settings.rates(
        &[0.1, 0.03, 0.01, 0.003, 1e-3, 1e-4, 1e-5],
        &[0.1, 0.03, 0.01, 0.003, 1e-3, 3e-4, 1e-4, 1e-5, 1e-6],
    );
    let (highest, lowest) = rates.iter().fold((0.0, 1.0), |(a, b), &p| (p.max(a), p.min(b)));
    for subject in settings.subjects(Experiment::Space) {
        let steps = if rates.len() > 1 { CURVE_STEPS } else { 0 };
        let rate =
            |step| highest * (lowest / highest).powf(f64::from(step) / f64::from(CURVE_STEPS));
        let point = |step| model(subject, &settings.source, capacity, rate(step));
        recorder.record((0..=steps).filter_map(point))?;
    }
    for rate in rates {
        measure(settings, recorder, settings.request(capacity, rate), &settings.source)?;
    }
    Ok(())
}

fn model(subject: &Subject, source: &KeySource, capacity: u64, rate: f64) -> Option<Row> {
    let request = Request::new(capacity, format!("{rate:.3e}").parse().ok()?);
    let bytes = subject.plan?(request).ok()?;
    let row = Row::new(Experiment::Space, subject, source.name(), request);
    Some(row.measured(Metric::Model, bytes as usize, Estimate::exact(request.rate)))
}

/// Requested against delivered rate: across capacities, then across shapes of keys.
pub(super) fn sizing(settings: &Settings, recorder: &mut Recorder) -> Result<()> {
    let sizes = settings
        .sizes(&[1, 100, 10_000, 1_000_000], &[1, 10, 100, 1000, 10_000, 100_000, 1_000_000]);
    for rate in settings.rates(&[0.01, 1e-6], &[0.01, 1e-4, 1e-6]) {
        for &size in &sizes {
            measure(settings, recorder, settings.request(size, rate), &settings.source)?;
        }
    }

    let size = sizes.iter().copied().fold(1, u64::max).min(1_000_000);
    let (request, seed) = (settings.request(size, settings.rate()), settings.seed());
    if !sizes.contains(&size) {
        measure(settings, recorder, request, &settings.source)?;
    }
    [KeySource::Random(seed), KeySource::Sequential, KeySource::Strided, KeySource::Urls(seed)]
        .iter()
        .filter(|shape| shape.name() != settings.source.name())
        .try_for_each(|shape| measure(settings, recorder, request, shape))
}

fn measure(
    settings: &Settings,
    recorder: &mut Recorder,
    request: Request,
    source: &KeySource,
) -> Result<()> {
    let trials = recorder.trials(request, source)?;
    recorder.spread(&trials, |Trial { subject, blank, .. }, rows| {
        let measured = rates::measure(subject, request, source, settings.probes(request.rate))?;
        rows.push(blank.measured(Metric::Rate, measured.bytes, measured.rate));
        Ok(())
    })
}

/// The rate as the load passes capacity.
pub(super) fn overfill(settings: &Settings, recorder: &mut Recorder) -> Result<()> {
    let request = settings.request(settings.size(100_000, 1_000_000), settings.rate());
    let trials = recorder.trials(request, &settings.source)?;
    recorder.spread(&trials, |Trial { subject, blank, .. }, rows| {
        let mut bench = Bench::new(subject, request, &settings.source)?;
        let mut held = 0;
        for load in [0.5, 0.75, 1.0, 1.25, 1.5, 2.0, 3.0, 5.0, MOST_LOAD as f64] {
            let wanted = (load * request.capacity as f64) as u64;
            bench
                .fill(held..wanted)
                .with_context(|| format!("before {load} times its capacity"))?;
            held = wanted;
            let rate = bench.rate(settings.probes(request.rate))?;
            rows.push(Row {
                load,
                ..blank.measured(Metric::Rate, bench.filter.memory_bytes(), rate)
            });
        }
        Ok(())
    })
}
