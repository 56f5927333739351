//! Counting distinct keys in a megabyte, to size a filter for a list that has repeats.

use hashbrown::HashSet;

/// The count is exact up to this, and beyond it good to about half a percent.
const MOST_SAMPLED: usize = 50_000;

/// The bounds are this many standard deviations out, so each is wrong about once in a billion.
const SIGMAS: f64 = 6.0;

/// The limits within which a number of distinct keys lies.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub at_least: u64,
    pub at_most: u64,
}

/// Counts by sampling. It keeps the keys whose hash starts with `level` zero bits, which is one key
/// in 2^`level`, and raises the level whenever the sample gets too large.
#[derive(Default)]
pub struct Distinct {
    sample: HashSet<u64>,
    level: u32,
    lines: u64,
}

impl Distinct {
    pub fn add(&mut self, digests: &[u64]) {
        self.lines += digests.len() as u64;
        for digests in digests.chunks(1024) {
            // Nearly all hashes fail this test, so the loop does nothing else for them.
            let highest = u64::MAX >> self.level;
            for hash in digests.iter().map(|&digest| spread(digest)).filter(|&hash| hash <= highest)
            {
                self.sample.insert(hash);
            }
            while self.sample.len() > MOST_SAMPLED {
                self.level += 1;
                self.sample.retain(|hash| hash.leading_zeros() >= self.level);
            }
        }
    }

    pub fn bounds(&self) -> Bounds {
        Bounds { at_least: self.bound(-SIGMAS), at_most: self.bound(SIGMAS).min(self.lines) }
    }

    fn bound(&self, sigmas: f64) -> u64 {
        let (sampled, scale) = (self.sample.len() as f64, f64::from(self.level).exp2());
        (scale * (sampled + sigmas * (sampled * (1.0 - 1.0 / scale)).sqrt())) as u64
    }
}

/// An integer is its own digest, so digests have to be mixed before they are sampled. Each step can
/// be undone, so distinct digests stay distinct.
fn spread(digest: u64) -> u64 {
    // 2^64 divided by the golden ratio.
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let round = |bits: u64| (bits ^ bits >> 32).wrapping_mul(ODD);
    round(round(digest))
}

#[cfg(test)]
mod tests {
    use bloomlab::Key;

    use super::{Bounds, Distinct};

    #[test]
    fn the_bounds_are_exact_for_few_keys_and_close_for_many() {
        let shapes: [fn(u64) -> u64; 5] =
            [|n| n.to_string().digest(), |n| n, |n| n << 32, u64::swap_bytes, |n| n * 24_157_817];
        for (keys, slack) in [(0, 0), (1, 0), (50_000, 0), (1_000_000, 80_000)] {
            for shape in shapes {
                let digests: Vec<_> = (0..keys).map(shape).collect();
                let mut distinct = Distinct::default();
                distinct.add(&digests);
                assert_eq!(distinct.bounds().at_most, keys);
                distinct.add(&digests);
                let Bounds { at_least, at_most } = distinct.bounds();
                assert!((at_least..=at_most).contains(&keys) && at_most - at_least <= slack);
            }
        }
    }
}
