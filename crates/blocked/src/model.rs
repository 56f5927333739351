//! The false-positive rate of one line.

/// The chance that a probe passes a line which took `load` probes on average.
///
/// A line that took i probes passes with (1 - (63/64)^i)^8, and i is taken as Poisson. That is
/// exact for large filters and errs high for tiny ones, where a binomial would err low because a
/// key's own lines coincide.
pub(crate) fn line_rate(load: f64) -> f64 {
    // The closed form's terms cancel, leaving an error near 1e-14: too much for a sparse line.
    if load < 8.0 { series(load) } else { closed_form(load) }
}

const STAYS_CLEAR: f64 = 63.0 / 64.0;

/// The eighth power expanded, each term summed over i by the Poisson generating function.
fn closed_form(load: f64) -> f64 {
    const SIGNED_BINOMIALS: [f64; 8] = [-8.0, 28.0, -56.0, 70.0, -56.0, 28.0, -8.0, 1.0];
    let (mut rate, mut clear) = (1.0, 1.0);
    for coefficient in SIGNED_BINOMIALS {
        clear *= STAYS_CLEAR;
        rate += coefficient * libm::exp(-load * (1.0 - clear));
    }
    rate.min(1.0)
}

/// The sum itself. Below a load of 8, the terms past 64 are lost in rounding.
fn series(load: f64) -> f64 {
    let (mut rate, mut clear, mut poisson) = (0.0, 1.0, libm::exp(-load));
    for i in 1..=64 {
        poisson *= load / f64::from(i);
        clear *= STAYS_CLEAR;
        let two_words = (1.0 - clear) * (1.0 - clear);
        rate += poisson * (two_words * two_words) * (two_words * two_words);
    }
    rate
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_two_forms_agree_where_they_meet() {
        assert!((super::series(8.0) / super::closed_form(8.0) - 1.0).abs() < 1e-6);
    }
}
