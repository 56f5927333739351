//! What a report says, apart from how a page shows it.

use super::chart::{self, Chart};
use crate::subjects::Subject;
use crate::table::Table;

pub(super) struct Document {
    /// Where and when it was measured.
    pub byline: String,
    /// What the reader has to know before trusting it.
    pub warnings: Vec<String>,
    pub glance: Glance,
    pub sections: Vec<Section>,
}

/// The first screen.
pub(super) struct Glance {
    pub picks: Vec<Pick>,
    pub scorecard: Option<Table>,
    pub charts: Vec<Chart>,
}

/// The variant to take for a job.
pub(super) struct Pick {
    pub job: &'static str,
    pub subject: &'static Subject,
    /// Its figures.
    pub reason: String,
    /// Where something else is better. Often empty.
    pub caveat: String,
}

/// One question, its answer, and the evidence.
pub(super) struct Section {
    /// Its name in the contents.
    pub topic: &'static str,
    pub question: &'static str,
    pub answer: String,
    pub parts: Vec<Part>,
}

/// Some charts, side by side, and their figures.
#[derive(Default)]
pub(super) struct Part {
    /// If it is folded away, the question that opens it.
    pub folded_under: Option<String>,
    pub text: String,
    pub charts: Vec<Chart>,
    /// Folded away below the charts, if there are any.
    pub tables: Vec<Table>,
}

impl Document {
    pub fn charts(&self) -> impl Iterator<Item = &Chart> {
        let parts = self.sections.iter().flat_map(|section| &section.parts);
        self.glance.charts.iter().chain(parts.flat_map(|part| &part.charts))
    }
}

impl Section {
    /// `None` if nothing was measured for it.
    pub fn new(
        topic: &'static str,
        question: &'static str,
        answer: impl Into<String>,
        parts: impl IntoIterator<Item = Part>,
    ) -> Option<Self> {
        let has_figures = |part: &Part| !part.tables.is_empty() || !part.charts.is_empty();
        let parts: Vec<_> = parts.into_iter().filter(has_figures).collect();
        (!parts.is_empty()).then(|| Self { topic, question, answer: answer.into(), parts })
    }

    /// Its name in links, as repository hosts derive it from the heading.
    pub fn anchor(&self) -> String {
        self.question.to_lowercase().replace(' ', "-").replace(['?', ','], "")
    }
}

impl Part {
    /// Charts and tables with nothing in them are left out. The charts get the same axes.
    pub fn new(
        text: impl Into<String>,
        charts: impl IntoIterator<Item = Chart>,
        tables: impl IntoIterator<Item = Table>,
    ) -> Self {
        let mut charts: Vec<_> = charts.into_iter().filter(Chart::has_figures).collect();
        chart::share_axes(&mut charts);
        let tables = tables.into_iter().filter(|table| !table.rows.is_empty()).collect();
        Self { folded_under: None, text: text.into(), charts, tables }
    }

    pub fn table(table: Table) -> Self {
        Self::new("", [], [table])
    }

    /// Several parts as one.
    pub fn joined(parts: impl IntoIterator<Item = Self>) -> Self {
        let (charts, tables): (Vec<_>, Vec<_>) =
            parts.into_iter().map(|it| (it.charts, it.tables)).unzip();
        Self::new("", charts.into_iter().flatten(), tables.into_iter().flatten())
    }

    pub fn folded(self, question: impl Into<String>) -> Self {
        Self { folded_under: Some(question.into()), ..self }
    }
}
