//! The peers that cannot delete.

use std::hash::BuildHasher;

use anyhow::{Result, anyhow};
use bloomfilter::Bloom;
use fastbloom::{AtomicBloomFilter, BloomFilter};
use rayon::prelude::*;
use xorf::{BinaryFuse8, BinaryFuse16, BinaryFuse32, Filter as _};
use xxhash_rust::xxh3::xxh3_64;

use super::with_bytes;
use crate::keys::AnyKey;
use crate::results::Mode;
use crate::subjects::ours::THREAD_BATCH;
use crate::subjects::{Adapter, Request};

pub(crate) type Foldhash = foldhash::fast::FixedState;

impl<S: BuildHasher + Default> Adapter for BloomFilter<S> {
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
        keys.par_iter().with_min_len(THREAD_BATCH).for_each(|key| _ = Self::insert(self, key));
        0
    }

    fn contains_all(&self, keys: &[impl AnyKey], present: &mut [bool], mode: Mode) {
        if mode != Mode::Parallel {
            return self.contains_each(keys, present);
        }
        let pairs = keys.par_iter().zip(present).with_min_len(THREAD_BATCH);
        pairs.for_each(|(key, present)| *present = self.contains(key));
    }
}

/// Parquet's split-block filter, which takes hashes and a size.
pub(crate) struct Sbbf(sbbf_rs_safe::Filter);

impl Sbbf {
    /// Its rate at `bits` bits a key: a Poisson number of keys in each block of 8 x 32 bits.
    fn rate_at(bits: f64) -> f64 {
        let load = 256.0 / bits;
        let mut poisson = (-load).exp();
        let term = |keys| {
            poisson *= load / f64::from(keys);
            poisson * (1.0 - (31.0f64 / 32.0).powi(keys)).powi(8)
        };
        (1..400).map(term).sum()
    }
}

impl Adapter for Sbbf {
    fn new(request: Request) -> Result<Self> {
        let (mut low, mut high) = (1.0, 1e4);
        for _ in 0..24 {
            let middle = f64::midpoint(low, high);
            *if Self::rate_at(middle) > request.rate { &mut low } else { &mut high } = middle;
        }
        Ok(Self(sbbf_rs_safe::Filter::new(1, (high * request.capacity as f64) as usize)))
    }

    fn memory_bytes(&self) -> usize {
        self.0.as_bytes().len()
    }

    #[inline(always)]
    fn insert(&mut self, key: impl AnyKey) -> bool {
        self.0.insert_hash(with_bytes(key, xxh3_64));
        true
    }

    #[inline(always)]
    fn contains(&self, key: impl AnyKey) -> bool {
        self.0.contains_hash(with_bytes(key, xxh3_64))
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
            Self::Text(bloom) => with_bytes(key, |bytes| bloom.set(bytes)),
        }
        true
    }

    fn contains(&self, key: impl AnyKey) -> bool {
        match self {
            Self::Ints(bloom) => bloom.check(&key.digest()),
            Self::Text(bloom) => with_bytes(key, |bytes| bloom.check(bytes)),
        }
    }
}

/// A binary fuse filter, with the narrowest fingerprint that meets the rate.
pub(crate) enum Fuse {
    Collecting(Vec<u64>, f64),
    Narrow(BinaryFuse8),
    Medium(BinaryFuse16),
    Wide(BinaryFuse32),
}

impl Adapter for Fuse {
    fn new(request: Request) -> Result<Self> {
        Ok(Self::Collecting(Vec::with_capacity(request.capacity as usize), request.rate))
    }

    fn memory_bytes(&self) -> usize {
        match self {
            Self::Collecting(keys, _) => size_of_val(&keys[..]),
            Self::Narrow(fuse) => fuse.len(),
            Self::Medium(fuse) => 2 * fuse.len(),
            Self::Wide(fuse) => 4 * fuse.len(),
        }
    }

    fn insert(&mut self, key: impl AnyKey) -> bool {
        let Self::Collecting(keys, _) = self else { return false };
        keys.push(key.digest());
        true
    }

    fn finish(&mut self) -> Result<()> {
        let Self::Collecting(keys, rate) = &*self else { return Ok(()) };
        let built = match -rate.log2() {
            ..=8.0 => BinaryFuse8::try_from(keys).map(Self::Narrow),
            ..=16.0 => BinaryFuse16::try_from(keys).map(Self::Medium),
            _ => BinaryFuse32::try_from(keys).map(Self::Wide),
        };
        *self = built.map_err(|cause| anyhow!(cause))?;
        Ok(())
    }

    #[inline(always)]
    fn contains(&self, key: impl AnyKey) -> bool {
        match self {
            Self::Collecting(..) => false,
            Self::Narrow(fuse) => fuse.contains(&key.digest()),
            Self::Medium(fuse) => fuse.contains(&key.digest()),
            Self::Wide(fuse) => fuse.contains(&key.digest()),
        }
    }
}
