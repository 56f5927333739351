//! The two charts that have all our variants on the same axes.

use bloomlab_input::show;

use crate::report::chart::{self, Chart, Series};
use crate::report::findings::{Findings, featured};
use crate::report::rows::speed;
use crate::report::words;
use crate::results::{Experiment, Metric};
use crate::subjects::{Job, Role};

pub(super) fn rate_against_bits(findings: &Findings<'_>) -> Option<Chart> {
    let rows = featured(&findings.rows.of(Experiment::Space).metric(Metric::Rate));
    // A growing filter has no one size for a rate: it depends on how far it has grown.
    let rows = rows.subjects(|it| it.job != Job::Growing);
    let note = format!("{}. Lower and further left is better.", words::size(rows.first()?));
    Some(
        chart::rate_against_bits("rate-against-bits", "What a rate costs in memory", &rows)
            .with_note(note),
    )
}

pub(super) fn speed_against_keys(findings: &Findings<'_>) -> Option<Chart> {
    let rows = findings.main_timings().metric(Metric::Mixed).best_mode();
    let (ours, first) = (featured(&rows), rows.first()?);
    let mut series = Series::each(&ours, chart::capacity, speed);
    if ours.first()?.subject().ours {
        let peers = rows.subjects(|it| !it.ours && it.role == Role::Filter && it.is_plain());
        let sizes = peers.only(|row| !findings.misses_rate(row)).by_size().by(|row| row.capacity);
        let fastest = sizes.iter().filter_map(|(_, rows)| rows.least());
        series.push(Series::other(
            "fastest peer",
            fastest.map(|row| (chart::capacity(row), speed(row))),
        ));
        series.extend(Series::each(
            &rows.subjects(|it| it.role == Role::Floor),
            chart::capacity,
            speed,
        ));
    }
    let note = format!(
        "{} at {}, half of them hits.",
        words::capital(&words::shape(first)),
        show::rate(first.rate)
    );
    Some(
        Chart::lines(
            "throughput-against-keys",
            "How fast lookups are",
            chart::KEYS,
            chart::SPEED,
            series,
        )
        .with_note(note),
    )
}
