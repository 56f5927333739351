//! A quotient filter as `docs/format.md` defines it: an exact multiset of fingerprints, and the
//! file that it makes. It shares no code with ours.

use std::collections::BTreeMap;

use super::Filter;

#[derive(Clone)]
pub struct Oracle {
    seed: u64,
    pub range: u64,
    pub counts: BTreeMap<u64, u64>,
}

/// The parts of a file's body.
#[derive(Clone)]
pub struct Body {
    pub width: u64,
    /// Each bin's `occupied`, `run ends` and planes.
    pub bins: Vec<Vec<u64>>,
    pub spare: Vec<u64>,
    pub counts: Vec<[u64; 2]>,
}

impl Body {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bins = self.bins.concat();
        bins.resize(bins.len().next_multiple_of(8), 0);
        let (spare, counts) = ([self.spare.len() as u64], [self.counts.len() as u64]);
        let parts =
            [&[self.width], &*bins, &spare, &self.spare, &counts, self.counts.as_flattened()];
        parts.concat().into_iter().flat_map(u64::to_le_bytes).collect()
    }
}

/// The words of a bin whose slots hold `fingerprints`, in the order given.
pub fn bin_of(fingerprints: &[u64], width: u64) -> Vec<u64> {
    let mut words = vec![0; 2 + width as usize];
    for (slot, fingerprint) in fingerprints.iter().enumerate() {
        words[0] |= 1 << ((fingerprint >> width) % 64);
        if fingerprints.get(slot + 1).is_none_or(|next| next >> width != fingerprint >> width) {
            words[1] |= 1 << slot;
        }
        for digit in 0..width as usize {
            words[2 + digit] |= (fingerprint >> digit & 1) << slot;
        }
    }
    words
}

impl Oracle {
    pub fn like(filter: &Filter) -> Self {
        let hashes = u64::from(filter.hashes());
        let range = (filter.bits() / (hashes + 2)) << hashes;
        Self { seed: filter.seed(), range, counts: BTreeMap::new() }
    }

    pub fn fingerprint(&self, digest: u64) -> u64 {
        let high = |a: u64, b: u64| ((u128::from(a) * u128::from(b)) >> 64) as u64;
        let mut z = self.seed.wrapping_add(0x9e3779b97f4a7c15);
        for (shift, multiplier) in [(30, 0xbf58476d1ce4e5b9), (27, 0x94d049bb133111eb), (31, 1)] {
            z = (z ^ z >> shift).wrapping_mul(multiplier);
        }
        let (x, fold) = (digest ^ z, 0xd1342543de82ef95);
        high((high(x, fold) ^ x.wrapping_mul(fold)).wrapping_mul(0xf1357aea2e62a9c5), self.range)
    }

    pub fn count(&self, digest: u64) -> u64 {
        self.counts.get(&self.fingerprint(digest)).copied().unwrap_or(0)
    }

    pub fn contains(&self, digest: u64) -> bool {
        self.count(digest) > 0
    }

    pub fn insert(&mut self, digest: u64) -> bool {
        let count = self.counts.entry(self.fingerprint(digest)).or_default();
        *count += 1;
        *count == 1
    }

    pub fn remove(&mut self, digest: u64) -> bool {
        let fingerprint = self.fingerprint(digest);
        let count = self.counts.remove(&fingerprint);
        if let Some(count @ 2..) = count {
            self.counts.insert(fingerprint, count - 1);
        }
        count.is_some()
    }

    /// The body of its file when remainders are `width` bits wide.
    pub fn body(&self, width: u64) -> Body {
        let mut by_bin = vec![Vec::new(); self.range.div_ceil(64 << width) as usize];
        for (&fingerprint, &count) in &self.counts {
            let copies = vec![fingerprint; count.min(8) as usize];
            by_bin[(fingerprint >> width) as usize / 64].extend(copies);
        }
        let spare = by_bin.iter_mut().flat_map(|all| all.split_off(all.len().min(64))).collect();
        let bins = by_bin.iter().map(|lowest| bin_of(lowest, width)).collect();
        let counted = self.counts.iter().filter(|&(_, &count)| count > 8);
        Body { width, bins, spare, counts: counted.map(|(&of, count)| [of, count - 8]).collect() }
    }

    /// Checks the body of the filter's file against the one that these counts define at its size.
    #[track_caller]
    pub fn assert_same(&self, filter: &Filter) {
        let bytes = filter.to_bytes();
        let expected = self.body(bytes[64].into()).to_bytes();
        assert!(bytes[64..bytes.len() - 8] == expected, "{filter:?} differs from the oracle");
    }
}
