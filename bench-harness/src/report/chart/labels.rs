//! Naming series so that no name covers another.

use maud::{Markup, html};

use super::frame::{BOTTOM, FOOT, Frame, LEFT, Pixel, TOP, WIDTH};
use super::marks;
use super::model::Series;

/// The height of a name.
pub const LINE_HEIGHT: i32 = 14;
/// From the right of the frame to the start of a name in the margin.
pub const INDENT: i32 = 30;

/// Names each series in the margin, as near to the height of its last point as the others allow.
pub fn in_margin(frame: &Frame<'_>, all: &[Series]) -> Markup {
    let end = |series: &Series| series.points.last().map(|&(x, y)| frame.pixel(x, y.at_most()));
    let mut ends: Vec<_> = all.iter().filter_map(|series| Some((series, end(series)?))).collect();
    ends.sort_by_key(|&(_, (x, y))| (y, x));
    let rightmost = ends.iter().map(|&(_, (x, _))| x).max().unwrap_or(0);
    // Lines that stop at many places, as rates against size do, get a plain legend instead.
    let are_level =
        2 * ends.iter().filter(|&&(_, (x, _))| x == rightmost).count() >= ends.len().min(4);
    let heights = match are_level {
        true => spread_out(ends.iter().map(|&(_, (_, y))| y).collect()),
        false => {
            ends.sort_by_key(|&(_, (x, _))| x);
            (0..ends.len() as i32).map(|i| TOP + 6 + i * (LINE_HEIGHT + 2)).collect()
        }
    };
    html! {
        @for (&(series, end), y) in ends.iter().zip(heights) {
            @if are_level && end.0 == rightmost {
                (leader(series, end, (frame.right + INDENT - 19, y)))
            }
            (marks::sample(series, (frame.right + INDENT - 11, y)))
            (name(series, (frame.right + INDENT, y)))
        }
    }
}

/// Moves sorted heights apart until each has a line to itself, a pixel at a time from both sides so
/// that a crowd stays centred.
fn spread_out(mut heights: Vec<i32>) -> Vec<i32> {
    let (top, bottom) = (TOP, BOTTOM + FOOT - LINE_HEIGHT);
    let gap = LINE_HEIGHT.min((bottom - top) / heights.len().max(1) as i32);
    for _ in 0..10 * (bottom - top) {
        for i in 1..heights.len() {
            if heights[i] - heights[i - 1] < gap {
                heights[i - 1] = (heights[i - 1] - 1).max(top);
                heights[i] = (heights[i] + 1).min(bottom);
            }
        }
    }
    heights
}

/// Names each point at the nearest place that covers no point and no other name.
pub fn at_points(frame: &Frame<'_>, all: &[Series]) -> Markup {
    let point = |series: &Series| series.points.first().map(|&(x, y)| frame.pixel(x, y.at_most()));
    let measured = all.iter().filter(|series| series.marker.is_some());
    let points: Vec<_> = measured.filter_map(|series| Some((series, point(series)?))).collect();
    let mut taken: Vec<_> =
        points.iter().map(|&(_, (x, y))| Place { left: x - 4, right: x + 4, y }).collect();
    let mut names = Vec::new();
    for &(series, (x, y)) in &points {
        let width = series.name_width();
        let mut places = Vec::new();
        for (gap, rise) in [8, 20, 40, 80, 140]
            .into_iter()
            .flat_map(|gap| (-16..=16).map(move |step| (gap, 5 * step)))
        {
            let distance = gap + i32::abs(rise);
            places.extend(
                [x + gap, x - gap - width]
                    .map(|left| (distance, Place { left, right: left + width, y: y + rise })),
            );
        }
        places.sort_by_key(|&(distance, _)| distance);
        let (distance, place) =
            *places.iter().find(|(_, place)| place.is_free(&taken)).unwrap_or(&places[0]);
        let near_end = if place.left > x { place.left - 2 } else { place.right + 2 };
        names.push(html! {
            @if distance > 13 { (leader(series, (x, y), (near_end, place.y))) }
            g.end[place.left < x] { (name(series, (if place.left > x { place.left } else { place.right }, place.y))) }
        });
        taken.push(place);
    }
    html! { @for name in names { (name) } }
}

/// Where a name or a point is: its sides, and the middle of its height.
#[derive(Clone, Copy)]
struct Place {
    left: i32,
    right: i32,
    y: i32,
}

impl Place {
    fn is_free(self, taken: &[Self]) -> bool {
        let is_apart =
            |it: &Self| self.right < it.left || it.right < self.left || (self.y - it.y).abs() > 11;
        self.left > LEFT
            && self.right < WIDTH
            && (TOP..BOTTOM - 6).contains(&self.y)
            && taken.iter().all(is_apart)
    }
}

fn leader(series: &Series, from: Pixel, to: Pixel) -> Markup {
    html! { polyline.leader color=(marks::colour(series.colour)) points=(marks::points(&[from, to])) {} }
}

fn name(series: &Series, (x, y): Pixel) -> Markup {
    html! { text.name.bold[series.is_ours].faint[!series.is_ours] x=(x) y=(y + 4) { (series.name) } }
}
