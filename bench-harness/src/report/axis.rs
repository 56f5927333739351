//! Axes with ticks that people read: 1 MiB, 0.1%, 10 K.

use std::ops::Range;

use bloomlab_input::show;
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

/// What an axis measures.
#[derive(Clone, PartialEq)]
pub(super) enum Scale {
    /// From zero, evenly.
    Linear,
    /// From zero, with ticks at whole numbers only.
    Whole,
    /// The rest are logarithmic, and differ in their ticks.
    Log,
    Count,
    Bytes,
    Rate,
    /// Places 0, 1, 2 and so on, by name.
    Names(Vec<String>),
}

/// A scale fitted to its data.
#[derive(Clone)]
pub(super) struct Axis {
    scale: Scale,
    span: Range<f64>,
}

impl Axis {
    pub fn fit(scale: &Scale, values: impl Iterator<Item = f64>) -> Self {
        let (low, high) = (values.filter(|&value| value > 0.0))
            .fold(None, |span, value| {
                span.map_or(Some((value, value)), |(low, high)| {
                    Some((value.min(low), value.max(high)))
                })
            })
            .unwrap_or((1.0, 1.0));
        let span = match scale {
            Scale::Linear | Scale::Whole => 0.0..high * 1.06,
            Scale::Names(names) => -0.5..names.len() as f64 - 0.5,
            _ => {
                // A margin, and enough range that equal figures do not look far apart.
                let margin = (high / low).powf(0.05).max((4.0 * low / high).sqrt());
                low / margin..high * margin
            }
        };
        Self { scale: scale.clone(), span }
    }

    pub fn contains(&self, value: f64) -> bool {
        self.span.contains(&value)
    }

    fn is_log(&self) -> bool {
        !matches!(self.scale, Scale::Linear | Scale::Whole | Scale::Names(_))
    }

    /// Sets of ticks, from the finest to the coarsest.
    fn ladders(&self) -> Vec<Vec<f64>> {
        let decades = |factors: &[f64], step| {
            let powers = (-36..=36).step_by(step).map(|power| 10f64.powi(power));
            powers
                .flat_map(|power| factors.iter().map(move |factor| factor * power))
                .collect::<Vec<_>>()
        };
        match &self.scale {
            Scale::Names(names) => vec![(0..names.len()).map(|i| i as f64).collect()],
            Scale::Linear | Scale::Whole => {
                let least = if self.scale == Scale::Whole { 1.0 } else { 0.0 };
                let steps = decades(&[1.0, 2.0, 5.0], 1).into_iter().filter(|&step| step >= least);
                steps.map(|step| (0..12).map(|i| f64::from(i) * step).collect()).collect()
            }
            Scale::Bytes => [1, 2, 4, 5, 10]
                .map(|step| (0..=60).step_by(step).map(|power| 2f64.powi(power)).collect())
                .into(),
            _ => vec![
                decades(&[1.0, 2.0, 5.0], 1),
                decades(&[1.0, 3.0], 1),
                decades(&[1.0], 1),
                decades(&[1.0], 2),
                decades(&[1.0], 6),
            ],
        }
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    /// What falls outside, such as an interval that reaches zero, is drawn at the edge.
    fn map(&self, value: &f64, (start, end): (i32, i32)) -> i32 {
        let place = |value: f64| if self.is_log() { value.ln() } else { value };
        let (low, high) = (place(self.span.start), place(self.span.end));
        let share = ((place(*value) - low) / (high - low)).clamp(0.0, 1.0);
        start + (f64::from(end - start) * share).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let within = |mut ticks: Vec<f64>| {
            ticks
                .retain(|&tick| self.contains(tick) && (self.scale != Scale::Count || tick >= 1.0));
            ticks
        };
        let mut ladders = self.ladders().into_iter().map(within);
        ladders.find(|ticks| ticks.len() <= hint.max_num_points()).unwrap_or_default()
    }

    fn range(&self) -> Range<f64> {
        self.span.clone()
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, &tick: &f64) -> String {
        match &self.scale {
            Scale::Linear | Scale::Log => show::number(tick),
            Scale::Count | Scale::Whole => show::count(tick as u64),
            Scale::Bytes => show::bytes(tick as u64),
            Scale::Rate => show::rate(tick),
            Scale::Names(names) => names[tick as usize].clone(),
        }
    }
}
