//! A whole chart as SVG. Maud escapes all text.

use maud::{Markup, PreEscaped, html};

use super::frame::{BOTTOM, FOOT, Frame, LEFT, WIDTH, text_width};
use super::labels::{self, INDENT, LINE_HEIGHT};
use super::marks;
use super::model::{Band, Chart, Plot, Series};
use crate::folder::SIGNATURE;
use crate::subjects::Subject;

const LEGEND_COLUMNS: usize = 3;
const LEGEND_ROW: i32 = 17;

pub fn draw(chart: &Chart) -> String {
    let margin = match chart.plot {
        Plot::Lines(_) => INDENT + chart.longest_name,
        Plot::Points(_) | Plot::Map(_) => 8,
    };
    let frame = Frame { x: &chart.x, y: &chart.y, right: WIDTH - margin };
    let (plot, legend_height) = match &chart.plot {
        Plot::Lines(all) => (html! { (labels::in_margin(&frame, all)) (series(&frame, all)) }, 0),
        Plot::Points(all) => (html! { (series(&frame, all)) (labels::at_points(&frame, all)) }, 0),
        Plot::Map(bands) => map(&frame, bands),
    };
    let height = BOTTOM + FOOT + legend_height;
    let svg = html! {
        svg.chart xmlns="http://www.w3.org/2000/svg" width=(WIDTH) height=(height)
            viewBox={ "0 0 " (WIDTH) " " (height) } role="img" aria-label=(chart.title) {
            (PreEscaped(SIGNATURE))
            style { (PreEscaped(include_str!("chart.css"))) }
            rect.paper width=(WIDTH) height=(height) {}
            text.title x="2" y="16" { (chart.title) }
            text.faint x="2" y="33" { (chart.note) }
            (frame.draw())
            (plot)
        }
    };
    svg.into_string()
}

/// Ours come first, so in reverse they end up on top.
fn series(frame: &Frame<'_>, all: &[Series]) -> Markup {
    html! { @for series in all.iter().rev() { (marks::series(frame, series)) } }
}

/// The bands with their legend, and the height of the legend.
fn map(frame: &Frame<'_>, bands: &[Band]) -> (Markup, i32) {
    let mut winners = Vec::new();
    for subject in bands.iter().filter_map(|band| band.subject) {
        if !winners.contains(&subject) {
            winners.push(subject);
        }
    }
    winners.sort_by_key(|subject| !subject.ours);
    let markup = html! {
        @for it in bands { (band(frame, it)) }
        @for (i, subject) in winners.iter().enumerate() { (legend_entry(i, subject)) }
    };
    (markup, LEGEND_ROW * winners.len().div_ceil(LEGEND_COLUMNS) as i32 + 4)
}

fn band(frame: &Frame<'_>, band: &Band) -> Markup {
    let (left, bottom) = frame.pixel(band.column as f64 - 0.5, band.span.start);
    let (right, top) = frame.pixel(band.column as f64 + 0.5, band.span.end);
    let (width, height) = (right - left, bottom - top);
    let name = band.subject.map_or("", |subject| subject.name);
    // The legend gives the names that do not fit.
    let has_room = !name.is_empty() && text_width(name.len()) < width && height > 2 * LINE_HEIGHT;
    let (x, y) = (left + width / 2, top + height / 2 + if has_room { 10 } else { 4 });
    html! {
        g {
            title { (name) " " (band.label) }
            rect.paper x=(left) y=(top) width=(width) height=(height) {}
            rect.band x=(left) y=(top) width=(width) height=(height)
                fill=(marks::colour(band.subject.map_or(0x8b949e, |subject| subject.colour)))
                fill-opacity=(format!("{:.2}", 0.08 + 0.62 * band.depth)) {}
            @if has_room {
                text.name.middle.bold[band.subject.is_some_and(|it| it.ours)] x=(x) y=(y - 13) { (name) }
            }
            @if height >= LINE_HEIGHT - 1 { text.name.middle x=(x) y=(y) { (band.label) } }
        }
    }
}

fn legend_entry(index: usize, subject: &Subject) -> Markup {
    let x = LEFT + (index % LEGEND_COLUMNS) as i32 * (WIDTH - LEFT) / LEGEND_COLUMNS as i32;
    let y = BOTTOM + FOOT + 3 + (index / LEGEND_COLUMNS) as i32 * LEGEND_ROW;
    html! {
        rect x=(x) y=(y) width="11" height="11" fill=(marks::colour(subject.colour)) fill-opacity="0.6" {}
        text.name.bold[subject.ours] x=(x + 16) y=(y + 10) { (subject.name) }
    }
}
