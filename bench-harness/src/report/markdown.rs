//! The report as a page that a repository host renders.

use std::fmt::{self, Write};

use super::chart::Chart;
use super::document::{Document, Part, Pick};
use crate::folder::TITLE;
use crate::table::{Cell, Table};

pub(super) fn page(document: &Document) -> Result<String, fmt::Error> {
    let mut page = format!("# {TITLE}\n");
    paragraph(&mut page, &document.byline)?;
    for warning in &document.warnings {
        writeln!(page, "\n> **{}**", escape(warning))?;
    }
    writeln!(page)?;
    for Pick { job, subject, reason, caveat } in &document.glance.picks {
        let line = format!("- {job}: **{}**. {} {}", subject.name, escape(reason), escape(caveat));
        writeln!(page, "{}", line.trim_end())?;
    }
    document.glance.scorecard.iter().try_for_each(|it| table(&mut page, it))?;
    charts(&mut page, &document.glance.charts)?;

    let links = document.sections.iter().map(|it| format!("[{}](#{})", it.topic, it.anchor()));
    writeln!(page, "\n{}", Vec::from_iter(links).join(" · "))?;
    for section in &document.sections {
        writeln!(page, "\n## {}", section.question)?;
        paragraph(&mut page, &section.answer)?;
        section.parts.iter().try_for_each(|it| part(&mut page, it))?;
    }
    Ok(page)
}

fn part(page: &mut String, part: &Part) -> fmt::Result {
    let fold = |page: &mut String, question| {
        writeln!(page, "\n<details><summary>{}</summary>", escape(question))
    };
    let folds_tables =
        part.folded_under.is_none() && !part.charts.is_empty() && !part.tables.is_empty();
    if let Some(question) = &part.folded_under {
        fold(page, question.as_str())?;
    }
    paragraph(page, &part.text)?;
    charts(page, &part.charts)?;
    if folds_tables {
        fold(page, "What are the figures?")?;
    }
    part.tables.iter().try_for_each(|it| table(page, it))?;
    if folds_tables || part.folded_under.is_some() {
        writeln!(page, "\n</details>")?;
    }
    Ok(())
}

fn paragraph(page: &mut String, text: &str) -> fmt::Result {
    if text.is_empty() { Ok(()) } else { writeln!(page, "\n{}", escape(text)) }
}

/// On one line, so that they stand side by side where there is room.
fn charts(page: &mut String, charts: &[Chart]) -> fmt::Result {
    let images =
        charts.iter().map(|chart| format!("![{}]({})", escape(&chart.title), chart.path()));
    if charts.is_empty() {
        Ok(())
    } else {
        writeln!(page, "\n{}", Vec::from_iter(images).join(" "))
    }
}

fn table(page: &mut String, table: &Table) -> fmt::Result {
    fn line(page: &mut String, cells: impl Iterator<Item = String>) -> fmt::Result {
        writeln!(page, "| {} |", Vec::from_iter(cells).join(" | "))
    }
    paragraph(page, &table.caption)?;
    writeln!(page)?;
    line(page, table.columns.iter().map(|column| escape(&column.header)))?;
    line(page, table.columns.iter().map(|it| if it.is_figures { "--:" } else { "---" }.into()))?;
    table.rows.iter().try_for_each(|row| line(page, row.iter().map(cell)))
}

fn cell(cell: &Cell) -> String {
    let mut text = escape(&cell.text);
    if cell.subject.is_some_and(|it| it.ours) {
        text = format!("**{text}**");
    }
    if !cell.aside.is_empty() {
        text += &format!("<br><sub>{}</sub>", escape(&cell.aside));
    }
    text
}

/// Character references stay text both in Markdown and in the HTML within it.
fn escape(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '&' | '<' | '>' | '|' | '*' | '_' | '`' | '[' | ']' | '\\' | '~' | '$' | '#' => {
            format!("&#{};", u32::from(c))
        }
        c if c.is_control() => " ".into(),
        c => c.into(),
    });
    escaped.collect()
}
