//! What the rows show when they are set against each other: who meets the rate, and who leads.

use std::collections::HashMap;

use super::rows::{Rows, conditions, figure};
use crate::choice::{self, Candidate};
use crate::estimate::Estimate;
use crate::results::{Experiment, Metric, Row};
use crate::subjects::{Job, Role, Subject};
use crate::table::Standing;

/// The first screen is about the size that is nearest to this.
pub(super) const HEADLINE_KEYS: f64 = 1e7;

/// Sizes that are tuned to a measured rate are good to about a hundredth.
const CLEARLY_LARGER: f64 = 1.03;

/// The figures of a run.
pub(super) struct Findings<'a> {
    pub rows: Rows<'a>,
    /// The rows that have a note in place of a figure.
    pub failures: Vec<&'a Row>,
    /// The rates of filters at their capacity, by subject and by the bits of the rate asked for.
    rates: HashMap<(&'a str, u64), Vec<&'a Row>>,
}

/// One of ours, and the best peer for its job under the same conditions.
#[derive(Clone, Copy)]
pub(super) struct Contest<'a> {
    pub ours: &'a Row,
    pub peer: &'a Row,
}

impl Contest<'_> {
    /// How many times as fast ours is.
    pub fn ratio(self) -> f64 {
        figure(self.peer).at_most() / figure(self.ours).at_most()
    }

    pub fn standing(self) -> Standing {
        let (ours, peer) = (figure(self.ours), figure(self.peer));
        match (ours.clearly_below(peer), peer.clearly_below(ours)) {
            (true, _) => Standing::Ahead,
            (_, true) => Standing::Behind,
            _ => Standing::Level,
        }
    }
}

impl<'a> Findings<'a> {
    pub fn new(all: &'a [Row]) -> Self {
        let (rows, mut rates) = (Rows::from_iter(all), HashMap::<_, Vec<_>>::new());
        for row in rows.metric(Metric::Rate).iter().filter(|row| row.load == 1.0) {
            rates.entry((row.subject.as_str(), row.rate.to_bits())).or_default().push(row);
        }
        Self { rows, failures: all.iter().filter(|row| row.estimate().is_none()).collect(), rates }
    }

    /// The measured rate of the filter that `row` is about.
    pub fn rate(&self, row: &Row) -> Option<Estimate> {
        let nearest = self.nearest_rate(row)?;
        (nearest.capacity == row.capacity && nearest.keys == row.keys).then(|| figure(nearest))
    }

    /// Release 0.1.0 did not measure the rate of the filters that it timed, so for its results this
    /// is another experiment's, at the nearest size.
    fn nearest_rate(&self, row: &Row) -> Option<&'a Row> {
        let is_tuned = |row: &Row| row.experiment == Experiment::Tradeoff;
        let rates = self.rates.get(&(row.subject.as_str(), row.rate.to_bits()))?;
        rates.iter().copied().filter(|other| is_tuned(other) == is_tuned(row)).min_by_key(|other| {
            let distance = other.capacity.abs_diff(row.capacity);
            (other.keys != row.keys, distance, other.experiment != row.experiment)
        })
    }

    /// Whether the filter that `row` is about clearly missed its rate, and so did an easier job.
    pub fn misses_rate(&self, row: &Row) -> bool {
        self.nearest_rate(row).is_some_and(|rate| figure(rate).misses(row.rate))
    }

    /// The times against size, at every rate, with those of the growing filters.
    pub fn timings(&self) -> Rows<'a> {
        let fixed = self.rows.of(Experiment::Throughput);
        let is_missing = |it: &Subject| it.job == Job::Growing || fixed.first().is_none();
        let grown = self.rows.of(Experiment::Growth).subjects(is_missing);
        let is_repeat = |row: &Row| {
            let same = |it: &Row| {
                (&it.subject, it.capacity, it.rate) == (&row.subject, row.capacity, row.rate)
            };
            grown.iter().any(same)
        };
        fixed
            .iter()
            .filter(|row| !is_repeat(row))
            .chain(grown.iter())
            .filter(|row| row.mode.is_some())
            .collect()
    }

    /// The [`timings`](Self::timings) at the first rate.
    pub fn main_timings(&self) -> Rows<'a> {
        self.timings().by(|row| row.rate).into_iter().next().unwrap_or_default().1
    }

    /// The times that the first screen is about: one size of the fixed filters, and one of those
    /// that grow.
    pub fn headline(&self) -> Rows<'a> {
        let mut timings = self.main_timings();
        if timings.first().is_none() {
            timings = self.rows.of(Experiment::Tradeoff).only(|row| row.mode.is_some());
        }
        let groups = timings.by(|row| row.experiment);
        let nearest: Vec<_> =
            groups.iter().map(|(_, rows)| nearest_size(rows, HEADLINE_KEYS)).collect();
        nearest.iter().flat_map(Rows::iter).collect()
    }

    /// `ours` against the fastest peer among `rows` that does its job and meets the rate.
    pub fn contest(&self, ours: &'a Row, rows: &Rows<'a>) -> Option<Contest<'a>> {
        let subject = Some(ours.subject()).filter(|it| it.ours)?;
        let is_rival = |it: &Subject| {
            !it.ours
                && it.role == Role::Filter
                && (it.job, it.deletes) == (subject.job, subject.deletes)
        };
        let alike = rows.only(|row| conditions(row) == conditions(ours));
        let peer = alike.subjects(is_rival).only(|row| !self.misses_rate(row)).least()?;
        Some(Contest { ours, peer })
    }

    /// The fastest of `rows` that meets its rate. A tie goes to the smaller.
    pub fn fastest(&self, rows: &Rows<'a>) -> Option<&'a Row> {
        let sound = rows.only(|row| !self.misses_rate(row)).best_mode();
        choice::smallest_of_fastest(sound.iter(), |row| (figure(row), row.bytes))
    }

    /// What there is to choose from among `rows`, which are times at one size.
    pub fn candidates(&self, rows: &Rows<'a>) -> Vec<Candidate> {
        let candidate = |(_, rows): (_, Rows<'a>)| {
            let best = |metric| rows.metric(metric).least();
            let lookup = best(Metric::Mixed).filter(|row| !self.misses_rate(row))?;
            let subject = lookup.subject();
            let rate = match subject.role {
                Role::Filter => self.rate(lookup).unwrap_or(Estimate::exact(lookup.rate)),
                Role::Exact => Estimate::exact(0.0),
                Role::Static | Role::Floor => return None,
            };
            Some(Candidate {
                subject,
                asked: lookup.rate,
                rate,
                bytes: lookup.bytes,
                lookup: figure(lookup),
                insert: figure(best(Metric::Insert)?),
                remove: best(Metric::Remove).map(figure),
            })
        };
        rows.by(|row| (&row.subject, row.rate)).into_iter().filter_map(candidate).collect()
    }
}

/// The rows at the capacity whose ratio to `keys` is nearest to 1.
pub(super) fn nearest_size<'a>(rows: &Rows<'a>, keys: f64) -> Rows<'a> {
    let distance = |capacity: u64| (capacity as f64 / keys).ln().abs();
    let sizes = rows.by(|row| row.capacity).into_iter();
    sizes.min_by(|(a, _), (b, _)| distance(*a).total_cmp(&distance(*b))).unwrap_or_default().1
}

/// Whether `row`'s filter is smaller than `other`'s by more than their sizing can explain.
pub(super) fn is_clearly_smaller(row: &Row, other: &Row) -> bool {
    CLEARLY_LARGER * (row.bytes as f64) < other.bytes as f64
}

/// The rows of our major variants. Failing those, all of ours; failing those, all.
pub(super) fn featured<'a>(rows: &Rows<'a>) -> Rows<'a> {
    let choices = [rows.subjects(|it| it.ours && !it.minor), rows.subjects(|it| it.ours)];
    choices.into_iter().find(|rows| rows.first().is_some()).unwrap_or_else(|| rows.clone())
}
