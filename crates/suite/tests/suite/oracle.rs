//! A filter as `docs/format.md` defines it, as plainly as can be. It shares no code with ours.

use std::collections::BTreeMap;

use crate::support::*;

pub struct Oracle {
    blocked: bool,
    bits: u64,
    hashes: u32,
    seed: u64,
    /// The count behind each bit that is set.
    pub counts: BTreeMap<u64, u64>,
}

impl Oracle {
    pub fn like<F: Fixed>(filter: &F) -> Self {
        let header = filter.encode_to_vec();
        let word = |at: usize| u64::from_le_bytes(header[at..at + 8].try_into().unwrap());
        let (hashes, bits, seed) = (word(12) as u32, word(16), word(24));
        Self { blocked: F::KIND != Kind::Classic, bits, hashes, seed, counts: BTreeMap::new() }
    }

    fn bits_of(&self, digest: u64) -> Vec<u64> {
        let wide = |a: u64, b: u64| u128::from(a) * u128::from(b);
        let z = self.seed.wrapping_add(0x9e3779b97f4a7c15);
        let z = (z ^ z >> 30).wrapping_mul(0xbf58476d1ce4e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d049bb133111eb);
        let product = wide(digest ^ z ^ z >> 31, 0xd1342543de82ef95);
        let mut state = (product >> 64) as u64 ^ product as u64;

        let mut bits = Vec::new();
        while bits.len() < self.hashes as usize {
            let picks = state.to_le_bytes();
            state = state.wrapping_mul(0xf1357aea2e62a9c5);
            if self.blocked {
                let line = (wide(state, self.bits / 512) >> 64) as u64;
                let bit =
                    |(word, pick): (u64, u8)| 512 * line + 64 * word + 63 - u64::from(pick) % 64;
                bits.extend((0..).zip(picks).map(bit));
                state = state.rotate_left(32);
            } else {
                bits.push((wide(state, self.bits) >> 64) as u64);
            }
        }
        bits
    }

    pub fn contains(&self, digest: u64) -> bool {
        self.count(digest) > 0
    }

    pub fn count(&self, digest: u64) -> u64 {
        let count = |bit| self.counts.get(bit).copied().unwrap_or(0);
        self.bits_of(digest).iter().map(count).min().unwrap()
    }

    pub fn insert(&mut self, digest: u64) -> bool {
        let new = !self.contains(digest);
        self.bits_of(digest).into_iter().for_each(|bit| *self.counts.entry(bit).or_default() += 1);
        new
    }

    pub fn remove(&mut self, digest: u64) -> bool {
        let present = self.contains(digest);
        for bit in self.bits_of(digest).into_iter().filter(|_| present) {
            if let Some(count @ 2..) = self.counts.remove(&bit) {
                self.counts.insert(bit, count - 1);
            }
        }
        present
    }

    /// Checks the body of the filter's file against the one that these counts define.
    #[track_caller]
    pub fn assert_same<F: Fixed>(&self, filter: &F) {
        let lines = self.bits.div_ceil(512);
        let in_line = |line: u64| self.counts.range(512 * line..512 * (line + 1));
        let plane = |line, is_set: &dyn Fn(u64) -> bool| {
            let mut bytes = [0u8; 64];
            for (bit, _) in in_line(line).filter(|&(_, &count)| is_set(count)) {
                bytes[(bit % 512 / 8) as usize] |= 1 << (bit % 8);
            }
            bytes
        };
        let depth = |line| in_line(line).map(|(_, count)| 64 - (count - 1).leading_zeros()).max();

        let mut body: Vec<u8> = (0..lines).flat_map(|line| plane(line, &|_| true)).collect();
        for first in (0..lines).step_by(512).filter(|_| F::KIND == Kind::Counting) {
            let group = first..lines.min(first + 512);
            body.extend(group.clone().map(|line| depth(line).unwrap_or(0) as u8));
            for line in group {
                for digit in 0..depth(line).unwrap_or(0) {
                    body.extend(plane(line, &|count| (count - 1) >> digit & 1 == 1));
                }
            }
        }
        let bytes = filter.encode_to_vec();
        assert!(bytes[64..bytes.len() - 8] == body, "{filter:?} differs from the oracle");
    }
}
