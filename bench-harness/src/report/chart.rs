//! What a chart shows, apart from how it is drawn.

use super::axis::Scale;
use super::select::Rows;
use crate::results::{Estimate, Row};
use crate::subjects::{Role, Subject};

const GREY: u32 = 0x888888;

pub(super) struct Chart {
    /// Names its file.
    pub name: String,
    pub title: String,
    pub x: (&'static str, Scale),
    pub y: (&'static str, Scale),
    pub series: Vec<Series>,
    /// Named places on the x axis, such as the caches' sizes.
    pub marks: Vec<(String, f64)>,
    /// Whether each point is named where it stands, with no legend.
    pub names_at_points: bool,
}

pub(super) struct Series {
    pub label: String,
    pub colour: u32,
    pub line: Line,
    pub marker: Option<Marker>,
    /// Ours are drawn heavier.
    pub bold: bool,
    pub points: Vec<(f64, Estimate)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Line {
    None,
    Solid,
    Dashed,
}

/// Shapes tell subjects apart where colours do not.
#[derive(Clone, Copy)]
pub(super) enum Marker {
    Circle,
    Square,
    Triangle,
    Diamond,
}

impl Chart {
    pub fn new(
        name: String,
        title: String,
        x: (&'static str, Scale),
        y: (&'static str, Scale),
        series: impl IntoIterator<Item = Series>,
    ) -> Self {
        let series = series.into_iter().filter(|series| !series.points.is_empty()).collect();
        Self { name, title, x, y, series, marks: Vec::new(), names_at_points: false }
    }

    /// Where it is saved, from the report's folder.
    pub fn path(&self) -> String {
        format!("charts/{}.svg", self.name)
    }
}

impl Series {
    /// The figures of `rows`, placed by `x`, in the subject's own style.
    pub fn of(subject: &Subject, rows: &Rows<'_>, x: impl Fn(&Row) -> f64) -> Self {
        let mut points: Vec<_> =
            rows.iter().filter_map(|row| Some((x(row), row.estimate()?))).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let rank = crate::subjects::ALL.iter().take_while(|it| it.name != subject.name).count();
        let marker = match subject.role {
            Role::Floor => None,
            Role::Filter if subject.ours => Some(Marker::Circle),
            _ => Some([Marker::Square, Marker::Triangle, Marker::Diamond][rank % 3]),
        };
        let line = if subject.role == Role::Floor { Line::Dashed } else { Line::Solid };
        Self {
            label: subject.name.into(),
            colour: subject.colour,
            line,
            marker,
            bold: subject.ours,
            points,
        }
    }

    /// A grey line to compare with.
    pub fn guide(label: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let points = points.into_iter().map(|(x, y)| (x, Estimate::exact(y))).collect();
        Self {
            label: label.into(),
            colour: GREY,
            line: Line::Dashed,
            marker: None,
            bold: false,
            points,
        }
    }

    /// Whether it shows a subject's measurements, as against a guide or a model.
    pub fn is_measured(&self) -> bool {
        self.marker.is_some()
    }

    /// A series for each subject.
    pub fn each(rows: &Rows<'_>, x: impl Fn(&Row) -> f64) -> Vec<Self> {
        rows.by_subject().map(|(subject, rows)| Self::of(subject, &rows, &x)).collect()
    }
}
