//! The report as one self-contained page. Maud escapes all text.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::chart::{self, Chart};
use super::document::{Document, Glance, Part};
use crate::folder::TITLE;
use crate::subjects::Subject;
use crate::table::{Cell, Standing, Table};

pub(super) fn page(document: &Document) -> String {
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
                nav aria-label="Contents" {
                    a href="#top" { "At a glance" }
                    @for section in &document.sections {
                        a href={ "#" (section.anchor()) } { (section.topic) }
                    }
                }
                main {
                    header #top { h1 { (TITLE) } p { (document.byline) } }
                    @for warning in &document.warnings { p.warning { (warning) } }
                    (glance(&document.glance))
                    @for section in &document.sections {
                        section id=(section.anchor()) {
                            h2 { (section.question) }
                            @if !section.answer.is_empty() { p.answer { (section.answer) } }
                            @for it in &section.parts { (part(it)) }
                        }
                    }
                }
            }
        }
    };
    page.into_string()
}

fn glance(glance: &Glance) -> Markup {
    html! {
        ul.picks {
            @for pick in &glance.picks {
                li style=(colour(pick.subject)) {
                    span.job { (pick.job) }
                    strong { (pick.subject.name) }
                    span { (pick.reason) }
                    small { (pick.caveat) }
                }
            }
        }
        @if let Some(scorecard) = &glance.scorecard { .scorecard { (table(scorecard, true)) } }
        (charts(&glance.charts))
    }
}

fn part(part: &Part) -> Markup {
    let tables = html! { @for it in &part.tables { (table(it, false)) } };
    let body = html! {
        @if !part.text.is_empty() { p { (part.text) } }
        (charts(&part.charts))
        @if part.charts.is_empty() || part.folded_under.is_some() {
            (tables)
        } @else if !part.tables.is_empty() {
            details { summary { "What are the figures?" } (tables) }
        }
    };
    html! {
        @if let Some(question) = &part.folded_under {
            details { summary { (question) } (body) }
        } @else {
            (body)
        }
    }
}

fn charts(charts: &[Chart]) -> Markup {
    html! {
        @if !charts.is_empty() {
            .charts { @for it in charts { figure { (PreEscaped(chart::draw(it))) } } }
        }
    }
}

/// With `has_labels`, each cell carries its header, for a layout that hides the row of headers.
fn table(table: &Table, has_labels: bool) -> Markup {
    html! {
        @if !table.caption.is_empty() { p.caption { (table.caption) } }
        .scroll {
            table {
                thead { tr {
                    @for column in &table.columns { th.figure[column.is_figures] { (column.header) } }
                } }
                tbody { @for row in &table.rows { tr {
                    @for (it, column) in row.iter().zip(&table.columns) {
                        td.figure[column.is_figures] data-label=[has_labels.then_some(&column.header)] { (cell(it)) }
                    }
                } } }
            }
        }
    }
}

fn cell(cell: &Cell) -> Markup {
    let standing = cell.standing.map(|standing| match standing {
        Standing::Ahead => "ahead",
        Standing::Level => "level",
        Standing::Behind => "behind",
    });
    html! {
        @if let Some(subject) = cell.subject {
            span.subject.ours[subject.ours] style=(colour(subject)) { (cell.text) }
        } @else {
            (cell.text)
        }
        @if !cell.aside.is_empty() { small class=[standing] { (cell.aside) } }
    }
}

fn colour(subject: &Subject) -> String {
    format!("--subject: #{:06x}", subject.colour)
}
