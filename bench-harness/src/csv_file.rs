//! Reading the harness's own CSV files, which may have been through an editor or a spreadsheet.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;

/// Reads and checks the rows of the file at `path`. An error names the line, and the column if it can.
pub(crate) fn read<T: for<'de> Deserialize<'de>>(
    path: &Path,
    check: impl Fn(&T) -> Result<()>,
) -> Result<Vec<T>> {
    let name = || path.display().to_string();
    let mut reader = csv::ReaderBuilder::new()
        .flexible(true)
        .trim(csv::Trim::All)
        .from_path(path)
        .with_context(name)?;
    let header = reader.headers().with_context(|| format!("{}, line 1", name()))?;
    let columns: csv::StringRecord = header.iter().map(str::to_lowercase).collect();
    ensure!(columns.len() != 1, "{}, line 1: expected column names between commas", name());
    let parse = |record: &csv::StringRecord| {
        if record.len() != columns.len() {
            bail!("it has {} fields, and the header {}", record.len(), columns.len());
        }
        let row = record.deserialize(Some(&columns)).map_err(|error| match error.kind() {
            csv::ErrorKind::Deserialize { err, .. } => match err.field() {
                Some(i) => {
                    anyhow!("{} is {:?}: {}", &columns[i as usize], &record[i as usize], err.kind())
                }
                None => anyhow!("{}", err.kind()),
            },
            _ => error.into(),
        })?;
        check(&row).map(|()| row)
    };
    let mut rows = Vec::new();
    for record in reader.records() {
        let record = record.with_context(name)?;
        let line = record.position().map_or(0, csv::Position::line);
        if record.iter().any(|field| !field.is_empty()) {
            rows.push(parse(&record).with_context(|| format!("{}, line {line}", name()))?);
        }
    }
    Ok(rows)
}
