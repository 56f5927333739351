//! Numbers as people type them. Each function suits clap's `value_parser`.

use anyhow::{Context, Result, anyhow, ensure};

/// A whole number: `1000000`, `1_000_000`, `1e6` or `1M` (also `k`, `G` or `B`, and `T`).
pub fn count(text: &str) -> Result<u64> {
    let text = text.trim().replace('_', "");
    if let Ok(count) = text.parse() {
        return Ok(count);
    }
    let exponent = match text.chars().last().map(|suffix| suffix.to_ascii_uppercase()) {
        Some('K') => 3,
        Some('M') => 6,
        Some('G' | 'B') => 9,
        Some('T') => 12,
        _ => 0,
    };
    let number = match exponent {
        0 => text.parse().ok(),
        _ => scaled(&text[..text.len() - 1], exponent),
    };
    let number: f64 = number.context("expected a count such as 1000000, 1_000_000, 1e6 or 1M")?;
    ensure!(number >= 0.0 && number.fract() == 0.0, "a count is a whole number, 0 or more");
    ensure!(number < u64::MAX as f64, "a count is below 2^64");
    // "1.000" is a thousand in much of the world.
    ensure!(exponent > 0 || text.contains(['e', 'E']), "write a count without a decimal point");
    Ok(number as u64)
}

/// A rate above 0 and below 1: `0.01`, `1e-2` or `1%`.
pub fn rate(text: &str) -> Result<f64> {
    let text = text.trim();
    let rate = match text.strip_suffix('%') {
        Some(percent) => scaled(percent, -2),
        None => text.parse().ok(),
    };
    let rate = rate.context("expected a rate such as 0.01, 1e-2 or 1%")?;
    ensure!(
        rate > 0.0 && rate < 1.0,
        "a rate is above 0 and below 1 (100%); one in a hundred is 1%"
    );
    Ok(rate)
}

/// A number of bytes: `4096`, `500MB` (powers of 1000) or `1.5GiB` (powers of 1024).
pub fn bytes(text: &str) -> Result<u64> {
    count(text).ok().filter(|_| text.trim().ends_with(|c: char| c.is_ascii_digit())).map_or_else(
        || {
            let size = text.trim().replace('_', "").parse::<bytesize::ByteSize>();
            size.map(|size| size.0).map_err(|_| anyhow!("expected a size such as 500MB or 1.5GiB"))
        },
        Ok,
    )
}

/// `digits` times a power of ten, rounded once, so that `0.1%` is exactly `0.001` and filters
/// built with either merge.
fn scaled(digits: &str, exponent: i32) -> Option<f64> {
    let (mantissa, own) = digits.trim().split_once(['e', 'E']).unwrap_or((digits.trim(), "0"));
    format!("{mantissa}e{}", own.parse::<i32>().ok()?.checked_add(exponent)?).parse().ok()
}
