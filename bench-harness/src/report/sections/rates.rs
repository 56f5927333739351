//! The section on whether a filter delivers the rate asked for.

use bloomlab_input::show;

use super::groups::{self, Panel};
use crate::report::chart::{self, Axis, Chart, Scale, Series};
use crate::report::document::{Part, Section};
use crate::report::findings::Findings;
use crate::report::rows::{Rows, figure};
use crate::report::{tables, words};
use crate::results::{Experiment, Row};
use crate::subjects::Subject;
use crate::table::{Cell, Table};

pub(super) fn section(findings: &Findings<'_>) -> Option<Section> {
    let sizing = findings.rows.of(Experiment::Sizing);
    let main_keys = sizing.first().map(|row| &row.keys);
    let by_size = sizing.only(|row| Some(&row.keys) == main_keys).by(|row| row.rate);

    let mut parts = vec![Part::table(misses(&sizing))];
    parts.extend(by_size.iter().map(|(rate, rows)| across_sizes(*rate, rows)));
    if let Some(other) = sizing.iter().find(|row| Some(&row.keys) != main_keys) {
        parts.push(across_shapes(other, &sizing));
    }
    parts.push(overfill(&findings.rows.of(Experiment::Overfill)));
    Section::new("Rate delivered", "Do you get the rate that you ask for?", answer(&sizing), parts)
}

fn is_missed(row: &Row) -> bool {
    figure(row).misses(row.rate)
}

fn answer(sizing: &Rows<'_>) -> String {
    let (missed, kept): (Vec<_>, Vec<_>) =
        sizing.by_subject().partition(|(_, rows)| rows.iter().any(is_missed));
    let names = |subjects: Vec<(&Subject, _)>| words::list(subjects.iter().map(|(it, _)| it.name));
    let mut sentences = Vec::new();
    if !kept.is_empty() {
        sentences.push(format!("With {}, no size or shape of key clearly missed it.", names(kept)));
    }
    if !missed.is_empty() {
        sentences.push(format!("It was missed by {}.", names(missed)));
    }
    let unverified = sizing.iter().filter(|row| !is_missed(row) && !figure(row).confirms(row.rate));
    if let Some(rate) = unverified.map(|row| row.rate).reduce(f64::max) {
        sentences
            .push(format!("At {}, some had too few hits to verify the rate.", show::rate(rate)));
    }
    sentences.join(" ")
}

fn misses(sizing: &Rows<'_>) -> Table {
    let excess = |row: &Row| figure(row).at_most() / row.rate;
    let worst = |(subject, rows): (_, Rows<'_>)| {
        let row = rows.iter().max_by(|a, b| excess(a).total_cmp(&excess(b)))?;
        let rate = Cell::rate(figure(row)).without_interval();
        Some(vec![
            Cell::subject(subject),
            Cell::words(words::request(row)),
            rate,
            Cell::figure(words::times(excess(row))),
        ])
    };
    let headers = ["Subject", "Asked for", "Rate measured", "Times the rate asked"];
    Table::new(
        "Each subject's worst miss",
        headers,
        sizing.only(is_missed).by_subject().filter_map(worst),
    )
}

/// Two panels of rate against `x`, with a guide at the rate asked for.
fn panels(
    name: &str,
    title: &str,
    rows: &Rows<'_>,
    axis: &Axis,
    x: impl Fn(&Row) -> f64,
) -> [Chart; 2] {
    let asked = rows.first().map_or(1.0, |row| row.rate);
    groups::by_deleting(rows).map(|Panel { file, title: kind, rows }| {
        let mut series = Series::each(&rows, &x, figure);
        series.push(chart::level("asked for", asked, &rows, &x));
        Chart::lines(
            format!("{name}-{file}"),
            format!("{title}: {kind}"),
            axis.clone(),
            chart::RATE,
            series,
        )
    })
}

fn across_sizes(rate: f64, rows: &Rows<'_>) -> Part {
    let asked = show::rate(rate);
    Part::new(
        "Each library does its own sizing, and small filters are averaged over many. Above the dashed \
         line it misses the rate; far below, it spends more memory than it needs. A hollow mark is \
         an upper bound: no probe hit.",
        panels(&format!("sizing-{rate:e}"), &format!("Asked for {asked}"), rows, &chart::KEYS, chart::capacity),
        [tables::rates("Rate measured", &rows.by_size(), words::size)],
    )
    .folded(format!("Does {asked} hold at every size?"))
}

fn across_shapes(asked: &Row, sizing: &Rows<'_>) -> Part {
    let rows = sizing.only(|row| (row.capacity, row.rate) == (asked.capacity, asked.rate));
    let caption =
        format!("Rate measured, for {} at {}", words::size(asked), show::rate(asked.rate));
    let table = tables::rates(caption, &rows, |row| words::capital(&words::shape(row)));
    Part::new("A weak hash shows as a rate that depends on the shape.", [], [table])
        .folded("Does it hold for every shape of key?")
}

fn overfill(rows: &Rows<'_>) -> Part {
    let Some(first) = rows.first() else { return Part::default() };
    let text = format!(
        "Filters built for {} are given up to ten times as many. A line that stops short is a filter \
         that refused keys. The expiring filter keeps its rate by forgetting.",
        words::request(first),
    );
    let axis = Axis::new("keys inserted, in capacities", Scale::Log);
    let table = tables::rates("Rate measured", rows, |row| format!("{}× capacity", row.load));
    Part::new(text, panels("overfill", "Past capacity", rows, &axis, |row| row.load), [table])
        .folded("What happens past capacity?")
}
