//! Numbers, and pieces of the input, as people read them.

/// The most bytes of input, and the most names, that a message shows.
const MAX_QUOTED_BYTES: usize = 80;
const MAX_NAMES: usize = 50;

/// Three significant digits, without trailing zeros: `0.0123`, `1.5`, `1234`.
pub fn number(value: f64) -> String {
    if value == 0.0 || !value.is_finite() {
        return value.to_string();
    }
    let decimals = (2.0 - value.abs().log10().floor()).max(0.0) as usize;
    let text = format!("{value:.decimals$}");
    if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').into() }
}

/// A count, rounded: `100`, `1.5 K`, `200 M`.
pub fn count(count: u64) -> String {
    in_units(count as f64, 1000.0, &["", " K", " M", " G", " T"])
}

/// A count, in full: `1,234,567`.
pub fn exact(count: u64) -> String {
    let digits = count.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// A size: `64 B`, `1.2 MiB`.
pub fn bytes(bytes: u64) -> String {
    in_units(bytes as f64, 1024.0, &[" B", " KiB", " MiB", " GiB", " TiB", " PiB"])
}

/// A rate: `1%`, `0.01%`, and below that `2.5e-6`.
pub fn rate(rate: f64) -> String {
    if rate == 0.0 || rate >= 0.995e-4 {
        return format!("{}%", number(rate * 100.0));
    }
    format!("{rate:.1e}").replace(".0e", "e")
}

/// The start of `text`, in quotes, with escapes for what a terminal would act on.
pub fn quoted(text: &[u8]) -> String {
    let start = String::from_utf8_lossy(&text[..text.len().min(MAX_QUOTED_BYTES)]);
    let escaped = start.escape_debug().to_string().replace("\\\"", "\"");
    format!("'{escaped}{}'", if text.len() > MAX_QUOTED_BYTES { "…" } else { "" })
}

/// The first of `names`, each [`quoted`].
pub(crate) fn names<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    let mut names = names.into_iter().map(|name| quoted(name.as_bytes()));
    let shown = names.by_ref().take(MAX_NAMES).collect::<Vec<_>>().join(", ");
    if names.next().is_some() { shown + " and more" } else { shown }
}

fn in_units(mut value: f64, step: f64, units: &[&str]) -> String {
    let mut unit = 0;
    while value.round() >= step && unit + 1 < units.len() {
        value /= step;
        unit += 1;
    }
    number(value) + units[unit]
}
