//! The sections on false-positive rates.

use bloomlab_input::show;

use super::axis::Scale;
use super::chart::{Chart, Line, Series};
use super::document::{Part, Section};
use super::select::{self, FAMILIES, Rows};
use super::speed;
use crate::results::{Metric, Row};

const RATE_AXIS: (&str, Scale) = ("false-positive rate", Scale::Rate);

pub(super) fn space(rows: &Rows<'_>) -> Option<Section> {
    let measured = rows.metric(Metric::Rate);
    let charts = FAMILIES.map(|(family, name, title)| {
        // Some subjects give one filter for several rates. The lowest rate had the most probes.
        let own = measured.family(family).only(|row| {
            let same = |other: &Row| other.subject == row.subject && other.bytes == row.bytes;
            !measured.iter().any(|other| same(other) && other.rate < row.rate)
        });
        let mut series: Vec<_> = Series::each(&own, Row::bits_per_key);
        series.iter_mut().filter(|it| it.bold).for_each(|ours| ours.line = Line::None);
        for (subject, rows) in rows.metric(Metric::Model).family(family).by_subject() {
            let mut curve = Series::of(subject, &rows, Row::bits_per_key);
            curve.points.sort_by(|a, b| a.1.high.total_cmp(&b.1.high));
            series.insert(
                1.min(series.len()),
                Series { label: format!("{}, model", subject.name), marker: None, ..curve },
            );
        }
        let rates = || own.iter().map(select::figure);
        let ends = [rates().fold(0.0, f64::max), rates().fold(1.0, f64::min)];
        series.push(Series::guide("information bound", ends.map(|rate| (-rate.log2(), rate))));
        let x = ("bits a key", Scale::Linear);
        Chart::new(
            format!("space-{name}"),
            format!("Rate against size: {title}"),
            x,
            RATE_AXIS,
            series,
        )
    });
    let text = format!(
        "Each filter is built for a range of rates and filled with {} keys. Lower and further left \
         is better, and nothing can get left of the information bound, log₂(1/rate) bits a key. \
         The counting model allows for its overflow map at its largest.",
        show::count(measured.first()?.capacity),
    );
    let table = measured.pivot(
        "bits a key, and the rate measured, for each rate asked",
        |row| show::rate(row.rate),
        |row| format!("{} bits: {}", show::number(row.bits_per_key()), select::rate(row)),
    );
    Section::new("How much memory does a rate cost?", [Part::new(text, charts, table)])
}

pub(super) fn sizing(rows: &Rows<'_>) -> Option<Section> {
    let main_keys = &rows.first()?.keys;
    let by_size = rows.only(|row| row.keys == *main_keys).by(|row| row.rate);
    let mut parts: Vec<_> = by_size.iter().map(|(rate, rows)| across_sizes(*rate, rows)).collect();
    if let Some(other) = rows.iter().find(|row| row.keys != *main_keys) {
        let rows = rows.only(|row| (row.capacity, row.rate) == (other.capacity, other.rate));
        parts.push(across_shapes(other, &rows));
    }
    Section::new("Do you get the rate that you ask for?", parts)
}

fn across_sizes(rate: f64, rows: &Rows<'_>) -> Part {
    let (asked, capacity) = (show::rate(rate), |row: &Row| row.capacity as f64);
    let charts = FAMILIES.map(|(family, name, title)| {
        let mut series = Series::each(&rows.family(family), capacity);
        series.push(level("asked for", rate, rows, capacity));
        let (name, title) =
            (format!("sizing-{name}-{rate:e}"), format!("Asked for {asked}: {title}"));
        Chart::new(name, title, ("keys", Scale::Count), RATE_AXIS, series)
    });
    let text = format!(
        "Each library's own sizing call is asked for {asked}, and small filters are averaged over \
         many. Above the dashed line it misses the rate; far below, it spends more memory than needed."
    );
    let caption = format!("rate delivered when asked for {asked}, by capacity");
    Part::new(text, charts, rows.pivot(&caption, |row| show::count(row.capacity), select::rate))
}

fn across_shapes(asked: &Row, rows: &Rows<'_>) -> Part {
    let shapes: Vec<_> =
        rows.by(|row| row.keys.clone()).into_iter().map(|(shape, _)| shape).collect();
    let place = |row: &Row| shapes.iter().take_while(|shape| **shape != row.keys).count() as f64;
    let charts = FAMILIES.map(|(family, name, title)| {
        let mut series = Series::each(&rows.family(family), place);
        let middle = (series.len() as f64 - 1.0) / 2.0;
        for (i, series) in series.iter_mut().enumerate() {
            series.line = Line::None;
            series.points.iter_mut().for_each(|(x, _)| *x += 0.13 * (i as f64 - middle));
        }
        series.push(Series::guide(
            "asked for",
            [-0.5, shapes.len() as f64 - 0.5].map(|x| (x, asked.rate)),
        ));
        let x = ("shape of the keys", Scale::Names(shapes.clone()));
        Chart::new(
            format!("shapes-{name}"),
            format!("Rate by shape of key: {title}"),
            x,
            RATE_AXIS,
            series,
        )
    });
    let text = format!(
        "{} keys at {}, in each shape. A weak hash shows as a rate that depends on the shape.",
        show::count(asked.capacity),
        show::rate(asked.rate),
    );
    Part::new(
        text,
        charts,
        rows.pivot("rate delivered, by shape of key", |row| row.keys.clone(), select::rate),
    )
}

pub(super) fn overfill(rows: &Rows<'_>) -> Option<Section> {
    let (first, load) = (rows.first()?, |row: &Row| row.load);
    let charts = FAMILIES.map(|(family, name, title)| {
        let mut series = Series::each(&rows.family(family), load);
        series.push(level("asked for", first.rate, rows, load));
        let x = ("keys inserted, in capacities", Scale::Log);
        Chart::new(
            format!("overfill-{name}"),
            format!("Past capacity: {title}"),
            x,
            RATE_AXIS,
            series,
        )
    });
    let text = format!(
        "Filters built for {} are given up to ten times as many. Only a growing filter keeps its \
         rate. A line that stops short is a filter that refused keys.",
        select::request(first),
    );
    let table = rows.pivot(
        "rate, by multiple of the capacity",
        |row| format!("{}×", row.load),
        select::rate,
    );
    Section::new("What happens past capacity?", [Part::new(text, charts, table)])
}

pub(super) fn deletion(
    churn: &Rows<'_>,
    times: &Rows<'_>,
    caches: &[(String, u64)],
) -> Option<Section> {
    let mut parts = speed::against_size(times, Metric::Remove, caches);
    let turnovers = |row: &Row| row.load - 1.0;
    let column = |row: &Row| show::number(turnovers(row));
    let chart = |metric, name: &str, title: &str, y| {
        let series = Series::each(&churn.metric(metric), turnovers);
        [Chart::new(name.into(), title.into(), ("turnovers of all keys", Scale::Whole), y, series)]
    };
    if let Some(first) = churn.first() {
        parts.push(Part::new(
            format!(
                "A window of {} slides over a stream in which a tenth of the inserts are of popular \
                 keys, held about 20 times each. A filter should lose no key that is in the window.",
                select::request(first),
            ),
            chart(Metric::Lost, "churn-lost", "Keys lost under churn", ("members that test absent", Scale::Whole)),
            churn.metric(Metric::Lost).pivot("keys lost, by turnovers", column, |row| match row.note.as_str() {
                "" => select::time(row),
                note => format!("{} ({note})", select::time(row)),
            }),
        ));
        parts.push(Part::new(
            "In the same run, the rate should stay level. Counters that stick at their maximum raise it.",
            chart(Metric::Rate, "churn-rate", "Rate under churn", RATE_AXIS),
            churn.metric(Metric::Rate).pivot("rate, by turnovers", column, select::rate),
        ));
    }
    Section::new("Does deleting work, and how fast?", parts)
}

/// A level guide across all of `rows`.
fn level(label: &str, y: f64, rows: &Rows<'_>, x: impl Fn(&Row) -> f64) -> Series {
    let ends =
        [rows.iter().map(&x).fold(f64::MAX, f64::min), rows.iter().map(&x).fold(0.0, f64::max)];
    Series::guide(label, ends.map(|x| (x, y)))
}
