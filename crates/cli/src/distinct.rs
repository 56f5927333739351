//! Counting distinct keys in a megabyte, to size a filter for a list that has repeats.

use hashbrown::HashSet;

/// The count is exact up to this, and beyond it good to about half a percent.
const MOST_SAMPLED: usize = 50_000;

/// A bound on the count is wrong about once in a billion.
const SIGMAS: f64 = 6.0;

/// Keeps the digests that start with `level` zero bits, raising the level as they accumulate.
#[derive(Default)]
pub struct Distinct {
    sample: HashSet<u64>,
    level: u32,
    lines: u64,
}

impl Distinct {
    /// The digests have to be evenly spread, as those of text are.
    pub fn add(&mut self, digests: &[u64]) {
        self.lines += digests.len() as u64;
        for &digest in digests {
            if digest.leading_zeros() >= self.level {
                self.sample.insert(digest);
            }
            while self.sample.len() > MOST_SAMPLED {
                self.level += 1;
                self.sample.retain(|digest| digest.leading_zeros() >= self.level);
            }
        }
    }

    pub fn at_most(&self) -> u64 {
        self.bound(SIGMAS).min(self.lines)
    }

    pub fn at_least(&self) -> u64 {
        self.bound(-SIGMAS)
    }

    fn bound(&self, sigmas: f64) -> u64 {
        let (sampled, scale) = (self.sample.len() as f64, f64::from(self.level).exp2());
        (scale * (sampled + sigmas * (sampled * (1.0 - 1.0 / scale)).sqrt())) as u64
    }
}

#[cfg(test)]
mod tests {
    use bloomlab_core::Key;

    #[test]
    fn the_bounds_are_exact_for_few_keys_and_close_for_many() {
        for (keys, slack) in [(0, 0), (1, 0), (50_000, 0), (1_000_000, 80_000)] {
            let digests: Vec<_> = (0..keys).map(|key: u64| key.to_string().digest()).collect();
            let mut distinct = super::Distinct::default();
            distinct.add(&digests);
            assert_eq!(distinct.at_most(), keys);
            distinct.add(&digests);
            assert!((distinct.at_least()..=distinct.at_most()).contains(&keys));
            assert!(distinct.at_most() - distinct.at_least() <= slack);
        }
    }
}
