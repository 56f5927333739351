//! The experiments on false-positive rates.

use anyhow::{Context, Result};
use bloomlab_blocked::BlockedFilter;
use bloomlab_classic::ClassicFilter;
use bloomlab_counting::CountingFilter;

use super::{Recorder, Settings};
use crate::keys::KeySource;
use crate::rates::{self, Bench};
use crate::results::{Estimate, Experiment, Metric, Row};
use crate::subjects::{Request, Role, Subject};

/// Rate against bits a key, and the curve of each of our models over the same range.
pub(super) fn space(settings: &Settings, recorder: &mut Recorder) -> Result<()> {
    let capacity = settings.size(200_000, 1_000_000);
    let rates = settings.rates(
        &[0.1, 0.03, 0.01, 0.003, 1e-3, 1e-4, 1e-5],
        &[0.1, 0.03, 0.01, 0.003, 1e-3, 3e-4, 1e-4, 1e-5, 1e-6],
    );
    let (highest, lowest) = rates.iter().fold((0.0, 1.0), |(a, b), &p| (p.max(a), p.min(b)));
    let mut jobs = Vec::new();
    for subject in settings.subjects(|it| matches!(it.role, Role::Filter | Role::Static)) {
        let job = |&rate| {
            Job::new(Experiment::Space, subject, &settings.source, settings.request(capacity, rate))
        };
        jobs.extend(rates.iter().map(job));
        let steps = if rates.len() > 1 { 40 } else { 0 };
        let curve =
            (0..=steps).map(|step| highest * (lowest / highest).powf(f64::from(step) / 40.0));
        recorder.record(curve.filter_map(|rate| model(subject, settings, capacity, rate)))?;
    }
    measure_all(settings, recorder, &jobs)
}

fn model(subject: &Subject, settings: &Settings, capacity: u64, rate: f64) -> Option<Row> {
    let rate = format!("{rate:.3e}").parse().ok()?;
    let plan = match subject.name {
        "blocked" => BlockedFilter::builder().capacity(capacity).rate(rate).plan(),
        "classic" => ClassicFilter::builder().capacity(capacity).rate(rate).plan(),
        "counting" => CountingFilter::builder().capacity(capacity).rate(rate).plan(),
        _ => return None,
    };
    let row =
        Row::new(Experiment::Space, subject, settings.source.name(), Request::new(capacity, rate));
    Some(row.measured(Metric::Model, plan.ok()?.memory_bytes as usize, Estimate::exact(rate)))
}

/// Requested against delivered rate: across capacities, then across shapes of keys.
pub(super) fn sizing(settings: &Settings, recorder: &mut Recorder) -> Result<()> {
    let sizes = settings.sizes(
        &[1, 100, 10_000, 1_000_000],
        &[1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000],
    );
    let rates = settings.rates(&[0.01, 1e-6], &[0.01, 1e-4, 1e-6]);
    let seed = settings.seed();
    let mut shapes = vec![
        KeySource::Random(seed),
        KeySource::Sequential,
        KeySource::Strided,
        KeySource::Urls(seed),
    ];
    shapes.retain(|shape| shape.name() != settings.source.name());
    let shape_request = settings
        .request(sizes.iter().copied().max().context("no size")?.min(1_000_000), settings.rate());

    let mut jobs = Vec::new();
    for subject in settings.subjects(|it| it.role == Role::Filter && it.sizes_by_rate) {
        let mut add =
            |source, request| jobs.push(Job::new(Experiment::Sizing, subject, source, request));
        for &rate in &rates {
            sizes.iter().for_each(|&size| add(&settings.source, settings.request(size, rate)));
        }
        if !sizes.contains(&shape_request.capacity) {
            add(&settings.source, shape_request);
        }
        shapes.iter().for_each(|shape| add(shape, shape_request));
    }
    measure_all(settings, recorder, &jobs)
}

/// The rate as the load passes capacity.
pub(super) fn overfill(settings: &Settings, recorder: &mut Recorder) -> Result<()> {
    let request = settings.request(settings.size(100_000, 1_000_000), settings.rate());
    let subjects = settings.subjects(|it| matches!(it.role, Role::Filter | Role::Growing));
    let jobs: Vec<_> =
        subjects.map(|it| Job::new(Experiment::Overfill, it, &settings.source, request)).collect();
    recorder.spread(&jobs, |blank, job, rows| {
        let mut bench = Bench::new(job.subject, request, job.source)?;
        let mut held = 0;
        for load in [0.5, 0.75, 1.0, 1.25, 1.5, 2.0, 3.0, 5.0, 10.0] {
            let wanted = (load * request.capacity as f64) as u64;
            bench
                .fill(held..wanted)
                .with_context(|| format!("before {load} times its capacity"))?;
            held = wanted;
            let rate = bench.rate(settings.probes(request.rate / 4.0))?;
            rows.push(Row {
                load,
                ..blank.measured(Metric::Rate, bench.filter.memory_bytes(), rate)
            });
        }
        Ok(())
    })
}

struct Job<'a> {
    subject: &'static Subject,
    source: &'a KeySource,
    request: Request,
}

impl<'a> Job<'a> {
    fn new(
        experiment: Experiment,
        subject: &'static Subject,
        source: &'a KeySource,
        request: Request,
    ) -> (Row, Self) {
        (Row::new(experiment, subject, source.name(), request), Self { subject, source, request })
    }
}

fn measure_all(
    settings: &Settings,
    recorder: &mut Recorder,
    jobs: &[(Row, Job<'_>)],
) -> Result<()> {
    recorder.spread(jobs, |blank, job, rows| {
        let probes = settings.probes(job.request.rate);
        let measured = rates::measure(job.subject, job.request, job.source, probes)?;
        rows.push(blank.measured(Metric::Rate, measured.bytes, measured.rate));
        Ok(())
    })
}
