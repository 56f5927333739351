//! From `results.csv` to charts and pages. Nothing here measures.
//!
//! `findings` compares the rows. `glance` and `sections` turn that into a `Document`, which `html`,
//! `markdown` and `text` each write in their own way.

mod chart;
mod document;
mod findings;
mod glance;
mod html;
mod markdown;
mod rows;
mod sections;
mod tables;
mod text;
mod words;

use anyhow::Result;

use self::document::Document;
use self::findings::Findings;
use crate::folder::{self, Folder};
use crate::machine::{self, Machine};
use crate::results;

/// Draws the charts and both pages in `folder`, from its results, and returns the first screen for
/// the terminal.
pub fn write(folder: &Folder) -> Result<String> {
    let rows = results::read(&folder.path().join(results::FILE))?;
    let machine = Machine::read(folder.path())?;
    let findings = Findings::new(&rows);
    let not_measured =
        machine.values(machine::NOT_MEASURED).map(|it| format!("Not measured: {it}."));
    let document = Document {
        byline: Vec::from_iter(machine.values(machine::CPU).chain(machine.values(machine::DATE)))
            .join(", "),
        warnings: machine.values(machine::WARNING).map(String::from).collect(),
        glance: glance::of(&findings),
        sections: sections::all(&findings, &machine),
    };

    let mut files: Vec<_> = document.charts().map(|it| (it.path(), chart::draw(it))).collect();
    files.push((folder::MARKDOWN.into(), markdown::page(&document)?));
    files.push((folder::HTML.into(), html::page(&document)));
    folder.check_replaceable(files.iter().map(|(name, _)| name.as_str()))?;
    folder.remove_report()?;
    files.iter().try_for_each(|(name, text)| folder.write(name, text.as_bytes()))?;
    Ok(text::summary(&document, not_measured, &folder.path().join(folder::HTML)))
}
