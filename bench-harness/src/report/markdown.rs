//! The report as a page that a repository host renders.

use std::fmt::{self, Write};

use super::document::{Document, TITLE, Table};

pub(super) fn page(document: &Document) -> Result<String, fmt::Error> {
    let mut page = format!("# {TITLE}\n\n");
    for warning in &document.warnings {
        writeln!(page, "> **{}**\n", escape(warning))?;
    }
    for sentence in &document.verdict {
        writeln!(page, "- {}", escape(sentence))?;
    }
    if let Some(summary) = &document.summary {
        writeln!(page, "\n{}\n\n{}", escape(&summary.caption), table(summary))?;
    }
    for section in &document.sections {
        writeln!(page, "\n## {}", section.question)?;
        for part in &section.parts {
            writeln!(page, "\n{}\n", escape(&part.text))?;
            for chart in &part.charts {
                writeln!(page, "![{}]({})", escape(&chart.title), chart.path())?;
            }
            if part.charts.is_empty() {
                writeln!(page, "{}", table(&part.table))?;
            } else {
                let (caption, table) = (escape(&part.table.caption), table(&part.table));
                writeln!(
                    page,
                    "\n<details><summary>Table: {caption}</summary>\n\n{table}\n\n</details>"
                )?;
            }
        }
    }
    writeln!(page, "\n## Machine and method\n\n{}", table(&document.machine))?;
    for paragraph in document.method {
        writeln!(page, "\n{}", escape(paragraph))?;
    }
    Ok(page)
}

fn table(table: &Table) -> String {
    let line = |cells: &Vec<String>| {
        format!("| {} |", cells.iter().map(|cell| escape(cell)).collect::<Vec<_>>().join(" | "))
    };
    let head = [line(&table.header), format!("|{}", "---|".repeat(table.header.len()))];
    head.into_iter().chain(table.rows.iter().map(line)).collect::<Vec<_>>().join("\n")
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
