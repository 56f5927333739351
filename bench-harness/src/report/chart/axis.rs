//! Axes with ticks that people read: 10 K, 0.1%, 1 µs.

use bloomlab_input::show;

/// What an axis measures.
#[derive(Clone, PartialEq)]
pub enum Scale {
    /// From zero, evenly.
    Linear,
    /// From zero, with ticks at whole numbers only.
    Whole,
    /// Logarithmic, as are the next three, which differ only in how their ticks are written.
    Log,
    Count,
    Rate,
    Nanoseconds,
    /// Places 0, 1, 2 and so on, by name.
    Names(Vec<String>),
}

/// A scale, its title, and the values that it has to show.
#[derive(Clone)]
pub struct Axis {
    pub title: &'static str,
    scale: Scale,
    least: f64,
    most: f64,
}

impl Axis {
    pub const fn new(title: &'static str, scale: Scale) -> Self {
        Self { title, scale, least: f64::INFINITY, most: 0.0 }
    }

    /// Makes room for `values`.
    pub fn include(&mut self, values: impl IntoIterator<Item = f64>) {
        for value in values.into_iter().filter(|&value| value > 0.0 && value.is_finite()) {
            (self.least, self.most) = (self.least.min(value), self.most.max(value));
        }
    }

    /// Makes room for all that `other` shows, if it measures the same thing.
    pub fn share(&mut self, other: &Self) {
        if (self.title, &self.scale) == (other.title, &other.scale) {
            self.include([other.least, other.most]);
        }
    }

    fn ends(&self) -> (f64, f64) {
        let (least, most) = if self.most > 0.0 { (self.least, self.most) } else { (1.0, 1.0) };
        match &self.scale {
            Scale::Linear | Scale::Whole => (0.0, most * 1.04),
            Scale::Names(names) => (-0.5, names.len() as f64 - 0.5),
            Scale::Nanoseconds => (least, most),
            Scale::Log | Scale::Count | Scale::Rate => {
                // A margin, and enough range that equal figures do not look far apart.
                let margin = (most / least).powf(0.04).max((4.0 * least / most).sqrt());
                (least / margin, most * margin)
            }
        }
    }

    /// How far along the axis `value` is, from 0 to 1. What falls outside is put at the edge.
    pub fn share_of(&self, value: f64) -> f64 {
        let is_even = matches!(self.scale, Scale::Linear | Scale::Whole | Scale::Names(_));
        let place = |value: f64| if is_even { value } else { value.ln() };
        let (start, end) = self.ends();
        ((place(value) - place(start)) / (place(end) - place(start))).clamp(0.0, 1.0)
    }

    /// The finest set of at most `most` ticks, with their labels.
    pub fn ticks(&self, most: usize) -> Vec<(f64, String)> {
        if let Scale::Names(names) = &self.scale {
            return names.iter().enumerate().map(|(i, name)| (i as f64, name.clone())).collect();
        }
        let (start, end) = self.ends();
        let start = if self.scale == Scale::Count { start.max(1.0) } else { start };
        let within = |mut ticks: Vec<f64>| {
            ticks.retain(|tick| (start..=end).contains(tick));
            ticks
        };
        let ticks = self.ladders().into_iter().map(within).find(|ticks| ticks.len() <= most);
        ticks.unwrap_or_default().into_iter().map(|tick| (tick, self.label(tick))).collect()
    }

    /// Sets of ticks, from the finest to the coarsest.
    fn ladders(&self) -> Vec<Vec<f64>> {
        let decades = |factors: &[f64], step| -> Vec<f64> {
            let powers = (-36..=36).step_by(step).map(|power| 10f64.powi(power));
            powers.flat_map(|power| factors.iter().map(move |factor| factor * power)).collect()
        };
        match self.scale {
            Scale::Linear | Scale::Whole => {
                let least = if self.scale == Scale::Whole { 1.0 } else { 0.0 };
                let steps = decades(&[1.0, 2.0, 5.0], 1).into_iter().filter(|&step| step >= least);
                steps.map(|step| (0..12).map(|i| f64::from(i) * step).collect()).collect()
            }
            // These are long to write, so over a wide range they get whole decades only.
            Scale::Count | Scale::Rate if self.most >= 100.0 * self.least => {
                [1, 2, 6].map(|step| decades(&[1.0], step)).into()
            }
            _ => vec![
                decades(&[1.0, 2.0, 3.0, 5.0], 1),
                decades(&[1.0, 2.0, 5.0], 1),
                decades(&[1.0, 3.0], 1),
                decades(&[1.0], 1),
                decades(&[1.0], 2),
                decades(&[1.0], 6),
            ],
        }
    }

    fn label(&self, tick: f64) -> String {
        match self.scale {
            Scale::Count | Scale::Whole => show::count(tick as u64),
            // One notation for the whole axis.
            Scale::Rate if self.ends().0 < 5e-5 => format!("{tick:.0e}").replace("e0", ""),
            Scale::Rate => show::rate(tick),
            Scale::Nanoseconds => {
                let units = [(1e6, "ms"), (1e3, "µs")];
                let (nanos, unit) =
                    units.into_iter().find(|&(nanos, _)| tick >= nanos).unwrap_or((1.0, "ns"));
                format!("{} {unit}", show::number(tick / nanos))
            }
            _ => show::number(tick),
        }
    }
}
