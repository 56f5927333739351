//! The sections for storage engines: many small filters, and files.

use bloomlab_input::show;

use crate::report::document::{Part, Section};
use crate::report::findings::{Findings, featured};
use crate::report::rows::{Rows, figure, speed};
use crate::report::{tables, words};
use crate::results::{Experiment, Metric, Row};
use crate::table::{Cell, Table};

pub(super) fn small(findings: &Findings<'_>) -> Option<Section> {
    let rows = findings.rows.of(Experiment::Small).by_size();
    let timed = rows.only(|row| row.mode.is_some());
    let work = [
        (Metric::Insert, "Building, with sizing and allocating"),
        (Metric::Mixed, "Probing with one call a key, each to the next filter"),
    ];
    let column = |row: &Row| format!("{} in each", words::size(row));
    let ours = work.map(|(metric, what)| {
        let caption = format!("{what}, in millions of keys a second");
        tables::pivot(caption, &featured(&timed.metric(metric)), column, |row| {
            tables::beside_peer(findings, row, &timed)
        })
    });
    let all =
        work.map(|(metric, what)| tables::speeds(findings, what, &timed.metric(metric), column));
    let rates = rows.metric(Metric::Rate);
    let sizes = [
        tables::pivot("Bits a key", &rates, column, |row| Cell::figure(words::bits(row))),
        tables::rates("Rate measured", &rates, column),
    ];
    let parts = [
        Part::new("", [], ours),
        Part::new("", [], all).folded("How fast is every subject?"),
        Part::new("", [], sizes).folded("How much memory do they take, and do they keep the rate?"),
    ];

    let (_, smallest) = timed.by(|row| row.capacity).into_iter().next()?;
    let leader = |metric| {
        let row = findings.fastest(&smallest.metric(metric))?;
        Some(format!("{} ({} M keys a second)", row.subject, words::millions(speed(row))))
    };
    let answer = leader(Metric::Insert).zip(leader(Metric::Mixed)).map(|(builder, prober)| {
        let size = smallest.first().map(words::size).unwrap_or_default();
        format!("With {size} in each, none builds clearly faster than {builder}, or probes clearly faster than {prober}.")
    });
    Section::new(
        "Small filters",
        "What about thousands of small filters?",
        answer.unwrap_or_default(),
        parts,
    )
}

pub(super) fn files(findings: &Findings<'_>) -> Option<Section> {
    let rows = findings.rows.of(Experiment::Files);
    let milliseconds = |row: &Row| figure(row).map(|nanos| nanos * row.capacity as f64 / 1e6);
    let line = |(subject, own): (_, Rows<'_>)| {
        let time = |metric| {
            let row = own.metric(metric).first()?;
            let gigabytes = row.bytes as f64 / milliseconds(row).at_most() / 1e6;
            Some(
                Cell::number(milliseconds(row).at_most())
                    .with_aside(format!("{gigabytes:.1} GB/s")),
            )
        };
        let size = Cell::number(own.first()?.bytes as f64 / 1e6);
        let times = [Metric::Save, Metric::Load, Metric::View]
            .map(|metric| time(metric).unwrap_or_default());
        Some([Cell::subject(subject), size].into_iter().chain(times).collect())
    };
    let headers = ["Subject", "File, MB", "Save, ms", "Load, ms", "View, ms"];
    let table = Table::new(
        words::capital(&words::request(rows.first()?)),
        headers,
        rows.by_subject().filter_map(line),
    );
    let text = "A save waits for the disk. A load reads a file that the system has cached, and a view \
                uses bytes where they lie. Ours write and verify a checksum; sbbf has no format, so its \
                bare bytes are copied.";

    let ours = featured(&rows);
    let answer = ours.metric(Metric::Save).first().zip(ours.metric(Metric::Load).first()).map(
        |(save, load)| {
            let [saving, loading] =
                [save, load].map(|row| show::number(milliseconds(row).at_most()));
            format!(
                "With {}, {} saves in {saving} ms and loads in {loading} ms.",
                words::size(save),
                save.subject
            )
        },
    );
    Section::new(
        "Files",
        "How long do saving and opening take?",
        answer.unwrap_or_default(),
        [Part::new(text, [], [table])],
    )
}
