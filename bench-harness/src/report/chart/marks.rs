//! Drawing a series: its line, its markers and their error bars.

use maud::{Markup, html};

use super::frame::{Frame, Pixel};
use super::model::{Line, Marker, Series};

pub fn series(frame: &Frame<'_>, series: &Series) -> Markup {
    let path: Vec<_> = match series.curve.is_empty() {
        true => series.points.iter().map(|&(x, y)| frame.pixel(x, y.at_most())).collect(),
        false => series.curve.iter().map(|&(x, y)| frame.pixel(x, y)).collect(),
    };
    html! {
        g.series.ours[series.is_ours] color=(colour(series.colour)) {
            title { (series.name) }
            (line(series.line, &path))
            @for &(x, y) in series.points.iter().filter(|_| series.marker.is_some()) {
                @let bar = [frame.pixel(x, y.low), frame.pixel(x, y.high)];
                // A bar shorter than this is hidden by the marker.
                @if y.value.is_some() && bar[0].1 - bar[1].1 > 6 { polyline.bar points=(points(&bar)) {} }
                (marker(series.marker, frame.pixel(x, y.at_most()), y.value.is_none()))
            }
        }
    }
}

/// A short piece of the series, around `(x, y)`, to stand beside its name.
pub fn sample(series: &Series, (x, y): Pixel) -> Markup {
    html! {
        g.ours[series.is_ours] color=(colour(series.colour)) {
            (line(series.line, &[(x - 7, y), (x + 7, y)]))
            (marker(series.marker, (x, y), false))
        }
    }
}

fn line(line: Line, path: &[Pixel]) -> Markup {
    html! {
        @if line != Line::None { polyline.line.dashed[line == Line::Dashed] points=(points(path)) {} }
    }
}

/// A hollow marker is an upper bound.
fn marker(marker: Option<Marker>, (x, y): Pixel, is_hollow: bool) -> Markup {
    let corners: &[Pixel] = match marker {
        None => return html! {},
        Some(Marker::Circle) => {
            return html! { circle.mark.hollow[is_hollow] cx=(x) cy=(y) r="3" {} };
        }
        Some(Marker::Square) => &[(-2, -2), (2, -2), (2, 2), (-2, 2)],
        Some(Marker::Triangle) => &[(0, -3), (3, 2), (-3, 2)],
        Some(Marker::Diamond) => &[(0, -3), (3, 0), (0, 3), (-3, 0)],
    };
    let outline: Vec<_> = corners.iter().map(|(dx, dy)| (x + dx, y + dy)).collect();
    html! { polygon.mark.hollow[is_hollow] points=(points(&outline)) {} }
}

pub fn points(pixels: &[Pixel]) -> String {
    Vec::from_iter(pixels.iter().map(|(x, y)| format!("{x},{y}"))).join(" ")
}

pub fn colour(rgb: u32) -> String {
    format!("#{rgb:06x}")
}
