//! The sections on time.

use bloomlab_input::show;

use super::axis::Scale;
use super::chart::{Chart, Line, Series};
use super::document::{Part, Section, Table};
use super::select::{self, FAMILIES, Rows};
use crate::results::{Estimate, Metric, Mode, Name, Row};

const TIME_AXIS: (&str, Scale) = ("nanoseconds a key", Scale::Log);

/// A metric's name in titles, and what its charts show.
fn describe(metric: Metric) -> (&'static str, &'static str) {
    match metric {
        Metric::Insert => ("Inserts", "Inserts of new keys, while the filter fills."),
        Metric::Hit => ("Hits", "Lookups of members only."),
        Metric::Miss => ("Misses", "Lookups of absent keys only."),
        Metric::Latency => (
            "Latency",
            "Lookups that each wait for the answer before, so that cache misses do not overlap, unless the CPU guesses a branch on it.",
        ),
        Metric::Remove => ("Removes", "Removes of members, from a filter that starts full."),
        _ => (
            "Lookups",
            "Lookups, half of them hits, in random order. Lower is faster, and dotted lines mark the caches.",
        ),
    }
}

pub(super) fn throughput(rows: &Rows<'_>, caches: &[(String, u64)]) -> Option<Section> {
    let first_rate = rows.first()?.rate;
    let (main, others) =
        (rows.only(|row| row.rate == first_rate), rows.only(|row| row.rate != first_rate));
    let parts = [
        (&main, Metric::Mixed),
        (&main, Metric::Insert),
        (&main, Metric::Hit),
        (&main, Metric::Miss),
        (&main, Metric::Latency),
        (&others, Metric::Mixed),
        (&others, Metric::Insert),
    ];
    let parts = parts.into_iter().flat_map(|(rows, metric)| against_size(rows, metric, caches));
    Section::new("How fast is it, from the first cache to memory?", parts)
}

/// A part for each rate at which `metric` was timed.
pub(super) fn against_size(rows: &Rows<'_>, metric: Metric, caches: &[(String, u64)]) -> Vec<Part> {
    let (what, text) = describe(metric);
    let part = |(rate, rows): (f64, Rows<'_>)| {
        let at = show::rate(rate);
        let charts = FAMILIES.map(|(family, name, title)| Chart {
            marks: caches.iter().map(|(level, bytes)| (level.clone(), *bytes as f64)).collect(),
            ..Chart::new(
                format!("{}-{name}-{rate:e}", Name(metric)),
                format!("{what} at {at}: {title}"),
                ("filter size", Scale::Bytes),
                TIME_AXIS,
                by_size(&rows.family(family)),
            )
        });
        let caption = format!("{} at {at}, in nanoseconds a key, by capacity", what.to_lowercase());
        let table = rows.pivot(&caption, |row| show::count(row.capacity), select::time);
        Part::new(format!("{text} The rate asked for is {at}."), charts, table)
    };
    rows.metric(metric).by(|row| row.rate).into_iter().map(part).collect()
}

/// Ours in both modes, and each peer in its better one.
fn by_size(rows: &Rows<'_>) -> Vec<Series> {
    let mut all = Vec::new();
    for (subject, rows) in rows.by_subject() {
        let series = |rows: &Rows<'_>| Series::of(subject, rows, |row| row.bytes as f64);
        if subject.ours && rows.mode(Mode::Batch).first().is_some() {
            for (mode, line) in [(Mode::Batch, Line::Solid), (Mode::Single, Line::Dashed)] {
                let label = format!("{}, {}", subject.name, Name(mode));
                all.push(Series { label, line, ..series(&rows.mode(mode)) });
            }
        } else {
            all.push(series(&rows.best_mode()));
        }
    }
    all
}

pub(super) fn tradeoff(rows: &Rows<'_>) -> Option<Section> {
    let lookups = rows.metric(Metric::Mixed);
    let chart = |name: &str, title: &str, rows: &Rows<'_>| {
        let point = |(subject, rows): (_, Rows<'_>)| {
            Series::of(subject, &rows.best_mode(), Row::bits_per_key)
        };
        let mut series: Vec<_> = rows.by_subject().map(point).collect();
        series.push(Series::guide("frontier", frontier(&series)));
        let chart =
            Chart::new(name.into(), title.into(), ("bits a key", Scale::Log), TIME_AXIS, series);
        Chart { names_at_points: true, ..chart }
    };
    let charts = [
        chart("tradeoff-best", "Lookups, in batches where there are any", &lookups),
        chart("tradeoff-single", "Lookups, one call a key", &lookups.mode(Mode::Single)),
        chart(
            "tradeoff-insert",
            "Inserts, in batches where there are any",
            &rows.metric(Metric::Insert),
        ),
    ];
    let line = |(subject, rows): (&crate::subjects::Subject, Rows<'_>)| {
        let best = |rows: Rows<'_>| rows.least().map_or_else(String::new, select::time);
        let rate = rows.metric(Metric::Rate).first()?;
        Some(vec![
            subject.name.into(),
            show::number(rate.bits_per_key()),
            select::rate(rate),
            best(rows.metric(Metric::Mixed)),
            best(rows.metric(Metric::Mixed).mode(Mode::Single)),
            best(rows.metric(Metric::Insert)),
        ])
    };
    let header = ["Subject", "Bits a key", "Rate", "Lookup, ns", "Single lookup, ns", "Insert, ns"];
    let table =
        Table::new("size and time at equal rate", header, rows.by_subject().filter_map(line));
    let text = format!(
        "Each subject is sized until it measures the same rate, or as near below it as it can get: {}. \
         No subject is both smaller and faster than one on the frontier.",
        select::request(lookups.first()?),
    );
    Section::new("Which gives the most for its memory and time?", [Part::new(text, charts, table)])
}

/// Steps down through the points that no other point beats on both axes.
fn frontier(series: &[Series]) -> Vec<(f64, f64)> {
    let mut points: Vec<_> =
        series.iter().flat_map(|it| &it.points).map(|(x, y)| (*x, y.at_most())).collect();
    points.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let mut steps: Vec<(f64, f64)> = Vec::new();
    for (x, y) in points {
        match steps.last() {
            None => steps.push((x, y)),
            Some(&(_, lowest)) if y < lowest => steps.extend([(x, lowest), (x, y)]),
            Some(_) => {}
        }
    }
    steps
}

pub(super) fn threads(rows: &Rows<'_>) -> Option<Section> {
    let mut charts = Vec::new();
    for ((capacity, metric), rows) in rows.by(|row| (row.capacity, row.metric)) {
        let what = format!("{} on {} keys", describe(metric).0, show::count(capacity));
        let mut series = Series::each(&rows, |row| row.threads as f64);
        for (_, y) in series.iter_mut().flat_map(|series| &mut series.points) {
            let speed = |nanos: f64| 1000.0 / nanos.max(1e-3);
            *y = Estimate { value: y.value.map(speed), low: speed(y.high), high: speed(y.low) };
        }
        let (x, y) = (("threads", Scale::Whole), ("million keys a second", Scale::Linear));
        let chart =
            Chart::new(format!("threads-{}-{capacity}", Name(metric)), what.clone(), x, y, series);
        charts.push(chart);
    }
    let column = |row: &Row| {
        format!("{}, {}, {} threads", show::count(row.capacity), Name(row.metric), row.threads)
    };
    let table = rows.pivot("nanoseconds a key, over all threads", column, select::time);
    let text = "All threads work on one filter; higher is faster. The plain filters split each batch with rayon. \
                The shared and atomic ones take calls from any thread at any time.";
    Section::new("Does it scale with threads?", [Part::new(text, charts, table)])
}
