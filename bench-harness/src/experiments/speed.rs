//! The experiments on time.

use anyhow::{Result, ensure};
use bloomlab_input::{interrupt, show};
use rayon::prelude::*;

use super::{Recorder, Settings};
use crate::results::{Experiment, Metric, Mode, Row};
use crate::subjects::{Request, Role, Subject};
use crate::timing::{Entry, Race};
use crate::{machine, rates, stop};

/// A rate within this factor of the target counts as equal to it.
const EQUAL_RATES: f64 = 1.05;

/// Time against filter size.
pub(super) fn throughput(settings: &Settings, recorder: &mut Recorder) -> Result<()> {
    const METRICS: &[Metric] =
        &[Metric::Mixed, Metric::Hit, Metric::Miss, Metric::Latency, Metric::Remove];
    let sizes = settings.sizes(
        &[5000, 100_000, 1_000_000, 10_000_000, settings.past_the_cache()],
        &[1000, 10_000, 100_000, 1_000_000, 10_000_000, 40_000_000, 200_000_000],
    );
    let mut requests = Vec::new();
    for rate in settings.rates(&[0.01], &[0.01, 1e-6]) {
        // At 200 M keys a low rate would triple the memory and the time of the whole run.
        let wanted =
            |&size: &u64| rate == settings.rate() || settings.size(u64::MAX, 10_000_000) >= size;
        requests
            .extend(sizes.iter().copied().filter(wanted).map(|size| settings.request(size, rate)));
    }
    recorder.progress.set_length(requests.len() as u64);
    for request in requests {
        recorder.progress.set_message(format!("{} keys", show::count(request.capacity)));
        let suits = |it: &Subject| match it.role {
            Role::Growing | Role::Shared => false,
            Role::Floor => !settings.source.is_text(),
            _ => !settings.skips(it, request.capacity),
        };
        let entrants: Vec<_> = settings.subjects(suits).map(|it| (it, request)).collect();
        for entry in settings.race(METRICS).run(&entrants) {
            let blank =
                Row::new(Experiment::Throughput, entry.subject, settings.source.name(), request);
            recorder.record(timed_rows(&blank, &entry))?;
        }
        recorder.progress.inc(1);
        if interrupt::requested() {
            break;
        }
    }
    Ok(())
}

/// Memory against time, each subject sized so that its measured rate is the same.
pub(super) fn tradeoff(settings: &Settings, recorder: &mut Recorder) -> Result<()> {
    let target = settings.request(settings.size(1_000_000, 10_000_000), settings.rate());
    let blank = |subject| Row::new(Experiment::Tradeoff, subject, settings.source.name(), target);
    let subjects: Vec<_> = settings
        .subjects(|it| matches!(it.role, Role::Filter | Role::Static | Role::Exact))
        .collect();
    recorder.progress.set_length(2);
    let tune = |&subject: &_| (subject, stop::guard(|| calibrate(subject, target, settings)));
    let mut entrants = Vec::new();
    for (subject, outcome) in subjects.par_iter().with_max_len(1).map(tune).collect::<Vec<_>>() {
        let row = outcome.map(|(request, measured)| {
            entrants.push((subject, request));
            blank(subject).measured(Metric::Rate, measured.bytes, measured.rate)
        });
        recorder.record([row.unwrap_or_else(|error| blank(subject).failed(&error))])?;
    }
    recorder.progress.inc(1);
    for entry in settings.race(&[Metric::Mixed]).run(&entrants) {
        recorder.record(timed_rows(&blank(entry.subject), &entry))?;
    }
    Ok(())
}

/// The request that gives the smallest filter whose measured rate meets the target's.
fn calibrate(
    subject: &'static Subject,
    target: Request,
    settings: &Settings,
) -> Result<(Request, rates::Measured)> {
    let probes = settings.probes(target.rate / 20.0);
    let (mut request, mut tried) = (target, Vec::new());
    for _ in 0..3 {
        let measured = rates::measure(subject, request, &settings.source, probes)?;
        tried.push((request, measured));
        let Some(ratio) = measured.rate.value.map(|rate| rate / target.rate) else { break };
        if (1.0 / EQUAL_RATES..=EQUAL_RATES).contains(&ratio) {
            break;
        }
        request.rate = (request.rate / ratio).min(0.9);
    }
    let least = tried.iter().map(|(_, measured)| measured.rate.at_most()).fold(1.0, f64::min);
    tried.retain(|(_, measured)| measured.rate.low <= target.rate * EQUAL_RATES);
    tried.sort_by_key(|(_, measured)| measured.bytes);
    ensure!(!tried.is_empty(), "cannot get below a rate of {}", show::rate(least));
    Ok(tried[0])
}

/// Time against threads, on filters past the cache.
pub(super) fn threads(settings: &Settings, recorder: &mut Recorder) -> Result<()> {
    let sizes = settings.sizes(&[settings.past_the_cache()], &[10_000_000, 200_000_000]);
    let cores = machine::cores();
    let doublings = (0..).map(|power| 1 << power).take_while(|&threads| threads < cores);
    let mut counts: Vec<usize> = doublings.chain([cores]).collect();
    if counts.len() > 3 && settings.by_profile(true, false) {
        counts = vec![1, counts[counts.len() / 2], cores];
    }
    recorder.progress.set_length((sizes.len() * counts.len()) as u64);
    for &size in &sizes {
        let request = settings.request(size, settings.rate());
        let subjects =
            settings.subjects(|it| it.modes.contains(&Mode::Parallel) && !settings.skips(it, size));
        let entrants: Vec<_> = subjects.map(|it| (it, request)).collect();
        let race =
            Race { modes: &[Mode::Parallel], batch: 1 << 20, ..settings.race(&[Metric::Mixed]) };
        for &threads in counts.iter().take_while(|_| !interrupt::requested()) {
            let rows =
                rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(|| {
                    let rows = race.run(&entrants).into_iter().flat_map(|entry| {
                        let blank = Row::new(
                            Experiment::Threads,
                            entry.subject,
                            settings.source.name(),
                            request,
                        );
                        timed_rows(&Row { threads, ..blank }, &entry)
                    });
                    rows.collect::<Vec<_>>()
                });
            recorder.record(rows)?;
            recorder.progress.inc(1);
        }
    }
    Ok(())
}

/// The times of a subject that gave a wrong answer are dropped. Those that Ctrl-C cut short stay.
fn timed_rows(blank: &Row, entry: &Entry<'_>) -> Vec<Row> {
    match &entry.bench {
        Err(error) if !interrupt::requested() || entry.bytes == 0 => vec![blank.failed(error)],
        _ => entry
            .times()
            .map(|(metric, mode, time)| Row {
                mode: Some(mode),
                ..blank.measured(metric, entry.bytes, time)
            })
            .collect(),
    }
}
