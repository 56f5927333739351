//! What a report says, apart from how a page shows it.

use super::chart::Chart;

pub(super) const TITLE: &str = "Bloom filters, measured";

pub(super) struct Document {
    pub warnings: Vec<String>,
    pub verdict: Vec<String>,
    pub summary: Option<Table>,
    pub sections: Vec<Section>,
    pub machine: Table,
    pub method: &'static [&'static str],
}

/// One question and its evidence.
pub(super) struct Section {
    pub question: &'static str,
    pub parts: Vec<Part>,
}

/// What some charts show, the charts, and their figures.
pub(super) struct Part {
    pub text: String,
    pub charts: Vec<Chart>,
    pub table: Table,
}

pub(crate) struct Table {
    pub caption: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Section {
    /// `None` if nothing was measured for it.
    pub fn new(question: &'static str, parts: impl IntoIterator<Item = Part>) -> Option<Self> {
        let parts: Vec<_> = parts.into_iter().filter(|part| !part.table.rows.is_empty()).collect();
        (!parts.is_empty()).then_some(Self { question, parts })
    }
}

impl Part {
    pub fn new(
        text: impl Into<String>,
        charts: impl IntoIterator<Item = Chart>,
        table: Table,
    ) -> Self {
        let has_points = |chart: &Chart| chart.series.iter().any(|it| it.is_measured());
        Self { text: text.into(), charts: charts.into_iter().filter(has_points).collect(), table }
    }
}

impl Table {
    pub fn new(
        caption: impl Into<String>,
        header: impl IntoIterator<Item: Into<String>>,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        let header = header.into_iter().map(Into::into).collect();
        Self { caption: caption.into(), header, rows: rows.into_iter().collect() }
    }

    /// In aligned columns, for a terminal.
    pub fn to_text(&self) -> String {
        let lines = || [&self.header].into_iter().chain(&self.rows);
        let width =
            |column: usize| lines().map(|line| line[column].chars().count()).max().unwrap_or(0);
        let mut text = format!("{}\n", self.caption);
        for line in lines() {
            let cells =
                line.iter().enumerate().map(|(column, cell)| match (column, width(column)) {
                    (0, width) => format!("{cell:<width$}"),
                    (_, width) => format!("{cell:>width$}"),
                });
            text += cells.collect::<Vec<_>>().join("  ").trim_end();
            text.push('\n');
        }
        text
    }
}
