//! The section on memory: against time at one rate, and against the rate.

use bloomlab_input::show;

use super::groups::{self, Panel};
use crate::estimate::Estimate;
use crate::report::chart::{self, Chart, Plot, Series};
use crate::report::document::{Part, Section};
use crate::report::findings::{Findings, is_clearly_smaller};
use crate::report::rows::{Rows, figure, speed};
use crate::report::{tables, words};
use crate::results::{Experiment, Metric, Row};
use crate::subjects::{Mode, Role, Subject};
use crate::table::{Cell, Table};

pub(super) fn section(findings: &Findings<'_>) -> Option<Section> {
    let rows = findings.rows.of(Experiment::Tradeoff).only(|row| !findings.misses_rate(row));
    let lookups = rows.metric(Metric::Mixed);
    let parts = [
        Part::new(
            "Each subject is sized until it measures the rate asked for, or as near below it as it \
             can get. The dashed frontier joins those that no smaller subject keeps up with.",
            [
                scatter("tradeoff-best", "Lookups against memory", &lookups),
                scatter("tradeoff-insert", "Inserts against memory", &rows.metric(Metric::Insert)),
            ],
            [table(&rows)],
        ),
        Part::new(
            "",
            [scatter(
                "tradeoff-single",
                "Single lookups against memory",
                &lookups.mode(Mode::Single),
            )],
            [],
        )
        .folded("What if each lookup is its own call?"),
        against_rate(&findings.rows.of(Experiment::Space))
            .folded("How much memory does each rate cost?"),
    ];
    let answer = smallest(&rows.metric(Metric::Rate)).unwrap_or_default();
    Section::new("Memory", "Which gives the most for its memory?", answer, parts)
}

/// The smallest of ours, and the smallest peers of each kind that are clearly smaller.
fn smallest(rates: &Rows<'_>) -> Option<String> {
    let least =
        |keep: fn(&Subject) -> bool| rates.subjects(keep).iter().min_by_key(|row| row.bytes);
    let ours = least(|it| it.ours);
    let is_news = |peer: &&Row| ours.is_none_or(|ours| is_clearly_smaller(peer, ours));
    let kinds = [
        ("Our smallest is", ours),
        (
            "The smallest peer that takes keys at any time is",
            least(|it| !it.ours && it.role != Role::Static).filter(is_news),
        ),
        (
            "If all keys are known in advance, there is",
            least(|it| it.role == Role::Static).filter(is_news),
        ),
    ];
    let sentence = |(start, row): (_, Option<&Row>)| {
        let (row, rate) = (row?, figure(row?));
        let doubt =
            if rate.confirms(row.rate) { "" } else { ", which does not verify the rate asked for" };
        Some(format!(
            "{start} {}: {} bits a key, measured {}{doubt}.",
            row.subject,
            words::bits(row),
            words::measured(rate)
        ))
    };
    let sentences = Vec::from_iter(kinds.into_iter().filter_map(sentence)).join(" ");
    Some(format!("Each was asked for {}. {sentences}", words::request(rates.first()?)))
}

fn scatter(name: &str, title: &str, rows: &Rows<'_>) -> Chart {
    let best = rows.best_mode();
    let mut series = Series::each(&best, Row::bits_per_key, speed);
    series.push(Series::guide("frontier", frontier(&best)));
    let note = rows.first().map_or_else(String::new, |row| {
        format!("{}. Higher and further left is better.", words::request(row))
    });
    Chart::new(name, title, chart::BITS, chart::SPEED, Plot::Points(series)).with_note(note)
}

/// Steps up through the subjects that are clearly faster than every smaller one.
fn frontier(rows: &Rows<'_>) -> Vec<(f64, f64)> {
    let mut rows = Vec::from_iter(rows.iter());
    rows.sort_by_key(|row| row.bytes);
    let (mut steps, mut fastest) = (Vec::new(), None::<Estimate>);
    for row in rows {
        let (bits, time) = (row.bits_per_key(), figure(row));
        if fastest.is_none_or(|fastest| time.clearly_below(fastest)) {
            steps.extend(steps.last().map(|&(_, level)| (bits, level)));
            steps.push((bits, speed(row).at_most()));
        }
        fastest = fastest.filter(|fastest| fastest.at_most() < time.at_most()).or(Some(time));
    }
    steps
}

fn table(rows: &Rows<'_>) -> Table {
    let line = |(subject, rows): (_, Rows<'_>)| {
        let best =
            |rows: Rows<'_>| rows.least().map(|row| Cell::median(speed(row))).unwrap_or_default();
        let rate = rows.metric(Metric::Rate).first()?;
        Some(vec![
            Cell::subject(subject),
            Cell::figure(words::bits(rate)),
            Cell::rate(figure(rate)),
            best(rows.metric(Metric::Mixed)),
            best(rows.metric(Metric::Mixed).mode(Mode::Single)),
            best(rows.metric(Metric::Insert)),
        ])
    };
    let headers = [
        "Subject",
        "Bits a key",
        "Rate measured",
        "Lookups, M/s",
        "Single lookups, M/s",
        "Inserts, M/s",
    ];
    Table::new("Size and speed at equal rate", headers, rows.by_subject().filter_map(line))
}

fn against_rate(rows: &Rows<'_>) -> Part {
    let measured = rows.metric(Metric::Rate);
    let Some(first) = measured.first() else { return Part::default() };
    let charts = groups::by_deleting(&measured.subjects(|it| it.is_plain())).map(
        |Panel { file, title, rows: own }| {
            let title = format!("Rate against size: {title}");
            let mut chart = chart::rate_against_bits(&format!("space-{file}"), &title, &own);
            follow_models(&mut chart, &rows.metric(Metric::Model));
            chart.with_note(format!("{}. Our lines are our models.", words::size(first)))
        },
    );
    let asked = |row: &Row| format!("Asked {}", show::rate(row.rate));
    Part::new(
        "No filter can get left of the information bound, log₂(1 / rate) bits a key. The counting \
         filter's model allows for its overflow map at its largest.",
        charts,
        [
            tables::pivot("Bits a key", &measured, asked, |row| Cell::figure(words::bits(row))),
            tables::rates("Rate measured", &measured, asked),
        ],
    )
}

/// Makes each series that has a model follow it, so that its markers show how well the two agree.
fn follow_models(chart: &mut Chart, models: &Rows<'_>) {
    let Plot::Lines(all) = &mut chart.plot else { return };
    for series in all {
        let model = models.only(|row| row.subject == series.name);
        series.curve = model.iter().map(|row| (row.bits_per_key(), row.rate)).collect();
        chart.x.include(series.curve.iter().map(|&(bits, _)| bits));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::subjects::{self, Request};

    #[test]
    fn the_frontier_takes_no_step_for_noise() {
        let row = |name, bytes, nanos| {
            let blank = Row::new(
                Experiment::Tradeoff,
                subjects::find(name).unwrap(),
                "random",
                Request::new(8, 0.01),
            );
            blank.measured(Metric::Mixed, bytes, Estimate::exact(nanos))
        };
        let rows = [row("classic", 9, 10.0), row("blocked", 10, 2.5), row("counting", 32, 2.3)];
        assert_eq!(frontier(&rows.iter().collect()), [(9.0, 100.0), (10.0, 100.0), (10.0, 400.0)]);
    }
}
