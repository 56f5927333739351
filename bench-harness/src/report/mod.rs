//! From `results.csv` to charts and pages. Nothing here measures.

mod accuracy;
mod axis;
mod chart;
mod document;
mod html;
mod markdown;
mod select;
mod speed;
mod svg;
mod verdict;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

pub(crate) use self::document::Table;
use self::document::{Document, Section};
use self::select::Rows;
use crate::machine::{self, Machine};
use crate::results::{self, Experiment, Name};

const METHOD: [&str; 4] = [
    "Times are nanoseconds a key, hashing included: the median of several samples, with the \
     quartiles as the spread. Subjects take turns, get fresh keys for every sample, and have \
     every answer checked outside the timed calls. Batches are of 4,096 keys. A peer is drawn at \
     the better of its modes.",
    "Rates are the share of keys known to be absent that test present, with a 95% interval. \
     Where no key did, the figure is an upper bound, written with < and drawn as a hollow mark.",
    "bloomlab's filters ask for huge pages and choose their vector instructions at run time. \
     The peers use the system allocator, and Boost is compiled for this CPU.",
    "The floor is one prefetched read of a random cache line, with no hashing, in as much memory \
     as the blocked filter takes.",
];

/// Draws the charts and both pages in `folder`, from its results, and returns a summary for the
/// terminal.
pub fn write(folder: &Path) -> Result<String> {
    let all = results::read(&folder.join(results::FILE))?;
    let machine = Machine::read(folder)?;
    let rows = Rows::new(&all);
    let caches = machine.caches();
    let sections = [
        accuracy::space(&rows.of(Experiment::Space)),
        accuracy::sizing(&rows.of(Experiment::Sizing)),
        speed::throughput(&rows.of(Experiment::Throughput), &caches),
        speed::tradeoff(&rows.of(Experiment::Tradeoff)),
        accuracy::overfill(&rows.of(Experiment::Overfill)),
        accuracy::deletion(
            &rows.of(Experiment::Deletion),
            &rows.of(Experiment::Throughput),
            &caches,
        ),
        speed::threads(&rows.of(Experiment::Threads)),
        failures(&rows),
    ];
    let (warnings, facts): (Vec<_>, _) =
        machine.0.into_iter().partition(|it| it.fact == machine::WARNING);
    let document = Document {
        warnings: warnings.into_iter().map(|warning| warning.value).collect(),
        verdict: verdict::sentences(&rows),
        summary: verdict::summary(&rows),
        sections: sections.into_iter().flatten().collect(),
        machine: Table::new(
            "",
            ["Fact", "Value"],
            facts.into_iter().map(|it| vec![it.fact, it.value]),
        ),
        method: &METHOD,
    };
    save(&document, folder).with_context(|| folder.display().to_string())?;

    let mut text = document.summary.as_ref().map(Table::to_text).unwrap_or_default();
    for sentence in document.warnings.iter().chain(&document.verdict) {
        text += &format!("\n{sentence}");
    }
    Ok(format!("{text}\n\nReport: {}\n", folder.join("report.html").display()))
}

fn save(document: &Document, folder: &Path) -> Result<()> {
    let charts = folder.join("charts");
    fs::create_dir_all(&charts)?;
    // An earlier run's charts would pass for this one's. Other files are the user's.
    for entry in fs::read_dir(&charts)? {
        let path = entry?.path();
        if fs::read_to_string(&path).is_ok_and(|text| text.contains(svg::SIGNATURE)) {
            fs::remove_file(path)?;
        }
    }
    for figure in document.sections.iter().flat_map(|it| &it.parts).flat_map(|it| &it.charts) {
        fs::write(folder.join(figure.path()), svg::draw(figure)?)?;
    }
    fs::write(folder.join("report.html"), html::page(document)?)?;
    Ok(fs::write(folder.join("report.md"), markdown::page(document)?)?)
}

fn failures(rows: &Rows<'_>) -> Option<Section> {
    let failed = rows.iter().filter(|row| row.estimate().is_none()).map(|row| {
        let request = select::request(row);
        vec![row.subject.clone(), Name(row.experiment).to_string(), request, row.note.clone()]
    });
    let table = Table::new("", ["Subject", "Experiment", "Asked for", "What happened"], failed);
    let text = "These subjects refused, panicked or gave a wrong answer, and have no figure there.";
    Section::new("What did not work?", [document::Part::new(text, [], table)])
}
