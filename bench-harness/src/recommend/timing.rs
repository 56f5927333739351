//! The second pass: a race of the subjects that fit, at the size that is needed.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bloomlab_input::show;
use rayon::ThreadPoolBuilder;

use super::needs::Needs;
use super::sizing::{self, MOST_PROBES, Sizing};
use crate::choice::Candidate;
use crate::estimate::Estimate;
use crate::keys::KeySource;
use crate::memory;
use crate::results::Metric;
use crate::subjects::{Job, Mode, Request};
use crate::timing::{Call, Figures, Race};

/// Larger jobs are timed on at most this many keys, which is past most caches.
const MOST_KEYS: u64 = 40_000_000;
/// The same for growing filters, whose whole fill has to be timed.
const MOST_GROWING_KEYS: u64 = 10_000_000;

/// The most memory that the subjects take between them.
const MOST_BYTES: u64 = 4_000_000_000;

/// A subject that did the job.
pub(super) struct Timed {
    /// At its best way of calling.
    pub best: Candidate,
    /// With one call a key.
    pub single: Candidate,
    /// The K to put in its constructor.
    pub k: usize,
}

/// Races the subjects, and returns the number of keys that they were timed on, with their figures.
/// Those that fail join `left_out`.
pub(super) fn time_all(
    needs: &Needs,
    sized: &[Sizing],
    source: &KeySource,
    left_out: &mut Vec<String>,
) -> Result<(u64, Vec<Timed>)> {
    let keys = keys_to_time(needs.capacity(), sized, source, memory::for_filters().min(MOST_BYTES));
    let threads = usize::from(needs.threads);
    let pool =
        (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build()).transpose()?;
    let calls: Vec<_> =
        Call::SERIAL.iter().copied().chain(pool.as_ref().map(Call::parallel)).collect();
    let race = Race {
        source,
        metrics: if needs.delete { &[Metric::Mixed, Metric::Remove] } else { &[Metric::Mixed] },
        calls: &calls,
        rounds: 7,
        sample: Duration::from_millis(2),
        most_probes: MOST_PROBES / 4 / source.slowness(),
    };
    let entrants: Vec<_> =
        sized.iter().map(|it| (it.subject, Request::new(keys, it.asked))).collect();

    let mut timed = Vec::new();
    for (sized, figures) in sized.iter().zip(race.run(&entrants)) {
        match figures.and_then(|figures| judge(needs, *sized, keys, &figures)) {
            Ok(it) => timed.push(it),
            Err(error) => left_out.push(format!("{}: {error:#}", sized.subject.name)),
        }
    }
    Ok((keys, timed))
}

/// The capacity needed, or less if there is not the time or the memory for all subjects at once.
fn keys_to_time(capacity: u64, sized: &[Sizing], source: &KeySource, bytes: u64) -> u64 {
    let grows = sized.iter().any(|it| it.subject.job == Job::Growing);
    let most_keys = if grows { MOST_GROWING_KEYS } else { MOST_KEYS } / source.slowness();
    let fits = |capacity| {
        let each =
            sized.iter().map(|it| it.subject.most_bytes(Request::new(capacity, it.asked), source));
        capacity <= most_keys && each.sum::<u64>() <= bytes
    };
    sizing::scaled_down(capacity, fits)
}

/// Holds a subject to the rate and the memory that it showed in the race.
fn judge(needs: &Needs, sized: Sizing, keys: u64, figures: &Figures) -> Result<Timed> {
    let Sizing { subject, asked, rate, .. } = sized;
    figures.rate.map_or(Ok(()), |rate| sizing::check_rate(rate, asked))?;
    let bytes = if keys == needs.capacity() { figures.bytes as u64 } else { sized.bytes };
    ensure!(needs.max_memory.is_none_or(|most| bytes <= most), "needs {}", show::bytes(bytes));

    let candidate = |allows: fn(Mode) -> bool| {
        let least = |metric| {
            let times = figures.times.iter().filter(|it| it.metric == metric && allows(it.mode));
            times.map(|it| it.nanos).min_by(|a: &Estimate, b| a.at_most().total_cmp(&b.at_most()))
        };
        let (lookup, insert) =
            least(Metric::Mixed).zip(least(Metric::Insert)).context("was not timed")?;
        anyhow::Ok(Candidate {
            subject,
            asked,
            rate,
            bytes,
            lookup,
            insert,
            remove: least(Metric::Remove),
        })
    };
    Ok(Timed {
        best: candidate(|_| true)?,
        single: candidate(|mode| mode == Mode::Single)?,
        k: figures.k,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::subjects;

    #[test]
    fn a_job_is_timed_on_as_many_keys_as_fit_in_memory() {
        let subject = subjects::find("hash-set").unwrap();
        let sized = [Sizing { subject, asked: 0.01, bytes: 0, rate: Estimate::exact(0.0) }];
        let keys = |source| keys_to_time(8_000_000, &sized, &source, 200_000_000);
        assert_eq!(keys(KeySource::Random(1)), 8_000_000);
        assert_eq!(keys(KeySource::Urls(1)), 1_000_000);
    }
}
