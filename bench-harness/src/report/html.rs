//! The report as one self-contained page. Maud escapes all text.

use anyhow::Result;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::document::{Document, TITLE, Table};
use super::svg;

pub(super) fn page(document: &Document) -> Result<String> {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (TITLE) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { (TITLE) }
                @for warning in &document.warnings { p.warning { (warning) } }
                ul.verdict { @for sentence in &document.verdict { li { (sentence) } } }
                @if let Some(summary) = &document.summary {
                    p { (summary.caption) }
                    (table(summary))
                }
                @for section in &document.sections {
                    h2 { (section.question) }
                    @for part in &section.parts {
                        p { (part.text) }
                        @if part.charts.is_empty() {
                            (table(&part.table))
                        } @else {
                            .charts {
                                @for chart in &part.charts {
                                    figure role="img" aria-label=(chart.title) {
                                        (PreEscaped(svg::draw(chart)?))
                                    }
                                }
                            }
                            details {
                                summary { "Table: " (part.table.caption) }
                                (table(&part.table))
                            }
                        }
                    }
                }
                h2 { "Machine and method" }
                (table(&document.machine))
                @for paragraph in document.method { p { (paragraph) } }
            }
        }
    };
    Ok(page.into_string())
}

fn table(table: &Table) -> Markup {
    html! {
        .scroll {
            table {
                thead { tr { @for name in &table.header { th { (name) } } } }
                tbody { @for row in &table.rows { tr { @for cell in row { td { (cell) } } } } }
            }
        }
    }
}
