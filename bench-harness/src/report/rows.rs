//! Picking rows out of the results.

use crate::estimate::Estimate;
use crate::results::{Experiment, Metric, Row};
use crate::subjects::{self, Mode, Subject};

/// Some of the rows that have a figure.
#[derive(Clone, Default)]
pub(super) struct Rows<'a>(Vec<&'a Row>);

impl<'a> FromIterator<&'a Row> for Rows<'a> {
    fn from_iter<I: IntoIterator<Item = &'a Row>>(rows: I) -> Self {
        Self(rows.into_iter().filter(|row| row.estimate().is_some()).collect())
    }
}

impl<'a> Rows<'a> {
    pub fn iter(&self) -> impl Iterator<Item = &'a Row> + Clone {
        self.0.iter().copied()
    }

    pub fn first(&self) -> Option<&'a Row> {
        self.0.first().copied()
    }

    pub fn only(&self, keep: impl Fn(&Row) -> bool) -> Self {
        Self(self.iter().filter(|row| keep(row)).collect())
    }

    pub fn of(&self, experiment: Experiment) -> Self {
        self.only(|row| row.experiment == experiment)
    }

    pub fn metric(&self, metric: Metric) -> Self {
        self.only(|row| row.metric == metric)
    }

    pub fn mode(&self, mode: Mode) -> Self {
        self.only(|row| row.mode == Some(mode))
    }

    pub fn subjects(&self, keep: impl Fn(&Subject) -> bool) -> Self {
        self.only(|row| keep(row.subject()))
    }

    /// The rows of each subject that has any, in the catalog's order.
    pub fn by_subject(&self) -> impl Iterator<Item = (&'static Subject, Self)> {
        let rows = subjects::all().map(|it| (it, self.only(|row| row.subject == it.name)));
        rows.filter(|(_, rows)| !rows.0.is_empty())
    }

    /// The rows with each value of `key`, in the order in which the values first occur.
    pub fn by<K: PartialEq>(&self, key: impl Fn(&'a Row) -> K) -> Vec<(K, Self)> {
        let mut groups: Vec<(K, Self)> = Vec::new();
        for row in self.iter() {
            let key = key(row);
            match groups.iter_mut().rfind(|(known, _)| *known == key) {
                Some((_, rows)) => rows.0.push(row),
                None => groups.push((key, Self(vec![row]))),
            }
        }
        groups
    }

    /// The same rows, from the smallest capacity up.
    pub fn by_size(&self) -> Self {
        let mut rows = self.0.clone();
        rows.sort_by_key(|row| row.capacity);
        Self(rows)
    }

    /// The row with the lowest figure.
    pub fn least(&self) -> Option<&'a Row> {
        self.iter().min_by(|a, b| figure(a).at_most().total_cmp(&figure(b).at_most()))
    }

    /// Of rows that differ only in how the subject was called, the fastest.
    pub fn best_mode(&self) -> Self {
        let groups = self.by(|row| (&row.subject, conditions(row)));
        groups.iter().filter_map(|(_, rows)| rows.least()).collect()
    }
}

/// All that two subjects' rows must share to be compared.
pub(super) fn conditions(row: &Row) -> impl PartialEq {
    (
        row.capacity,
        row.metric,
        row.rate,
        row.experiment,
        &row.keys,
        row.load,
        row.threads,
        row.pages,
    )
}

/// The figure of one of [`Rows`].
pub(super) fn figure(row: &Row) -> Estimate {
    row.estimate().expect("`Rows` holds only rows with figures")
}

/// A timed row's figure, in millions of keys a second.
pub(super) fn speed(row: &Row) -> Estimate {
    figure(row).map(|nanos| 1000.0 / nanos)
}
