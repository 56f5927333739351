//! Ours against the best peer at each size, and every place where a peer is ahead.

use bloomlab_input::show;

use crate::report::document::{Part, Section};
use crate::report::findings::{Contest, Findings, featured};
use crate::report::rows::Rows;
use crate::report::words;
use crate::results::{Experiment, Metric, Row};
use crate::subjects::{Job, Mode};
use crate::table::{Cell, Standing, Table};

pub(super) fn section(findings: &Findings<'_>) -> Option<Section> {
    let is_timed = |row: &Row| match row.experiment {
        Experiment::Throughput | Experiment::Urls | Experiment::Small | Experiment::Files => true,
        Experiment::Growth => row.subject().job == Job::Growing,
        _ => false,
    };
    let rows = findings.rows.only(|row| row.mode.is_some() && is_timed(row)).by_size();
    let (best, single) = (contests(findings, &rows), contests(findings, &rows.mode(Mode::Single)));
    let count = |standing| best.iter().filter(|it| it.standing() == standing).count();
    let answer = format!(
        "Each variant meets the fastest peer for its job that delivers the rate, at every size, rate \
         and operation. Of these {} comparisons, ours is clearly ahead in {}, level in {} and clearly \
         behind in {}.",
        best.len(),
        count(Standing::Ahead),
        count(Standing::Level),
        count(Standing::Behind),
    );
    let parts = [
        Part::table(losses(
            "Where a peer is clearly faster, each side batched if that is faster",
            &best,
        )),
        Part::table(losses("Where a peer is clearly faster at single calls", &single))
            .folded("And with one call a key?"),
        Part::new("", [], ratios(&best))
            .folded("How far ahead or behind is each variant, at each size?"),
        Part::new("", [], ratios(&single)).folded("How far, with one call a key?"),
    ];
    Section::new("Where peers win", "Where does a peer win?", answer, parts)
}

fn contests<'a>(findings: &Findings<'a>, rows: &Rows<'a>) -> Vec<Contest<'a>> {
    let ours = featured(rows).best_mode();
    let each = ours.by_subject().flat_map(|(_, own)| Vec::from_iter(own.iter()));
    each.filter_map(|row| findings.contest(row, rows)).collect()
}

/// The contests with each value of `key`, in the order in which the values first occur.
fn grouped<'a, K: PartialEq>(
    contests: &[Contest<'a>],
    key: impl Fn(&'a Row) -> K,
) -> Vec<Vec<Contest<'a>>> {
    let groups = Rows::from_iter(contests.iter().map(|it| it.ours)).by(&key);
    let members =
        |(value, _): (K, _)| contests.iter().filter(|it| key(it.ours) == value).copied().collect();
    groups.into_iter().map(members).collect()
}

/// `lookups of URLs`.
fn workload(row: &Row) -> String {
    let operation = words::operation(row.metric);
    match row.experiment {
        Experiment::Urls => format!("{operation} of URLs"),
        Experiment::Small => format!("{operation}, many filters"),
        _ => operation.into(),
    }
}

/// A line for each variant and rate, with the worst loss.
fn losses(caption: &str, contests: &[Contest<'_>]) -> Table {
    let lost: Vec<_> =
        contests.iter().copied().filter(|it| it.standing() == Standing::Behind).collect();
    let line = |group: Vec<Contest<'_>>| {
        let worst @ Contest { ours, peer } =
            *group.iter().min_by(|a, b| a.ratio().total_cmp(&b.ratio()))?;
        let sizes = words::list(group.iter().map(|it| show::count(it.ours.capacity)));
        Some(vec![
            Cell::subject(ours.subject()),
            Cell::words(workload(ours)),
            Cell::figure(show::rate(ours.rate)),
            Cell::words(sizes),
            Cell::figure(words::times(1.0 / worst.ratio())),
            Cell::subject(peer.subject()),
            Cell::figure(words::times(peer.bytes as f64 / ours.bytes.max(1) as f64)),
        ])
    };
    let headers = [
        "Variant",
        "Operation",
        "Rate",
        "Behind at these sizes",
        "Greatest lead",
        "Peer with that lead",
        "Its memory, to ours",
    ];
    let mut groups = grouped(&lost, |row| (&row.subject, row.rate, workload(row)));
    groups.sort_by_key(|group| {
        let rank = lost.iter().position(|it| it.ours.subject == group[0].ours.subject);
        (rank, std::cmp::Reverse(group[0].ours.rate.to_bits()), group[0].ours.metric)
    });
    Table::new(caption, headers, groups.into_iter().filter_map(line))
}

/// A table for each experiment and rate: a line for each variant and operation, a column for each size.
fn ratios(contests: &[Contest<'_>]) -> Vec<Table> {
    let is_main = |it: &Contest<'_>| {
        matches!(it.ours.metric, Metric::Insert | Metric::Mixed | Metric::Remove)
    };
    let contests: Vec<_> = contests.iter().copied().filter(is_main).collect();
    let table = |all: Vec<Contest<'_>>| {
        let sizes = Rows::from_iter(all.iter().map(|it| it.ours)).by_size().by(words::size);
        let line = |group: Vec<Contest<'_>>| {
            let cell = |(size, _): &(String, _)| {
                group.iter().find(|it| words::size(it.ours) == *size).map(|&it| ratio(it))
            };
            let start =
                [Cell::subject(group[0].ours.subject()), Cell::words(workload(group[0].ours))];
            start
                .into_iter()
                .chain(sizes.iter().map(|size| cell(size).unwrap_or_default()))
                .collect()
        };
        let headers =
            ["Variant", "Operation"].into_iter().chain(sizes.iter().map(|(size, _)| size.as_str()));
        let caption = format!(
            "Our speed as a multiple of the best peer's, at {}",
            show::rate(all[0].ours.rate)
        );
        Table::new(
            caption,
            headers,
            grouped(&all, |row| (&row.subject, row.metric)).into_iter().map(line),
        )
    };
    grouped(&contests, |row| (row.experiment, row.rate)).into_iter().map(table).collect()
}

fn ratio(contest: Contest<'_>) -> Cell {
    let mut cell =
        Cell::figure(format!("{:.2}×", contest.ratio())).with_aside(&contest.peer.subject);
    cell.standing = Some(contest.standing());
    cell
}
