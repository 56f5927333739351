//! The first screen, for a terminal.

use std::path::Path;

use super::document::{Document, Pick};
use crate::terminal::printable;

const WIDTH: usize = 100;

/// `notes` go last, where they are seen, with the warnings and the path of the `page`.
pub(super) fn summary(
    document: &Document,
    notes: impl Iterator<Item = String>,
    page: &Path,
) -> String {
    let mut paragraphs = Vec::new();
    if let Some(scorecard) = &document.glance.scorecard {
        paragraphs.push(scorecard.to_text());
        paragraphs.push(document.glance.picks.iter().map(pick).collect());
    } else {
        // With no times to show, the sections' answers are the news.
        let answers = document.sections.iter().filter(|it| !it.answer.is_empty());
        paragraphs.extend(
            answers.map(|it| textwrap::fill(&format!("{} {}\n", it.question, it.answer), WIDTH)),
        );
    }
    paragraphs
        .push(notes.chain(document.warnings.iter().cloned()).map(|note| note + "\n").collect());
    paragraphs.push(format!("Report: {}\n", page.display()));
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    printable(&format!("\n{}", paragraphs.join("\n")))
}

fn pick(Pick { job, subject, reason, caveat }: &Pick) -> String {
    let (start, indent) = (format!("{job:<20}{:<18}", subject.name), " ".repeat(38));
    let options = textwrap::Options::new(WIDTH).initial_indent(&start).subsequent_indent(&indent);
    textwrap::fill(format!("{reason}\n{caveat}").trim_end(), options) + "\n"
}
