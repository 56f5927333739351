//! The sections on speed against the number of keys.

use bloomlab_input::show;

use super::groups::{self, Panel};
use crate::report::chart::{self, Chart, Series};
use crate::report::document::{Part, Section};
use crate::report::findings::{Findings, HEADLINE_KEYS, featured, nearest_size};
use crate::report::rows::{Rows, figure, speed};
use crate::report::{tables, words};
use crate::results::{Experiment, Metric, Name, Row};
use crate::subjects::{Job, Mode, Role};
use crate::table::{Cell, Table};

pub(super) fn section(findings: &Findings<'_>) -> Option<Section> {
    let all = findings.timings().subjects(|it| it.job != Job::Growing).by(|row| row.rate);
    let ((_, main), lower) = all.split_first()?;
    let lookups = main.metric(Metric::Mixed);
    let kinds = [Metric::Hit, Metric::Miss, Metric::Latency]
        .map(|metric| table(findings, &main.metric(metric)));
    let mut parts = vec![
        panels(findings, "", &lookups),
        panels(findings, "", &main.metric(Metric::Insert)),
        panels(findings, "", &main.metric(Metric::Remove)).folded("How fast are removes?"),
        panels(findings, "single-", &lookups.mode(Mode::Single)).folded("What if each lookup is its own call?"),
        Part::new(
            "A dependent lookup waits for the answer before it, so their cache misses cannot overlap.",
            [],
            kinds.into_iter().flatten(),
        )
        .folded("What if lookups all hit, all miss, or wait for each other?"),
    ];
    for (rate, rows) in lower {
        let operations = [Metric::Mixed, Metric::Insert, Metric::Remove];
        let part =
            Part::joined(operations.map(|metric| panels(findings, "", &rows.metric(metric))));
        parts.push(part.folded(format!("How fast is each at a rate of {}?", show::rate(*rate))));
    }
    let answer = fastest(findings, &lookups).unwrap_or_default();
    Section::new("Speed", "How fast is each, from the first cache to memory?", answer, parts)
}

/// The fastest lookups at the largest size, and how near they come to the floor.
fn fastest(findings: &Findings<'_>, lookups: &Rows<'_>) -> Option<String> {
    let (_, largest) = lookups.by_size().by(|row| row.capacity).pop()?;
    let best = findings.fastest(&largest.subjects(|it| it.role != Role::Floor))?;
    let mut text = format!(
        "At {}, {} makes {} M lookups a second, and no subject is clearly faster.",
        words::size(best),
        best.subject,
        words::millions(speed(best))
    );
    if let Some(floor) = largest.subjects(|it| it.role == Role::Floor).least() {
        let lines = words::millions(speed(floor));
        text += &format!(
            " The floor, which only reads one cache line at a given offset, makes {lines} M."
        );
    }
    Some(text)
}

/// One operation at one rate, in two panels. Each subject is drawn at its faster way of calling.
fn panels(findings: &Findings<'_>, prefix: &str, rows: &Rows<'_>) -> Part {
    let Some(first) = rows.first() else { return Part::default() };
    let drawn = rows
        .subjects(|it| it.job != Job::Sharing)
        .only(|row| !findings.misses_rate(row))
        .best_mode();
    let operation = words::capital(words::operation(first.metric));
    let calls = if rows.iter().all(|row| row.mode == Some(Mode::Single)) {
        "one call a key"
    } else {
        "batched if faster"
    };
    let charts = groups::by_deleting(&drawn).map(|Panel { file, title, rows }| {
        let name = format!(
            "{prefix}{}-{}-{file}-{:e}",
            Name(first.experiment),
            Name(first.metric),
            first.rate
        );
        let series = Series::each(&rows, chart::capacity, speed);
        Chart::lines(name, format!("{operation}: {title}"), chart::KEYS, chart::SPEED, series)
            .with_note(format!(
                "{} at {}, {calls}.",
                words::capital(&words::shape(first)),
                show::rate(first.rate)
            ))
    });
    Part::new("", charts, table(findings, rows))
}

fn table(findings: &Findings<'_>, rows: &Rows<'_>) -> Option<Table> {
    Some(tables::speeds(
        findings,
        words::operation(rows.first()?.metric),
        &rows.by_size(),
        words::size,
    ))
}

pub(super) fn urls(findings: &Findings<'_>) -> Option<Section> {
    let all = findings.rows.of(Experiment::Urls);
    let urls = nearest_size(&all, HEADLINE_KEYS);
    let first = urls.first()?;
    let others = findings
        .main_timings()
        .only(|row| row.capacity == first.capacity && row.keys != first.keys);
    let other_keys =
        others.first().map_or_else(String::new, |row| words::shape(row).replace("random ", ""));

    let operations = [Metric::Mixed, Metric::Insert];
    let line = |(subject, own): (_, Rows<'_>)| {
        let cell = |rows: &Rows<'_>, metric| {
            let best = rows.subjects(|it| it == subject).metric(metric).least();
            best.map(|row| tables::beside_peer(findings, row, rows)).unwrap_or_default()
        };
        let cells =
            operations.into_iter().flat_map(|metric| [cell(&others, metric), cell(&urls, metric)]);
        own.first().map(|_| [Cell::subject(subject)].into_iter().chain(cells).collect())
    };
    let headers = operations.into_iter().flat_map(|metric| {
        [other_keys.as_str(), "URLs"]
            .map(|keys| format!("{} of {keys}, M/s", words::capital(words::operation(metric))))
    });
    let caption = format!(
        "{} at {}, each beside the best peer for its job",
        words::size(first),
        show::rate(first.rate)
    );
    let table = Table::new(
        caption,
        ["Variant".into()].into_iter().chain(headers),
        featured(&urls).by_subject().filter_map(line),
    );

    let by_size = Part::joined(operations.map(|metric| panels(findings, "", &all.metric(metric))));
    let parts =
        [Part::table(table), by_size.folded("How fast is each subject on URLs, at each size?")];
    let answer = cost_of_urls(&urls, &others).unwrap_or_default();
    Section::new("URLs", "How fast are they on URLs?", answer, parts)
}

fn cost_of_urls(urls: &Rows<'_>, others: &Rows<'_>) -> Option<String> {
    let url: &Row = featured(urls).metric(Metric::Mixed).best_mode().first()?;
    let other = others.only(|row| row.subject == url.subject).metric(Metric::Mixed).least()?;
    let [with_url, without] = [url, other].map(|row| show::number(figure(row).at_most()));
    Some(format!(
        "A URL of about 60 bytes has to be read and hashed: a lookup in {} takes {with_url} ns, \
         against {without} ns for {}.",
        url.subject,
        words::shape(other)
    ))
}
