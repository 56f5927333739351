//! The map of the winner, by the number of keys and the cost of a false positive.

use bloomlab_input::show;

use crate::choice::{Candidate, USUAL_INSERT_SHARE, Workload};
use crate::report::chart::{Axis, Band, Chart, Plot, Scale};
use crate::report::document::{Part, Section};
use crate::report::findings::Findings;
use crate::report::words;
use crate::subjects::Role;

/// The cost of a false positive goes from 1 ns to 10 to the power of this many.
const DECADES: i32 = 8;
const CELLS_IN_A_DECADE: i32 = 2;

/// What there is to choose from at one size.
type Column = (u64, Vec<Candidate>);

pub(super) fn section(findings: &Findings<'_>) -> Option<Section> {
    let timings = findings.timings().subjects(|it| it.is_general());
    let sizes = timings.by_size().by(|row| row.capacity);
    // A size that was timed at fewer rates than the others would have a false winner.
    let rate_count = sizes.iter().map(|(_, rows)| rows.by(|row| row.rate).len()).max()?;
    let columns: Vec<Column> = (sizes.iter())
        .filter(|(_, rows)| rows.by(|row| row.rate).len() == rate_count)
        .map(|(capacity, rows)| (*capacity, findings.candidates(rows)))
        .collect();

    let rates = words::list(timings.by(|row| row.rate).iter().map(|&(rate, _)| show::rate(rate)));
    let answer = "Find your number of keys across, and the time that a false positive wastes up the \
                  side: about 100 ns for a hash table, 100 µs for an SSD, 1 ms for a network call.";
    let text = format!(
        "Each cell has the subject and rate with the least total time: operations, half of them \
         inserts, plus false positives. A tie goes to the smaller. The rates tried are {rates}, and \
         memory is taken to be free. For your own mix and budget, run bench-harness recommend."
    );
    let charts = [
        chart("winner-map", "Least total time", &columns, false),
        chart("winner-map-deleting", "Least total time, if keys are also removed", &columns, true),
    ];
    Section::new(
        "Map of the winner",
        "Which filter and which rate cost least?",
        answer,
        [Part::new(text, charts, [])],
    )
}

fn chart(name: &str, title: &str, columns: &[Column], deletes: bool) -> Chart {
    let bands =
        columns.iter().enumerate().flat_map(|(i, (_, candidates))| bands(i, candidates, deletes));
    let sizes = columns.iter().map(|&(capacity, _)| show::count(capacity)).collect();
    let x = Axis::new("keys in the filter", Scale::Names(sizes));
    let y = Axis::new("cost of a false positive", Scale::Nanoseconds);
    Chart::new(name, title, x, y, Plot::Map(bands.collect()))
        .with_note("A deeper shade is a lower rate.")
}

/// One column's cells from the bottom up, with neighbours that have the same winner joined.
fn bands(column: usize, candidates: &[Candidate], deletes: bool) -> Vec<Band> {
    let cost_at = |cell: f64| 10f64.powf(cell / f64::from(CELLS_IN_A_DECADE));
    let mut bands: Vec<Band> = Vec::new();
    for cell in (0..DECADES * CELLS_IN_A_DECADE).map(f64::from) {
        let workload =
            Workload { insert_share: USUAL_INSERT_SHARE, deletes, miss_cost: cost_at(cell + 0.5) };
        let able = candidates.iter().filter(|it| !deletes || it.remove.is_some());
        let Some(best) = workload.choose(able) else { break };
        let winner = Some(best).filter(|best| workload.beats_no_filter(best));
        let (label, depth) = match winner {
            None => ("no filter".into(), 0.0),
            Some(it) if it.subject.role == Role::Exact => ("exact set".into(), 0.4),
            Some(it) => (show::rate(it.asked), (-it.asked.log10() / 6.0).min(1.0)),
        };
        let (subject, span) = (winner.map(|it| it.subject), cost_at(cell)..cost_at(cell + 1.0));
        match bands.last_mut() {
            Some(below) if below.subject == subject && below.label == label => {
                below.span.end = span.end
            }
            _ => bands.push(Band { column, span, subject, label, depth }),
        }
    }
    bands
}
