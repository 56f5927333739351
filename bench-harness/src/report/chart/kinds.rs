//! The axes and charts that several sections have.

use super::axis::{Axis, Scale};
use super::model::{Chart, Series};
use crate::report::rows::{Rows, figure};
use crate::results::Row;

pub const KEYS: Axis = Axis::new("keys in the filter", Scale::Count);
pub const SPEED: Axis = Axis::new("millions of keys a second", Scale::Log);
pub const RATE: Axis = Axis::new("measured false-positive rate", Scale::Rate);
pub const BITS: Axis = Axis::new("bits a key", Scale::Log);

/// A row's place on the axis of [`KEYS`].
pub fn capacity(row: &Row) -> f64 {
    row.capacity as f64
}

/// A level guide at `y`, across all of `rows`.
pub fn level(name: &str, y: f64, rows: &Rows<'_>, x: impl Fn(&Row) -> f64) -> Series {
    Series::guide(name, extremes(rows.iter().map(x)).map(|x| (x, y)))
}

/// Measured rate against size, above the information bound.
pub fn rate_against_bits(name: &str, title: &str, rows: &Rows<'_>) -> Chart {
    // Some subjects give one filter for several rates. The lowest rate had the most probes.
    let rows = rows.only(|row| {
        let is_same = |other: &Row| other.subject == row.subject && other.bytes == row.bytes;
        !rows.iter().any(|other| is_same(other) && other.rate < row.rate)
    });
    let mut series = Series::each(&rows, Row::bits_per_key, figure);
    let [lowest, highest] = extremes(rows.iter().map(|row| figure(row).at_most()));
    let rates = (0..=20).map(|step| highest * (lowest / highest).powf(f64::from(step) / 20.0));
    series.push(Series::guide("information bound", rates.map(|rate| (-rate.log2(), rate))));
    Chart::lines(name, title, BITS, RATE, series)
}

fn extremes(values: impl Iterator<Item = f64>) -> [f64; 2] {
    values.fold([f64::MAX, 0.0], |[least, most], value| [least.min(value), most.max(value)])
}
