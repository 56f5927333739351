//! Drawing a chart. Text is left to the viewer's fonts, so its width here is an estimate.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::Axis;
use super::chart::{Chart, Line, Marker, Series};

/// In every chart, and so tells them from other files.
pub(super) const SIGNATURE: &str = "<!-- Drawn by bench-harness -->";

/// Narrow, so that the text can still be read when a phone scales it down.
const WIDTH: i32 = 480;
const PLOT_HEIGHT: i32 = 350;
const LEGEND_ROW: i32 = 21;
const CHARACTER_WIDTH: i32 = 7;

const INK: RGBColor = RGBColor(0x22, 0x22, 0x22);
const GRID: RGBColor = RGBColor(0xE4, 0xE4, 0xE4);
const DARK_MODE: &str = r##"<style>@media (prefers-color-scheme: dark) {
[fill="#FFFFFF"] { fill: #15181C } [fill="#222222"] { fill: #E3E6EA }
[stroke="#222222"] { stroke: #A0A6AD } [stroke="#E4E4E4"] { stroke: #30353B }
}</style>"##;

type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Pixel = (i32, i32);

pub(super) fn draw(chart: &Chart) -> Result<String> {
    let listed = |series: &&Series| !(chart.names_at_points && series.is_measured());
    let legend: Vec<_> = chart.series.iter().filter(listed).collect();
    let height = PLOT_HEIGHT + LEGEND_ROW * legend.len().div_ceil(2) as i32 + 14;
    let mut svg = String::new();
    {
        let size = (WIDTH as u32, height as u32);
        let canvas = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        canvas.fill(&WHITE)?;
        canvas.draw_text(&chart.title, &text(19, true, HPos::Left), (10, 16))?;
        plot(&canvas, chart)?;
        for (i, series) in (0..).zip(legend) {
            let (x, y) = (14 + i % 2 * (WIDTH / 2 - 4), PLOT_HEIGHT + 18 + i / 2 * LEGEND_ROW);
            line(&canvas, series, vec![(x, y), (x + 34, y)])?;
            marker(&canvas, series, (x + 17, y), true)?;
            canvas.draw_text(&series.label, &text(17, series.bold, HPos::Left), (x + 42, y))?;
        }
        canvas.present()?;
    }
    Ok(svg.replacen('>', &format!(">\n{SIGNATURE}\n{DARK_MODE}"), 1))
}

fn plot(canvas: &Canvas<'_>, chart: &Chart) -> Result<()> {
    let points = || chart.series.iter().flat_map(|series| &series.points);
    // A name needs room on its point's right.
    let room = if chart.names_at_points { 1.5 } else { 1.0 };
    let x = Axis::fit(&chart.x.1, points().flat_map(|&(x, _)| [x, x * room]));
    let y = Axis::fit(&chart.y.1, points().flat_map(|(_, y)| [y.at_most(), y.high]));
    let area = canvas.split_vertically(PLOT_HEIGHT).0;
    let mut plot = ChartBuilder::on(&area)
        .margin_top(52)
        .margin_right(28)
        .margin_left(4)
        .x_label_area_size(48)
        .y_label_area_size(72)
        .build_cartesian_2d(x.clone(), y)?;
    plot.configure_mesh()
        .x_labels(6)
        .y_labels(8)
        .max_light_lines(0)
        .bold_line_style(GRID)
        .axis_style(INK)
        .label_style(("sans-serif", 17, &INK))
        .x_desc(chart.x.0)
        .y_desc(chart.y.0)
        .draw()?;

    let (_, rows) = plot.plotting_area().get_pixel_range();
    for (name, place) in chart.marks.iter().filter(|(_, place)| x.contains(*place)) {
        let (x, _) = plot.backend_coord(&(*place, 1.0));
        canvas.draw(&DashedPathElement::new([(x, rows.start), (x, rows.end)], 2, 4, INK))?;
        canvas.draw_text(name, &text(16, false, HPos::Center), (x, rows.start - 10))?;
    }
    let pixel = |x, y| plot.backend_coord(&(x, y));
    // Ours come first, so in reverse they end up on top.
    for series in chart.series.iter().rev() {
        line(canvas, series, series.points.iter().map(|&(x, y)| pixel(x, y.at_most())).collect())?;
        for &(x, y) in series.points.iter().filter(|_| series.is_measured()) {
            if y.value.is_some() {
                canvas
                    .draw(&PathElement::new([pixel(x, y.low), pixel(x, y.high)], colour(series)))?;
            }
            marker(canvas, series, pixel(x, y.at_most()), y.value.is_some())?;
        }
    }
    if chart.names_at_points {
        let measured = chart.series.iter().filter(|series| series.is_measured());
        let named =
            measured.flat_map(|it| it.points.iter().map(move |&(x, y)| (it, x, y.at_most())));
        name_points(canvas, &named.map(|(it, x, y)| (it, pixel(x, y))).collect::<Vec<_>>())?;
    }
    Ok(())
}

/// Puts each name at the nearest place that covers no point and no other name.
fn name_points(canvas: &Canvas<'_>, points: &[(&Series, Pixel)]) -> Result<()> {
    // A box is its left, its right and the middle of its height.
    let mut taken: Vec<_> = points.iter().map(|&(_, (x, y))| (x - 5, x + 5, y)).collect();
    for &(series, (x, y)) in points {
        let width = CHARACTER_WIDTH * series.label.len() as i32;
        let rises = (0..24).map(|step| if step % 2 == 0 { -7 } else { 7 } * ((step + 1) / 2));
        let places = [9, 150].into_iter().flat_map(|distance| {
            rises.clone().flat_map(move |rise: i32| {
                let gap = distance + rise.abs() / 2;
                [x + gap, x - gap - width].map(|left| (left, left + width, y + rise))
            })
        });
        let is_free = |&(left, right, y): &(i32, i32, i32)| {
            let apart =
                |&(l, r, at): &(i32, i32, i32)| right < l || r < left || (y - at).abs() > 12;
            left > 80
                && right < WIDTH
                && (40..PLOT_HEIGHT - 56).contains(&y)
                && taken.iter().all(apart)
        };
        let place @ (left, right, middle) =
            { places }.find(is_free).unwrap_or((x + 9, x + 9 + width, y));
        let (end, anchor) = if left > x { (left, HPos::Left) } else { (right, HPos::Right) };
        if middle != y || (end - x).abs() > 9 {
            canvas.draw(&PathElement::new([(x, y), (end, middle)], colour(series)))?;
        }
        canvas.draw_text(&series.label, &text(16, series.bold, anchor), (end, middle))?;
        taken.push(place);
    }
    Ok(())
}

fn line(canvas: &Canvas<'_>, series: &Series, path: Vec<Pixel>) -> Result<()> {
    let style = |width| colour(series).stroke_width(width);
    match series.line {
        Line::None => {}
        Line::Solid => {
            canvas.draw(&PathElement::new(path, style(if series.bold { 3 } else { 1 })))?
        }
        Line::Dashed => canvas.draw(&DashedPathElement::new(path, 6, 4, style(2)))?,
    }
    Ok(())
}

fn marker(canvas: &Canvas<'_>, series: &Series, (x, y): Pixel, filled: bool) -> Result<()> {
    let style = ShapeStyle { color: colour(series).into(), filled, stroke_width: 1 };
    let corners: &[Pixel] = match series.marker {
        None => return Ok(()),
        Some(Marker::Circle) => return Ok(canvas.draw(&Circle::new((x, y), 4, style))?),
        Some(Marker::Square) => &[(-3, -3), (3, -3), (3, 3), (-3, 3), (-3, -3)],
        Some(Marker::Triangle) => &[(0, -5), (5, 4), (-5, 4), (0, -5)],
        Some(Marker::Diamond) => &[(0, -5), (4, 0), (0, 5), (-4, 0), (0, -5)],
    };
    let outline: Vec<_> = corners.iter().map(|(dx, dy)| (x + dx, y + dy)).collect();
    if filled {
        canvas.draw(&Polygon::new(outline, style))?;
    } else {
        canvas.draw(&PathElement::new(outline, style))?;
    }
    Ok(())
}

fn colour(series: &Series) -> RGBColor {
    let [_, red, green, blue] = series.colour.to_be_bytes();
    RGBColor(red, green, blue)
}

fn text(size: u32, bold: bool, anchor: HPos) -> TextStyle<'static> {
    let weight = if bold { FontStyle::Bold } else { FontStyle::Normal };
    ("sans-serif", size, weight).into_font().color(&INK).pos(Pos::new(anchor, VPos::Center))
}
