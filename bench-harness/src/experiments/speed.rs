//! The experiments on time.

use anyhow::{Result, ensure};
use bloomlab_input::show;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::recorder::{Recorder, Trial};
use super::settings::{FULL_FIELD_KEYS, Settings};
use crate::estimate::RATE_TOLERANCE;
use crate::keys::KeySource;
use crate::results::Metric::{Hit, Latency, Miss, Mixed, Remove};
use crate::results::Pages;
use crate::subjects::{GROWTH_START, Request};
use crate::timing::{Call, Race};
use crate::{machine, pages, rates, stop};

/// Time against the number of keys. The first rate has the most sizes, subjects and kinds of lookup.
pub(super) fn throughput(settings: &Settings, recorder: &mut Recorder) -> Result<()> {
    let sizes = settings.sizes(
        &[1000, 10_000, 100_000, 1_000_000, 10_000_000, settings.past_the_cache()],
        &[1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000, 200_000_000],
    );
    for rate in settings.rates(&[0.01, 1e-4, 1e-6], &[0.01, 1e-4, 1e-6]) {
        let is_first = rate == settings.rate();
        let race = settings.race(if is_first {
            &[Mixed, Hit, Miss, Latency, Remove]
        } else {
            &[Mixed, Remove]
        });
        for &size in
            sizes.iter().filter(|&&size| is_first || size <= settings.most_keys_at_all_rates())
        {
            let mut trials = recorder.trials(settings.request(size, rate), &settings.source)?;
            if !settings.names_subjects() && (!is_first || size > FULL_FIELD_KEYS) {
                trials.retain(|it| it.subject.is_plain() && !it.subject.minor);
            }
            recorder.race(race, &trials)?;
        }
    }
    Ok(())
}

/// Time on generated URLs, to set beside that on integers.
pub(super) fn urls(settings: &Settings, recorder: &mut Recorder) -> Result<()> {
    let race =
        Race { source: &KeySource::Urls(settings.seed()), ..settings.race(&[Mixed, Remove]) };
    let sizes = settings.sizes(
        &[1000, 10_000, 100_000, 1_000_000],
        &[1000, 10_000, 100_000, 1_000_000, 10_000_000],
    );
    sizes.iter().try_for_each(|&size| run(recorder, race, settings.request(size, settings.rate())))
}

/// Time and memory of filters that start small, against the keys that they grow to hold.
pub(super) fn growth(settings: &Settings, recorder: &mut Recorder) -> Result<()> {
    const SIZES: &[u64] = &[GROWTH_START, 10_000, 100_000, 1_000_000, 5_000_000];
    let race = settings.race(&[Mixed, Remove]);
    let sizes = settings.sizes(SIZES, SIZES);
    sizes.iter().try_for_each(|&size| run(recorder, race, settings.request(size, settings.rate())))
}

fn run(recorder: &mut Recorder, race: Race<'_>, request: Request) -> Result<()> {
    let trials = recorder.trials(request, race.source)?;
    recorder.race(race, &trials)
}

/// Memory against time, each subject sized so that its measured rate is the same.
pub(super) fn tradeoff(settings: &Settings, recorder: &mut Recorder) -> Result<()> {
    let target = settings.request(settings.size(1_000_000, 10_000_000), settings.rate());
    let trials = recorder.trials(target, &settings.source)?;
    let calibrated = |trial: &Trial<'_>| stop::guard(|| calibrate(trial, settings));
    let requests: Vec<_> = trials.par_iter().with_max_len(1).map(calibrated).collect();
    let mut entrants = Vec::new();
    for (trial, request) in trials.into_iter().zip(requests) {
        match request {
            Ok(request) => entrants.push(Trial { request, ..trial }),
            Err(error) => recorder.record([trial.blank.failed(&error)])?,
        }
    }
    let race = Race { most_probes: settings.probes(target.rate), ..settings.race(&[Mixed]) };
    recorder.race(race, &entrants)
}

/// The request that gives the smallest filter whose measured rate meets the trial's.
fn calibrate(trial: &Trial<'_>, settings: &Settings) -> Result<Request> {
    let (target, mut request) = (trial.request.rate, trial.request);
    let mut tried = Vec::new();
    for _ in 0..3 {
        let probes = settings.probes(target / 10.0);
        let measured = rates::measure(trial.subject, request, trial.source, probes)?;
        tried.push((request, measured));
        // Only a clear difference is worth another try: a few hits say little.
        let rate = measured.rate;
        let is_off = rate.low > target * RATE_TOLERANCE || rate.high < target / RATE_TOLERANCE;
        let Some(rate) = rate.value.filter(|_| is_off) else { break };
        request.rate = (request.rate * target / rate).min(0.9);
    }
    let least = tried.iter().map(|(_, measured)| measured.rate.at_most()).fold(1.0, f64::min);
    tried.retain(|(_, measured)| !measured.rate.misses(target));
    tried.sort_by_key(|(_, measured)| measured.bytes);
    ensure!(!tried.is_empty(), "cannot get below a rate of {}", show::rate(least));
    Ok(tried[0].0)
}

/// Time against threads, on filters past the cache.
pub(super) fn threads(settings: &Settings, recorder: &mut Recorder) -> Result<()> {
    let cores = machine::cores();
    let doublings = (0..).map(|power| 1 << power).take_while(|&threads| threads < cores);
    let mut counts: Vec<usize> = doublings.chain([cores]).collect();
    if counts.len() > 3 && settings.by_profile(true, false) {
        counts = vec![1, counts[counts.len() / 2], cores];
    }
    let pools = counts.iter().map(|&threads| ThreadPoolBuilder::new().num_threads(threads).build());
    let pools = pools.collect::<Result<Vec<_>, _>>()?;
    let calls: Vec<_> = pools.iter().map(Call::parallel).collect();
    let race = Race { calls: &calls, rounds: settings.by_profile(3, 7), ..settings.race(&[Mixed]) };
    let sizes = settings.sizes(&[settings.past_the_cache()], &[100_000_000]);
    sizes.iter().try_for_each(|&size| run(recorder, race, settings.request(size, settings.rate())))
}

/// The same race with huge pages and without.
pub(super) fn pages(settings: &Settings, recorder: &mut Recorder) -> Result<()> {
    let request = settings.request(settings.size(10_000_000, 100_000_000), settings.rate());
    let mut trials = recorder.trials(request, &settings.source)?;
    if !pages::are_granted() {
        let cause = anyhow::anyhow!("this system gives no huge pages");
        return recorder.record(trials.iter().map(|trial| trial.blank.failed(&cause)));
    }
    let mut race_with = |pages| {
        trials.iter_mut().for_each(|trial| trial.blank.pages = Some(pages));
        recorder.race(settings.race(&[Mixed]), &trials)
    };
    race_with(Pages::Huge)?;
    pages::without(|| race_with(Pages::Small))?
}
