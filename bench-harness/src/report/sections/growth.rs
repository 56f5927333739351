//! The section on filters that grow.

use bloomlab_input::show;

use crate::report::chart::{self, Chart, Line, Series};
use crate::report::document::{Part, Section};
use crate::report::findings::{Findings, featured};
use crate::report::rows::{Rows, figure, speed};
use crate::report::{tables, words};
use crate::results::{Experiment, Metric, Name};
use crate::subjects::{GROWTH_START, Job, Subject};
use crate::table::Cell;

pub(super) fn section(findings: &Findings<'_>) -> Option<Section> {
    let rows = findings.rows.of(Experiment::Growth).by_size();
    let text = format!(
        "Each starts with room for {} keys, and the time of inserts includes all its growing. A dashed \
         line is a filter sized in advance. The quotient filters are told that the size stays under 10 G.",
        show::exact(GROWTH_START)
    );
    let timed = [Metric::Mixed, Metric::Insert, Metric::Remove].map(|metric| {
        tables::speeds(findings, words::operation(metric), &rows.metric(metric), words::size)
    });
    let rates = rows.metric(Metric::Rate);
    let sizes = [
        tables::pivot("Bits a key", &rates, words::size, |row| Cell::figure(words::bits(row))),
        tables::rates(
            format!("Rate measured, when asked for {}", show::rate(rows.first()?.rate)),
            &rates,
            words::size,
        ),
    ];
    let parts = [
        Part::new(text, [Metric::Mixed, Metric::Insert].map(|metric| chart(&rows, metric)), timed),
        Part::new("", [], sizes).folded("How much memory do they take, and do they keep the rate?"),
    ];
    Section::new(
        "Growing",
        "What does it cost not to know the size?",
        answer(&rows).unwrap_or_default(),
        parts,
    )
}

fn chart(rows: &Rows<'_>, metric: Metric) -> Chart {
    let best = rows.metric(metric).best_mode();
    let mut series =
        Series::each(&best.subjects(|it| it.job == Job::Growing), chart::capacity, speed);
    let fixed = Series::each(&best.subjects(|it| it.job != Job::Growing), chart::capacity, speed);
    series.extend(fixed.into_iter().map(|series| Series { line: Line::Dashed, ..series }));
    let title = format!("{}: filters that grow", words::capital(words::operation(metric)));
    let note = best.first().map(|row| {
        format!(
            "{} at {}, batched if faster.",
            words::capital(&words::shape(row)),
            show::rate(row.rate)
        )
    });
    Chart::lines(format!("growth-{}", Name(metric)), title, chart::KEYS, chart::SPEED, series)
        .with_note(note.unwrap_or_default())
}

/// Each of ours at the largest size, against our fastest filter sized in advance.
fn answer(rows: &Rows<'_>) -> Option<String> {
    let (_, largest) = rows.by(|row| row.capacity).pop()?;
    let fixed = largest.subjects(|it| it.job != Job::Growing);
    let base = fixed.metric(Metric::Mixed).least()?;
    let cost = |(subject, own): (&Subject, Rows<'_>)| {
        let [lookups, inserts] = [Metric::Mixed, Metric::Insert].map(|metric| {
            let time = |rows: &Rows<'_>| Some(figure(rows.metric(metric).least()?).at_most());
            Some(words::times(time(&own)? / time(&fixed.only(|row| row.subject == base.subject))?))
        });
        let memory = words::times(own.first()?.bytes as f64 / base.bytes as f64);
        Some(format!(
            "{} takes {} as long to look up, {} as long to insert and {memory} the memory",
            subject.name, lookups?, inserts?
        ))
    };
    let costs: Vec<_> = featured(&largest.subjects(|it| it.job == Job::Growing))
        .by_subject()
        .filter_map(cost)
        .collect();
    (!costs.is_empty()).then(|| {
        format!(
            "At {}, against {} sized in advance: {}.",
            words::size(base),
            base.subject,
            costs.join("; ")
        )
    })
}
