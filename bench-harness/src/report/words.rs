//! The report's words for operations, keys and figures.

use bloomlab_input::show;

use crate::estimate::Estimate;
use crate::results::{Metric, Row};
use crate::table;

/// An operation, in the plural.
pub(super) fn operation(metric: Metric) -> &'static str {
    match metric {
        Metric::Insert => "inserts",
        Metric::Mixed => "lookups",
        Metric::Hit => "hits",
        Metric::Miss => "misses",
        Metric::Latency => "dependent lookups",
        Metric::Remove => "removes",
        Metric::Save => "saves",
        Metric::Load => "loads",
        Metric::View => "views",
        Metric::Rate | Metric::Model => "rates",
        Metric::Lost => "lost keys",
    }
}

/// `text` with a capital first letter.
pub(super) fn capital(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `URLs`, or `random integers`.
pub(super) fn shape(row: &Row) -> String {
    match row.keys.as_str() {
        "file" => "keys from the file".into(),
        "urls" => "URLs".into(),
        shape => format!("{shape} integers"),
    }
}

/// `10 M keys`.
pub(super) fn size(row: &Row) -> String {
    if row.capacity == 1 { "1 key".into() } else { format!("{} keys", show::count(row.capacity)) }
}

/// `10 M random integers at 1%`.
pub(super) fn request(row: &Row) -> String {
    let keys = if row.capacity == 1 {
        size(row)
    } else {
        format!("{} {}", show::count(row.capacity), shape(row))
    };
    format!("{keys} at {}", show::rate(row.rate))
}

/// `10.1`.
pub(super) fn bits(row: &Row) -> String {
    format!("{:.1}", row.bits_per_key())
}

/// `1.8×`, or `12×`.
pub(super) fn times(ratio: f64) -> String {
    let decimals = if ratio < 0.095 { 2 } else { usize::from(ratio < 9.95) };
    format!("{ratio:.decimals$}×")
}

/// Millions a second: `412`, or `8.5`.
pub(super) fn millions(speed: Estimate) -> String {
    let speed = speed.at_most();
    format!("{speed:.0$}", table::decimals(speed))
}

/// `0.39%`, or `below 6.4e-7`.
pub(super) fn measured(rate: Estimate) -> String {
    rate.value.map_or_else(|| format!("below {}", show::rate(rate.high)), show::rate)
}

/// `a, b and c`.
pub(super) fn list(items: impl IntoIterator<Item: Into<String>>) -> String {
    let mut items: Vec<String> = items.into_iter().map(Into::into).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}
