//! The section on filters that delete.

use bloomlab_input::show;

use crate::report::chart::{self, Axis, Chart, Scale, Series};
use crate::report::document::{Part, Section};
use crate::report::findings::Findings;
use crate::report::rows::{Rows, figure, speed};
use crate::report::{tables, words};
use crate::results::{Experiment, Metric, Name, Row};
use crate::table::Cell;

pub(super) fn section(findings: &Findings<'_>) -> Option<Section> {
    let (fill, churn) =
        (findings.rows.of(Experiment::Fill), findings.rows.of(Experiment::Deletion));
    let parts = [
        filling(findings, &fill, &[Metric::Insert, Metric::Remove]),
        filling(findings, &fill, &[Metric::Mixed]).folded("Do lookups slow down as it fills?"),
        churning(&churn).folded("What does long churn do to the keys and the rate?"),
    ];
    Section::new(
        "Deleting",
        "Do filters that delete stay fast and right?",
        answer(findings, &churn),
        parts,
    )
}

fn answer(findings: &Findings<'_>, churn: &Rows<'_>) -> String {
    let failures = findings.failures.iter().filter(|row| row.experiment == Experiment::Deletion);
    let (mut sound, mut sentences) = (Vec::new(), Vec::new());
    for (subject, rows) in churn.metric(Metric::Lost).by_subject() {
        match rows.iter().map(|row| figure(row).at_most() as u64).max().unwrap_or(0) {
            0 if failures.clone().any(|row| row.subject == subject.name) => {}
            0 => sound.push(subject.name),
            lost => sentences.push(format!(
                "With {}, up to {} were lost.",
                subject.name,
                show::exact(lost)
            )),
        }
    }
    if !sound.is_empty() {
        sentences.insert(
            0,
            format!("Under churn with repeated keys, {} lost none.", words::list(sound)),
        );
    }
    sentences.extend(failures.map(|row| format!("With {}: {}.", row.subject, row.note)));
    sentences.join(" ")
}

fn filling(findings: &Findings<'_>, rows: &Rows<'_>, metrics: &[Metric]) -> Part {
    let Some(first) = rows.first() else { return Part::default() };
    let percent = |row: &Row| 100.0 * row.load;
    let chart = |&metric: &Metric| {
        let best = rows.metric(metric).only(|row| !findings.misses_rate(row)).best_mode();
        let title = format!("{} as the filter fills", words::capital(words::operation(metric)));
        let x = Axis::new("keys held, in per cent of capacity", Scale::Linear);
        Chart::lines(
            format!("fill-{}", Name(metric)),
            title,
            x,
            chart::SPEED,
            Series::each(&best, percent, speed),
        )
        .with_note(format!("Built for {}, batched if faster.", words::request(first)))
    };
    let table = |&metric: &Metric| {
        tables::speeds(findings, words::operation(metric), &rows.metric(metric), |row| {
            format!("{:.0}% full", percent(row))
        })
    };
    Part::new("", metrics.iter().map(chart), metrics.iter().map(table))
}

fn churning(rows: &Rows<'_>) -> Part {
    let Some(first) = rows.first() else { return Part::default() };
    let text = format!(
        "A window of {} slides over a stream in which a tenth of the inserts are of popular keys, held \
         about 20 times each. A filter should lose no key that is in the window, and its rate should \
         stay level.",
        words::request(first),
    );
    let turnovers = |row: &Row| row.load - 1.0;
    let column = |row: &Row| format!("{} turnovers", show::number(turnovers(row)));
    let chart = |metric, name, title, y| {
        let series = Series::each(&rows.metric(metric), turnovers, figure);
        Chart::lines(name, title, Axis::new("turnovers of all keys", Scale::Whole), y, series)
    };
    let charts = [
        chart(
            Metric::Lost,
            "churn-lost",
            "Keys lost under churn",
            Axis::new("members that test absent", Scale::Whole),
        ),
        chart(Metric::Rate, "churn-rate", "Rate under churn", chart::RATE),
    ];
    let lost =
        |row: &Row| Cell::figure(show::exact(figure(row).at_most() as u64)).with_aside(&row.note);
    Part::new(
        text,
        charts,
        [
            tables::pivot("Keys lost", &rows.metric(Metric::Lost), column, lost),
            tables::rates("Rate measured", &rows.metric(Metric::Rate), column),
        ],
    )
}
