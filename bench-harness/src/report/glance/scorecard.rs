//! The table of our variants, each beside the best peer for its job.

use bloomlab_input::show;

use crate::report::findings::{Findings, featured};
use crate::report::rows::Rows;
use crate::report::{tables, words};
use crate::results::{Metric, Row};
use crate::subjects::{GROWTH_START, Job, Role};
use crate::table::{Cell, Table};

const HEADERS: [&str; 8] = [
    "Variant",
    "Rate asked",
    "Rate measured",
    "Bits a key",
    "Above the bound",
    "Lookups, M/s",
    "Inserts, M/s",
    "Removes, M/s",
];

pub(super) fn table(findings: &Findings<'_>) -> Option<Table> {
    let all = findings.headline();
    let shown = featured(&all);
    let lines = shown.by_subject().filter_map(|(_, rows)| line(findings, &rows, &all));
    Some(Table::new(caption(&shown)?, HEADERS, lines))
}

fn line<'a>(findings: &Findings<'a>, rows: &Rows<'a>, all: &Rows<'a>) -> Option<Vec<Cell>> {
    let first = rows.first()?;
    let rate = findings.rate(first);
    let mut measured = rate.map(|rate| Cell::rate(rate).without_interval()).unwrap_or_default();
    if findings.misses_rate(first) {
        measured = measured.with_aside("too high");
    } else if rate.is_some_and(|rate| !rate.confirms(first.rate)) {
        measured = measured.with_aside("too low to verify");
    }
    let mut cells = vec![
        Cell::subject(first.subject()),
        Cell::figure(show::rate(first.rate)),
        measured,
        Cell::figure(words::bits(first)),
        above_the_bound(first).unwrap_or_default(),
    ];
    cells.extend([Metric::Mixed, Metric::Insert, Metric::Remove].map(|metric| {
        let best = rows.metric(metric).least();
        best.map(|row| tables::beside_peer(findings, row, all)).unwrap_or_default()
    }));
    Some(cells)
}

/// No filter that promises a rate can have fewer than log₂(1 / rate) bits a key.
fn above_the_bound(row: &Row) -> Option<Cell> {
    let excess = row.bits_per_key() / -row.rate.log2() - 1.0;
    (row.subject().role != Role::Floor).then(|| Cell::figure(format!("{:+.0}%", 100.0 * excess)))
}

fn caption(rows: &Rows<'_>) -> Option<String> {
    let grown = rows.subjects(|it| it.job == Job::Growing).first();
    let first = rows.subjects(|it| it.job != Job::Growing).first().or(grown)?;
    let growth = grown.map_or_else(String::new, |row| {
        let start = show::count(GROWTH_START.min(row.capacity));
        format!(" (the growing forms: from {start} to {})", show::count(row.capacity))
    });
    Some(format!(
        "{} {}{growth}, on one thread, in batches for every library that is faster so. Rates are \
         of false positives. M/s is millions of keys a second. Below it is the ratio to the best peer \
         for the same job, with ≈ if the samples are too close or too spread to call. The information bound is {:.1} bits a key.",
        show::count(first.capacity),
        words::shape(first),
        -first.rate.log2(),
    ))
}
