//! Picking rows, and writing their figures.

use bloomlab_input::show;

use super::document::Table;
use crate::results::{Estimate, Experiment, Metric, Mode, Name, Row};
use crate::subjects::{self, Family, Subject};

/// Each family, with its name in files and its name in titles.
pub(super) const FAMILIES: [(Family, &str, &str); 3] = [
    (Family::Blocked, "blocked", "blocked filters"),
    (Family::Classic, "classic", "classic filters"),
    (Family::Counting, "counting", "filters that delete"),
];

/// Some of the rows.
#[derive(Clone)]
pub(super) struct Rows<'a>(Vec<&'a Row>);

impl<'a> Rows<'a> {
    pub fn new(rows: &'a [Row]) -> Self {
        Self(rows.iter().collect())
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &'a Row> {
        self.0.iter().copied()
    }

    pub fn first(&self) -> Option<&'a Row> {
        self.0.first().copied()
    }

    pub fn only(&self, keep: impl Fn(&Row) -> bool) -> Self {
        Self(self.iter().filter(|row| keep(row)).collect())
    }

    /// The figures of one experiment, without its failures.
    pub fn of(&self, experiment: Experiment) -> Self {
        self.only(|row| row.experiment == experiment && row.estimate().is_some())
    }

    pub fn metric(&self, metric: Metric) -> Self {
        self.only(|row| row.metric == metric)
    }

    pub fn mode(&self, mode: Mode) -> Self {
        self.only(|row| row.mode == Some(mode))
    }

    pub fn family(&self, family: Family) -> Self {
        self.only(|row| row.subject().family == family)
    }

    /// The rows of each subject that has any, in the catalog's order.
    pub fn by_subject(&self) -> impl Iterator<Item = (&'static Subject, Self)> {
        let rows = subjects::ALL.iter().map(|it| (it, self.only(|row| row.subject == it.name)));
        rows.filter(|(_, rows)| !rows.0.is_empty())
    }

    /// The rows with each value of `key`, in the order in which the values first occur.
    pub fn by<K: PartialEq>(&self, key: impl Fn(&Row) -> K) -> Vec<(K, Self)> {
        let mut groups: Vec<(K, Self)> = Vec::new();
        for row in self.iter() {
            let key = key(row);
            match groups.iter_mut().find(|(known, _)| *known == key) {
                Some((_, rows)) => rows.0.push(row),
                None => groups.push((key, Self(vec![row]))),
            }
        }
        groups
    }

    /// The row with the lowest figure.
    pub fn least(&self) -> Option<&'a Row> {
        self.iter().min_by(|a, b| figure(a).total_cmp(&figure(b)))
    }

    /// The faster mode at each capacity.
    pub fn best_mode(&self) -> Self {
        Self(self.by(|row| row.capacity).iter().filter_map(|(_, rows)| rows.least()).collect())
    }

    /// A line for each subject and mode, and a column for each name that `column` gives.
    pub fn pivot(
        &self,
        caption: &str,
        column: impl Fn(&Row) -> String,
        cell: impl Fn(&Row) -> String,
    ) -> Table {
        let columns: Vec<_> = self.by(&column).into_iter().map(|(name, _)| name).collect();
        let mut lines = Vec::new();
        for (subject, rows) in self.by_subject() {
            let modes = rows.by(|row| row.mode);
            for (mode, rows) in &modes {
                let label = match mode {
                    Some(mode) if modes.len() > 1 => format!("{}, {}", subject.name, Name(mode)),
                    _ => subject.name.into(),
                };
                let find = |name: &String| rows.iter().find(|row| column(row) == *name);
                let cells = columns.iter().map(|name| find(name).map_or_else(String::new, &cell));
                lines.push([label].into_iter().chain(cells).collect());
            }
        }
        Table::new(caption, ["Subject".into()].into_iter().chain(columns), lines)
    }
}

/// A row's value, or else its upper bound.
pub(super) fn figure(row: &Row) -> f64 {
    row.estimate().map_or(f64::INFINITY, Estimate::at_most)
}

/// `2.1 (2.05–2.2)`.
pub(super) fn time(row: &Row) -> String {
    with_spread(row, show::number)
}

/// `1.01% (0.95%–1.07%)`, or `< 3.8e-7`.
pub(super) fn rate(row: &Row) -> String {
    with_spread(row, show::rate)
}

fn with_spread(row: &Row, show: fn(f64) -> String) -> String {
    match row.estimate() {
        Some(Estimate { value: Some(value), low, high }) if low < high => {
            format!("{} ({}–{})", show(value), show(low), show(high))
        }
        Some(Estimate { value: Some(value), .. }) => show(value),
        _ => format!("< {}", show(figure(row))),
    }
}

/// `10 M random keys at 1%`.
pub(super) fn request(row: &Row) -> String {
    let keys = match row.keys.as_str() {
        "file" => "keys from the file".into(),
        "urls" => "URLs".into(),
        shape => format!("{shape} keys"),
    };
    let keys: String = if row.capacity == 1 { keys.replacen("keys", "key", 1) } else { keys };
    format!("{} {keys} at {}", show::count(row.capacity), show::rate(row.rate))
}
