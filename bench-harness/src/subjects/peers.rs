//! Adapters for the other Rust libraries, each at its best settings.

use std::hash::{BuildHasher, Hasher};

use anyhow::{Result, anyhow};
use bloomfilter::Bloom;
use fastbloom::{AtomicBloomFilter, BloomFilter};
use fastbloom_rs::{CountingBloomFilter, Deletable, FilterBuilder, Membership};
use hashbrown::HashSet;
use rayon::prelude::*;
use xorf::{BinaryFuse8, BinaryFuse16, BinaryFuse32, Filter as _};
use xxhash_rust::xxh3::xxh3_64;

use super::ours::THREAD_BATCH;
use super::{Adapter, Request};
use crate::keys::{AnyKey, KeyValue};
use crate::results::Mode;

pub(super) type Foldhash = foldhash::fast::FixedState;

/// For libraries that take bytes.
#[inline(always)]
fn with_bytes<T>(key: impl AnyKey, work: impl FnOnce(&[u8]) -> T) -> T {
    match key.value() {
        KeyValue::Int(int) => work(&int.to_le_bytes()),
        KeyValue::Text(text) => work(text),
    }
}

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
pub(super) struct Sbbf(sbbf_rs_safe::Filter);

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
pub(super) enum Bloomfilter {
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

impl Adapter for CountingBloomFilter {
    fn new(request: Request) -> Result<Self> {
        Ok(FilterBuilder::new(request.capacity, request.rate).build_counting_bloom_filter())
    }

    fn memory_bytes(&self) -> usize {
        self.get_u8_array().len()
    }

    fn insert(&mut self, key: impl AnyKey) -> bool {
        with_bytes(key, |bytes| self.add(bytes));
        true
    }

    fn contains(&self, key: impl AnyKey) -> bool {
        with_bytes(key, |bytes| Membership::contains(self, bytes))
    }

    fn remove(&mut self, key: impl AnyKey) {
        with_bytes(key, |bytes| Deletable::remove(self, bytes));
    }
}

/// Through its fingerprint calls, which are faster than its streaming hasher.
impl Adapter for qfilter::Filter {
    fn new(request: Request) -> Result<Self> {
        Self::new(request.capacity, request.rate)
            .map_err(|error| anyhow!("refused the size: {error}"))
    }

    fn memory_bytes(&self) -> usize {
        self.memory_usage()
    }

    fn insert(&mut self, key: impl AnyKey) -> bool {
        // A filter that deletes has to count a key that already tests present.
        self.insert_fingerprint(true, with_bytes(key, xxh3_64)).is_ok()
    }

    fn contains(&self, key: impl AnyKey) -> bool {
        self.contains_fingerprint(with_bytes(key, xxh3_64))
    }

    fn remove(&mut self, key: impl AnyKey) {
        self.remove_fingerprint(with_bytes(key, xxh3_64));
    }
}

/// A cuckoo filter with 8-bit fingerprints, whatever the rate asked.
pub(super) type Cuckoo = cuckoofilter::CuckooFilter<CuckooHasher>;

/// Foldhash in place of its default, SipHash.
pub(super) struct CuckooHasher(foldhash::quality::FoldHasher<'static>);

impl Default for CuckooHasher {
    fn default() -> Self {
        Self(foldhash::quality::FixedState::default().build_hasher())
    }
}

impl Hasher for CuckooHasher {
    fn finish(&self) -> u64 {
        self.0.finish()
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0.write(bytes);
    }
}

impl Adapter for Cuckoo {
    fn new(request: Request) -> Result<Self> {
        // Inserts start to fail when about 95% of the slots are taken.
        Ok(Self::with_capacity(request.capacity as usize * 21 / 20))
    }

    fn memory_bytes(&self) -> usize {
        self.memory_usage()
    }

    fn insert(&mut self, key: impl AnyKey) -> bool {
        self.add(&key).is_ok()
    }

    fn contains(&self, key: impl AnyKey) -> bool {
        self.contains(&key)
    }

    fn remove(&mut self, key: impl AnyKey) {
        self.delete(&key);
    }
}

/// A binary fuse filter, with the narrowest fingerprint that meets the rate.
pub(super) enum Fuse {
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

/// The table behind std's `HashSet`, with foldhash. It owns its keys.
pub(super) struct ExactSet {
    ints: HashSet<u64>,
    text: HashSet<Box<[u8]>>,
}

impl Adapter for ExactSet {
    fn new(request: Request) -> Result<Self> {
        let room = |text| if request.text == text { request.capacity as usize } else { 0 };
        Ok(Self {
            ints: HashSet::with_capacity(room(false)),
            text: HashSet::with_capacity(room(true)),
        })
    }

    fn memory_bytes(&self) -> usize {
        let keys: usize = self.text.iter().map(|key| key.len()).sum();
        self.ints.allocation_size() + self.text.allocation_size() + keys
    }

    fn insert(&mut self, key: impl AnyKey) -> bool {
        match key.value() {
            KeyValue::Int(int) => self.ints.insert(int),
            KeyValue::Text(text) => self.text.insert(text.into()),
        };
        true
    }

    #[inline(always)]
    fn contains(&self, key: impl AnyKey) -> bool {
        match key.value() {
            KeyValue::Int(int) => self.ints.contains(&int),
            KeyValue::Text(text) => self.text.contains(text),
        }
    }

    fn remove(&mut self, key: impl AnyKey) {
        match key.value() {
            KeyValue::Int(int) => self.ints.remove(&int),
            KeyValue::Text(text) => self.text.remove(text),
        };
    }
}
