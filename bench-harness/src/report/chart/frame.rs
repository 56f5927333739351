//! The part of a chart in which data is drawn, with its grid and axes.

use maud::{Markup, html};

use super::axis::Axis;

/// Narrow, so that the text can still be read when a phone scales it down.
pub const WIDTH: i32 = 520;
pub const LEFT: i32 = 64;
pub const TOP: i32 = 46;
pub const BOTTOM: i32 = 282;
/// The room below [`BOTTOM`] for the ticks and the title of the axis.
pub const FOOT: i32 = 40;

pub type Pixel = (i32, i32);

/// Text is left to the viewer's fonts, so this is an estimate that allows for wide ones.
pub fn text_width(letters: usize) -> i32 {
    (letters * 68 / 10) as i32
}

pub struct Frame<'a> {
    pub x: &'a Axis,
    pub y: &'a Axis,
    pub right: i32,
}

impl Frame<'_> {
    pub fn pixel(&self, x: f64, y: f64) -> Pixel {
        let along = |start: i32, end: i32, share: f64| {
            start + (f64::from(end - start) * share).round() as i32
        };
        (along(LEFT, self.right, self.x.share_of(x)), along(BOTTOM, TOP, self.y.share_of(y)))
    }

    pub fn draw(&self) -> Markup {
        html! {
            @for (tick, label) in self.x.ticks(7) {
                @let (x, _) = self.pixel(tick, 1.0);
                path.grid d={ "M" (x) "," (TOP) "V" (BOTTOM) } {}
                text.faint.middle x=(x) y=(BOTTOM + 16) { (label) }
            }
            @for (tick, label) in self.y.ticks(9) {
                @let (_, y) = self.pixel(1.0, tick);
                path.grid d={ "M" (LEFT) "," (y) "H" (self.right) } {}
                text.faint.end x=(LEFT - 5) y=(y + 4) { (label) }
            }
            path.axis d={ "M" (LEFT) "," (TOP) "V" (BOTTOM) "H" (self.right) } {}
            text.faint.middle x=((LEFT + self.right) / 2) y=(BOTTOM + 34) { (self.x.title) }
            text.faint.middle transform={ "translate(12," ((TOP + BOTTOM) / 2) ") rotate(-90)" } {
                (self.y.title)
            }
        }
    }
}
