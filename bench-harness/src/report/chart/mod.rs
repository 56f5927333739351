//! Charts: what they show (`model`, `kinds`), and drawing them as SVG (`svg` and the rest).

mod axis;
mod frame;
mod kinds;
mod labels;
mod marks;
mod model;
mod svg;

pub(super) use axis::{Axis, Scale};
pub(super) use kinds::{BITS, KEYS, RATE, SPEED, capacity, level, rate_against_bits};
pub(super) use model::{Band, Chart, Line, Plot, Series, share_axes};
pub(super) use svg::draw;
