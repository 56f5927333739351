//! The peers that are classic Bloom filters.

use std::f64::consts::LN_2;
use std::hash::BuildHasher;

use anyhow::{Result, anyhow};
use bloomfilter::Bloom;
use fastbloom::{AtomicBloomFilter, BloomFilter};
use growable_bloom_filter::{GrowableBloom, GrowableBloomBuilder};
use rayon::prelude::*;

use crate::keys::AnyKey;
use crate::subjects::adapter::Adapter;
use crate::subjects::request::{BATCH, Mode, Request};

pub(crate) type Foldhash = foldhash::fast::FixedState;

impl<S: BuildHasher + Default + Send + Sync + 'static> Adapter for BloomFilter<S> {
    fn new(request: Request) -> Result<Self> {
        let builder = BloomFilter::with_false_pos(request.rate).hasher(S::default());
        Ok(builder.expected_items(request.capacity as usize))
    }

    fn memory_bytes(&self) -> usize {
        self.num_bits() / 8
    }

    #[inline(always)]
    fn insert(&mut self, key: impl AnyKey) -> bool {
        self.insert(&key);
        true
    }

    #[inline(always)]
    fn contains(&self, key: impl AnyKey) -> bool {
        self.contains(&key)
    }
}

impl Adapter for AtomicBloomFilter<Foldhash> {
    fn new(request: Request) -> Result<Self> {
        let builder = AtomicBloomFilter::with_false_pos(request.rate).hasher(Foldhash::default());
        Ok(builder.expected_items(request.capacity as usize))
    }

    fn memory_bytes(&self) -> usize {
        self.num_bits() / 8
    }

    fn insert(&mut self, key: impl AnyKey) -> bool {
        Self::insert(self, &key);
        true
    }

    fn contains(&self, key: impl AnyKey) -> bool {
        self.contains(&key)
    }

    fn insert_all(&mut self, keys: &[impl AnyKey], mode: Mode) -> usize {
        if mode != Mode::Parallel {
            return self.insert_each(keys);
        }
        keys.par_iter().with_min_len(BATCH).for_each(|key| _ = Self::insert(self, key));
        0
    }

    fn contains_all(&self, keys: &[impl AnyKey], present: &mut [bool], mode: Mode) {
        if mode != Mode::Parallel {
            return self.contains_each(keys, present);
        }
        let pairs = keys.par_iter().zip(present).with_min_len(BATCH);
        pairs.for_each(|(key, present)| *present = self.contains(key));
    }
}

/// The `bloomfilter` crate, whose type names its keys' type.
pub(crate) enum Bloomfilter {
    Ints(Bloom<u64>),
    Text(Bloom<[u8]>),
}

impl Adapter for Bloomfilter {
    fn new(Request { capacity, rate, text, .. }: Request) -> Result<Self> {
        let made = if text {
            Bloom::new_for_fp_rate(capacity as usize, rate).map(Self::Text)
        } else {
            Bloom::new_for_fp_rate(capacity as usize, rate).map(Self::Ints)
        };
        made.map_err(|cause| anyhow!(cause))
    }

    fn memory_bytes(&self) -> usize {
        match self {
            Self::Ints(bloom) => bloom.len() as usize / 8,
            Self::Text(bloom) => bloom.len() as usize / 8,
        }
    }

    fn insert(&mut self, key: impl AnyKey) -> bool {
        match self {
            Self::Ints(bloom) => bloom.set(&key.digest()),
            Self::Text(bloom) => key.with_bytes(|bytes| bloom.set(bytes)),
        }
        true
    }

    fn contains(&self, key: impl AnyKey) -> bool {
        match self {
            Self::Ints(bloom) => bloom.check(&key.digest()),
            Self::Text(bloom) => key.with_bytes(|bytes| bloom.check(bytes)),
        }
    }
}

/// growable-bloom-filter, with each stage `FACTOR` times as large as the last.
pub(crate) struct Growable<const FACTOR: usize> {
    filter: GrowableBloom,
    /// What it was first given, from which its size follows.
    first_keys: u64,
    first_rate: f64,
}

impl<const FACTOR: usize> Growable<FACTOR> {
    /// Each stage's rate is this times the last one's. Fewer stages can afford a steeper fall.
    const TIGHTENING: f64 = if FACTOR == 2 { 0.85 } else { 0.75 };
}

impl<const FACTOR: usize> Adapter for Growable<FACTOR> {
    fn new(request: Request) -> Result<Self> {
        // It gives its first stage the whole rate, and so would deliver several times too much.
        // With this share, the rates of all stages add up to the one asked for.
        let first_rate = request.rate * (1.0 - Self::TIGHTENING);
        let filter = GrowableBloomBuilder::new()
            .estimated_insertions(request.start() as usize)
            .desired_error_ratio(first_rate)
            .growth_factor(FACTOR)
            .tightening_ratio(Self::TIGHTENING)
            .build();
        Ok(Self { filter, first_keys: request.start(), first_rate })
    }

    /// It does not tell its size, so this follows its sizing: 1 / ln 2 bits a key for each hash.
    fn memory_bytes(&self) -> usize {
        let (mut keys, mut rate) = (self.first_keys as usize, self.first_rate);
        let (mut held, mut bits) = (0, 0.0);
        while held < self.filter.capacity() {
            bits += (-rate.log2()).ceil() * (keys as f64 / LN_2).ceil();
            held += keys;
            (keys, rate) = (keys * FACTOR, rate * Self::TIGHTENING);
        }
        bits as usize / 8
    }

    fn insert(&mut self, key: impl AnyKey) -> bool {
        self.filter.insert(key);
        true
    }

    fn contains(&self, key: impl AnyKey) -> bool {
        self.filter.contains(key)
    }
}
