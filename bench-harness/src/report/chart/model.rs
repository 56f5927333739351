//! What a chart shows, apart from how it is drawn.

use std::ops::Range;

use super::axis::Axis;
use super::frame::text_width;
use crate::estimate::Estimate;
use crate::folder;
use crate::report::rows::Rows;
use crate::results::Row;
use crate::subjects::{self, Role, Subject};

const GREY: u32 = 0x8b949e;

pub struct Chart {
    /// Names its file.
    pub name: String,
    pub title: String,
    /// The conditions, below the title.
    pub note: String,
    pub x: Axis,
    pub y: Axis,
    pub plot: Plot,
    /// The width of the longest name in it, or in the charts beside it.
    pub longest_name: i32,
}

pub enum Plot {
    /// Lines, each named in the margin beside its end.
    Lines(Vec<Series>),
    /// Points, each named where it stands.
    Points(Vec<Series>),
    /// Coloured areas, with a legend.
    Map(Vec<Band>),
}

pub struct Series {
    pub name: String,
    pub colour: u32,
    pub line: Line,
    pub marker: Option<Marker>,
    /// Ours are drawn heavier.
    pub is_ours: bool,
    pub points: Vec<(f64, Estimate)>,
    /// What the line follows, if not the points.
    pub curve: Vec<(f64, f64)>,
}

/// Part of one column of a map.
pub struct Band {
    pub column: usize,
    pub span: Range<f64>,
    /// `None` for no filter.
    pub subject: Option<&'static Subject>,
    /// Written in the band.
    pub label: String,
    /// How deep its colour is, from 0 to 1.
    pub depth: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Line {
    None,
    Solid,
    Dashed,
}

/// Shapes tell subjects apart where colours do not.
#[derive(Clone, Copy)]
pub enum Marker {
    Circle,
    Square,
    Triangle,
    Diamond,
}

impl Chart {
    pub fn new(
        name: impl Into<String>,
        title: impl Into<String>,
        mut x: Axis,
        mut y: Axis,
        mut plot: Plot,
    ) -> Self {
        let mut longest_name = 0;
        match &mut plot {
            Plot::Lines(series) | Plot::Points(series) => {
                series.retain(|series| !series.points.is_empty());
                longest_name = series.iter().map(Series::name_width).max().unwrap_or(0);
                let points = || series.iter().flat_map(|series| &series.points);
                x.include(points().map(|&(x, _)| x));
                y.include(points().map(|(_, y)| y.at_most()));
            }
            Plot::Map(bands) => {
                y.include(bands.iter().flat_map(|band| [band.span.start, band.span.end]))
            }
        }
        Self {
            name: name.into(),
            title: title.into(),
            note: String::new(),
            x,
            y,
            plot,
            longest_name,
        }
    }

    pub fn lines(
        name: impl Into<String>,
        title: impl Into<String>,
        x: Axis,
        y: Axis,
        series: Vec<Series>,
    ) -> Self {
        Self::new(name, title, x, y, Plot::Lines(series))
    }

    pub fn with_note(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }

    /// Whether it has more than guides to show.
    pub fn has_figures(&self) -> bool {
        match &self.plot {
            Plot::Lines(series) | Plot::Points(series) => {
                series.iter().any(|it| it.marker.is_some())
            }
            Plot::Map(bands) => !bands.is_empty(),
        }
    }

    /// Where it is saved, from the report's folder.
    pub fn path(&self) -> String {
        format!("{}/{}.svg", folder::CHARTS, self.name)
    }
}

/// Gives charts that stand side by side the same axes and margins.
pub fn share_axes(charts: &mut [Chart]) {
    let all: Vec<_> =
        charts.iter().map(|it| (it.x.clone(), it.y.clone(), it.longest_name)).collect();
    for chart in charts {
        for (x, y, longest_name) in &all {
            chart.x.share(x);
            chart.y.share(y);
            chart.longest_name = chart.longest_name.max(*longest_name);
        }
    }
}

impl Series {
    /// The figures of `rows`, in the subject's own style.
    pub fn of(
        subject: &Subject,
        rows: &Rows<'_>,
        x: impl Fn(&Row) -> f64,
        y: impl Fn(&Row) -> Estimate,
    ) -> Self {
        let rank = subjects::all().take_while(|&it| it != subject).count();
        let (line, marker) = match subject.role {
            Role::Floor => (Line::Dashed, None),
            _ if subject.ours => (Line::Solid, Some(Marker::Circle)),
            _ => (Line::Solid, Some([Marker::Square, Marker::Triangle, Marker::Diamond][rank % 3])),
        };
        let plain = Self::other(subject.name, rows.iter().map(|row| (x(row), y(row))));
        Self { colour: subject.colour, line, marker, is_ours: subject.ours, ..plain }
    }

    /// The room that its name takes. Ours are in bold.
    pub fn name_width(&self) -> i32 {
        text_width(self.name.chars().count()) * if self.is_ours { 9 } else { 8 } / 8
    }

    /// A series for each subject.
    pub fn each(
        rows: &Rows<'_>,
        x: impl Fn(&Row) -> f64,
        y: impl Fn(&Row) -> Estimate,
    ) -> Vec<Self> {
        rows.by_subject().map(|(subject, rows)| Self::of(subject, &rows, &x, &y)).collect()
    }

    /// Measurements that are not one subject's, in grey.
    pub fn other(name: &str, points: impl IntoIterator<Item = (f64, Estimate)>) -> Self {
        let mut points = Vec::from_iter(points);
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (line, marker) = (Line::Solid, Some(Marker::Square));
        Self {
            name: name.into(),
            colour: GREY,
            line,
            marker,
            is_ours: false,
            points,
            curve: Vec::new(),
        }
    }

    /// A dashed line to compare with.
    pub fn guide(name: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let points = points.into_iter().map(|(x, y)| (x, Estimate::exact(y)));
        Self { line: Line::Dashed, marker: None, ..Self::other(name, points) }
    }
}
