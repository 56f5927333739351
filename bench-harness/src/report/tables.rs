//! The kinds of table that several sections have.

use super::findings::{Contest, Findings};
use super::rows::{Rows, figure, speed};
use super::words;
use crate::results::{Name, Row};
use crate::table::{Cell, Standing, Table};

/// A line for each subject and way of calling it, and a column for each name that `column` gives.
pub(super) fn pivot<'a>(
    caption: impl Into<String>,
    rows: &Rows<'a>,
    column: impl Fn(&Row) -> String,
    cell: impl Fn(&'a Row) -> Cell,
) -> Table {
    let columns: Vec<_> = rows.by(&column).into_iter().map(|(name, _)| name).collect();
    // Calls get a column if some figure was measured in more than one way.
    let has_modes =
        rows.best_mode().iter().count() < rows.iter().filter(|row| row.mode.is_some()).count();
    let mut lines = Vec::new();
    for (subject, rows) in rows.by_subject() {
        for (mode, rows) in rows.by(|row| row.mode.filter(|_| has_modes)) {
            let calls = mode.map(|mode| Cell::words(Name(mode).to_string())).unwrap_or_default();
            let find = |name: &String| rows.iter().find(|row| column(row) == *name);
            let cells = columns.iter().map(|name| find(name).map(&cell).unwrap_or_default());
            lines.push([Cell::subject(subject), calls].into_iter().chain(cells).collect());
        }
    }
    Table::new(caption, ["Subject".into(), "Calls".into()].into_iter().chain(columns), lines)
}

/// Millions of keys a second, with the spread.
pub(super) fn speeds(
    findings: &Findings<'_>,
    what: &str,
    rows: &Rows<'_>,
    column: impl Fn(&Row) -> String,
) -> Table {
    let caption = format!("{}, in millions of keys a second", words::capital(what));
    pivot(caption, rows, column, |row| {
        let cell = Cell::median(speed(row));
        if findings.misses_rate(row) { cell.with_aside("misses the rate") } else { cell }
    })
}

/// Measured rates, with their intervals.
pub(super) fn rates(
    caption: impl Into<String>,
    rows: &Rows<'_>,
    column: impl Fn(&Row) -> String,
) -> Table {
    pivot(caption, rows, column, |row| Cell::rate(figure(row)))
}

/// The speed of one of ours, above its ratio to the best peer among `rows`.
pub(super) fn beside_peer<'a>(findings: &Findings<'a>, ours: &'a Row, rows: &Rows<'a>) -> Cell {
    let mut cell = Cell::number(speed(ours).at_most());
    if let Some(contest @ Contest { peer, .. }) = findings.contest(ours, rows) {
        let (ratio, theirs) = (words::times(contest.ratio()), words::millions(speed(peer)));
        let about = if contest.standing() == Standing::Level { "≈" } else { "" };
        cell.aside = format!("{about}{ratio} the {theirs} of {}", peer.subject);
        cell.standing = Some(contest.standing());
    }
    cell
}
