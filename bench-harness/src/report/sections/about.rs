//! The sections on the run itself: what is missing from it, and how it was made.

use crate::estimate::NOISE;
use crate::machine::{self, Machine};
use crate::report::document::{Part, Section};
use crate::report::findings::Findings;
use crate::report::words;
use crate::results::Name;
use crate::subjects::Subject;
use crate::table::{Cell, Table};

pub(super) fn failures(findings: &Findings<'_>, machine: &Machine) -> Option<Section> {
    let failed = findings.failures.iter().map(|row| {
        let words = [Name(row.experiment).to_string(), words::request(row), row.note.clone()];
        [Cell::subject(row.subject())].into_iter().chain(words.map(Cell::words)).collect()
    });
    let unable = machine.values(machine::NOT_MEASURED).map(|cause| vec![Cell::words(cause)]);
    let tables = [
        Table::new("", ["Subject", "Experiment", "Asked for", "What happened"], failed),
        Table::new("", ["Named, but unable to take part"], unable),
    ];
    Section::new("What is missing", "What was not measured?", "", [Part::new("", [], tables)])
}

pub(super) fn method(findings: &Findings<'_>, machine: &Machine) -> Option<Section> {
    let facts = machine
        .0
        .iter()
        .filter(|it| ![machine::WARNING, machine::NOT_MEASURED].contains(&&*it.fact));
    let table = Table::new(
        "",
        ["Fact", "Value"],
        facts.map(|it| vec![Cell::words(&it.fact), Cell::words(&it.value)]),
    );
    let text = format!(
        "Times include hashing. Each is the median of several samples, and ± is half the distance \
         between their quartiles. Subjects take turns, get fresh keys for every sample, and have their \
         answers checked outside the timed calls. Batches are of 4,096 keys. One subject is clearly \
         faster than another if it leads by {:.0}% and their quartiles are apart. Rates are the share of \
         keys known to be absent that test present, with a 95% interval; where none did, the figure is an \
         upper bound. A subject that clearly misses its rate is left out of charts of speed and of every \
         ranking. The slower of two similar subjects stops at a smaller size.",
        100.0 * (NOISE - 1.0),
    );
    Section::new(
        "Machine and method",
        "How was it measured?",
        "",
        [Part::new(text, [], [table]), subjects(findings)],
    )
}

fn subjects(findings: &Findings<'_>) -> Part {
    let made = findings.rows.subjects(|it| !it.constructor.is_empty());
    let line = |(subject, _): (&'static Subject, _)| {
        vec![Cell::subject(subject), Cell::words(subject.constructor.replace(['{', '}'], ""))]
    };
    let table = Table::new(
        "For n keys at a rate of p",
        ["Subject", "How to make one"],
        made.by_subject().map(line),
    );
    Part::table(table).folded("What is each subject, in code?")
}
