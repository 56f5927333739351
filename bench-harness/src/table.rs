//! Tables of figures. The figures in a column share one notation and one number of decimals.

use textwrap::{Options, WordSplitter};

use crate::estimate::Estimate;
use crate::subjects::Subject;

/// A column whose median rate is this or more is in per cent.
const LEAST_PERCENT: f64 = 5e-4;

/// A table whose cells are written out.
pub struct Table {
    pub caption: String,
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Cell>>,
}

pub struct Column {
    pub header: String,
    /// Whether it holds figures, and so is aligned to the right.
    pub is_figures: bool,
}

#[derive(Clone, Default)]
pub struct Cell {
    /// Empty for a number or a rate until its [`Table`] writes it.
    pub text: String,
    /// Smaller text below, such as the spread or a peer's figure.
    pub aside: String,
    pub standing: Option<Standing>,
    /// The subject that it names, whose colour it shows.
    pub subject: Option<&'static Subject>,
    content: Content,
}

/// How ours compares with a peer.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Ahead,
    Level,
    Behind,
}

#[derive(Clone, Copy, Default)]
enum Content {
    #[default]
    Words,
    Figure,
    Number(f64),
    Rate(Estimate),
}

impl Cell {
    pub fn words(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn subject(subject: &'static Subject) -> Self {
        Self { subject: Some(subject), ..Self::words(subject.name) }
    }

    /// A figure that is already written.
    pub fn figure(text: impl Into<String>) -> Self {
        Self { content: Content::Figure, ..Self::words(text) }
    }

    pub fn number(value: f64) -> Self {
        Self { content: Content::Number(value), ..Self::default() }
    }

    /// A median, with its spread below.
    pub fn median(estimate: Estimate) -> Self {
        let spread = 100.0 * estimate.spread();
        let aside = if spread > 0.0 { format!("±{:.0}%", spread.max(1.0)) } else { String::new() };
        Self::number(estimate.at_most()).with_aside(aside)
    }

    /// A measured rate, with its interval below.
    pub fn rate(estimate: Estimate) -> Self {
        Self { content: Content::Rate(estimate), ..Self::default() }
    }

    /// For a rate, leaves the interval out.
    pub fn without_interval(self) -> Self {
        match self.content {
            Content::Rate(Estimate { value: Some(rate), .. }) => Self::rate(Estimate::exact(rate)),
            _ => self,
        }
    }

    pub fn with_aside(self, aside: impl Into<String>) -> Self {
        Self { aside: aside.into(), ..self }
    }

    /// Writes the figure to suit `column`, which has the magnitudes of its column in rising order.
    fn write(&mut self, column: &[f64]) {
        let (least, median) =
            (column.first().unwrap_or(&1.0), column.get(column.len() / 2).unwrap_or(&1.0));
        match self.content {
            Content::Words | Content::Figure => {}
            Content::Number(value) => self.text = format!("{value:.0$}", decimals(*least)),
            Content::Rate(rate) => self.write_rate(rate, *median),
        }
    }

    fn write_rate(&mut self, Estimate { value, low, high }: Estimate, median: f64) {
        let decimals = decimals(100.0 * median).max(2);
        let is_percent = median >= LEAST_PERCENT;
        let write = |rate: f64| {
            if is_percent { format!("{:.decimals$}%", 100.0 * rate) } else { format!("{rate:.1e}") }
        };
        let least_shown = if is_percent { 0.01 / 10f64.powi(decimals as i32) } else { 0.0 };
        self.text = match value.filter(|&value| value >= least_shown) {
            _ if high == 0.0 => "0".into(),
            None => format!("< {}", write(high.max(least_shown))),
            Some(value) if low < high => {
                self.aside = format!("{}–{}", write(low), write(high));
                write(value)
            }
            Some(value) => write(value),
        };
    }

    fn magnitude(&self) -> Option<f64> {
        match self.content {
            Content::Words | Content::Figure => None,
            Content::Number(value) => Some(value),
            Content::Rate(estimate) => Some(estimate.at_most()),
        }
    }
}

/// Enough decimals to give `least` two digits.
pub fn decimals(least: f64) -> usize {
    (10.0 / least).log10().ceil().clamp(0.0, 6.0) as usize
}

impl Table {
    /// Each of `rows` has a cell for each header. Columns with nothing in them are left out.
    pub fn new(
        caption: impl Into<String>,
        headers: impl IntoIterator<Item: Into<String>>,
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> Self {
        let (mut rows, mut columns) = (Vec::from_iter(rows), Vec::new());
        for header in headers {
            let i = columns.len();
            let mut magnitudes: Vec<_> =
                rows.iter().filter_map(|row| row[i].magnitude()).filter(|&it| it > 0.0).collect();
            magnitudes.sort_by(f64::total_cmp);
            rows.iter_mut().for_each(|row| row[i].write(&magnitudes));
            if rows.iter().all(|row| row[i].text.is_empty()) {
                rows.iter_mut().for_each(|row| _ = row.remove(i));
            } else {
                let is_figures = rows.iter().any(|row| !matches!(row[i].content, Content::Words));
                columns.push(Column { header: header.into(), is_figures });
            }
        }
        Self { caption: caption.into(), columns, rows }
    }

    /// In aligned columns, for a terminal. Headers and asides wrap, to keep it narrow.
    pub fn to_text(&self) -> String {
        let width = |(i, column): (usize, &Column)| {
            let cells = self.rows.iter().map(|row| &row[i]);
            let wrapped = cells.clone().map(|cell| &cell.aside).chain([&column.header]);
            let words = wrapped.flat_map(|text| text.split(' '));
            let unbroken = cells.clone().map(|cell| cell.text.as_str()).chain(words);
            let half_asides = cells.map(|cell| cell.aside.chars().count() * 5 / 9);
            unbroken.map(|text| text.chars().count()).chain(half_asides).max().unwrap_or(0)
        };
        let widths: Vec<_> = self.columns.iter().enumerate().map(width).collect();
        let mut text = format!("{}\n\n", textwrap::fill(&self.caption, 100));
        text += &self.lines(&widths, self.columns.iter().map(|column| &column.header));
        text += &format!(
            "{}\n",
            "-".repeat((widths.iter().sum::<usize>() + 2 * widths.len()).saturating_sub(2))
        );
        for row in &self.rows {
            text += &self.lines(&widths, row.iter().map(|cell| &cell.text));
            text += &self.lines(&widths, row.iter().map(|cell| &cell.aside));
        }
        text
    }

    /// One text for each column, on as many lines as the longest needs.
    fn lines<'a>(&self, widths: &[usize], texts: impl Iterator<Item = &'a String>) -> String {
        let wrap = |(text, &width): (&'a String, _)| match text.is_empty() {
            true => Vec::new(),
            false => textwrap::wrap(
                text,
                Options::new(width).word_splitter(WordSplitter::NoHyphenation).break_words(false),
            ),
        };
        let wrapped: Vec<_> = texts.zip(widths).map(wrap).collect();
        let line = |number: usize| {
            let cells =
                wrapped.iter().zip(widths).zip(&self.columns).map(|((lines, &width), column)| {
                    let text = lines.get(number).map_or("", |line| line);
                    if column.is_figures {
                        format!("{text:>width$}")
                    } else {
                        format!("{text:<width$}")
                    }
                });
            format!("{}\n", Vec::from_iter(cells).join("  ").trim_end())
        };
        (0..wrapped.iter().map(Vec::len).max().unwrap_or(0)).map(line).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_has_one_notation_and_even_digits() {
        let rate = |value, low, high| Cell::rate(Estimate { value, low, high });
        let rows = [
            vec![
                Cell::words("a"),
                Cell::number(412.26),
                Cell::default(),
                rate(Some(1.02e-4), 9.6e-5, 1.09e-4),
            ],
            vec![Cell::words("bb"), Cell::number(8.0), Cell::default(), rate(None, 0.0, 6.4e-7)],
        ];
        let text = Table::new("Caption", ["Name", "Speed", "Empty", "Rate"], rows).to_text();
        let expected = "Caption

Name  Speed           Rate
--------------------------
a     412.3         1.0e-4
             9.6e-5–1.1e-4
bb      8.0       < 6.4e-7
";
        assert_eq!(text, expected);
    }
}
