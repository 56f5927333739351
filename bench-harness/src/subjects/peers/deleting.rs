//! The peers that delete.

use std::hash::{BuildHasher, Hasher};

use anyhow::{Result, anyhow};
use autoscale_cuckoo_filter::CuckooFilterBuilder;
use fastbloom_rs::{CountingBloomFilter, Deletable, FilterBuilder, Membership};
use foldhash::fast::{FixedState, FoldHasher};
use xxhash_rust::xxh3::xxh3_64;

use crate::keys::AnyKey;
use crate::subjects::adapter::Adapter;
use crate::subjects::request::{GROWTH_LIMIT, Request};

impl Adapter for CountingBloomFilter {
    fn new(request: Request) -> Result<Self> {
        Ok(FilterBuilder::new(request.capacity, request.rate).build_counting_bloom_filter())
    }

    fn memory_bytes(&self) -> usize {
        self.get_u8_array().len()
    }

    fn insert(&mut self, key: impl AnyKey) -> bool {
        key.with_bytes(|bytes| self.add(bytes));
        true
    }

    fn contains(&self, key: impl AnyKey) -> bool {
        key.with_bytes(|bytes| Membership::contains(self, bytes))
    }

    fn remove(&mut self, key: impl AnyKey) {
        key.with_bytes(|bytes| Deletable::remove(self, bytes));
    }
}

/// qfilter, through its fingerprint calls, which are faster than its streaming hasher.
pub(crate) struct Qfilter<const GROWS: bool>(qfilter::Filter);

impl<const GROWS: bool> Adapter for Qfilter<GROWS> {
    fn new(request: Request) -> Result<Self> {
        let made = match GROWS {
            true => qfilter::Filter::new_resizeable(request.start(), GROWTH_LIMIT, request.rate),
            false => qfilter::Filter::new(request.capacity, request.rate),
        };
        made.map(Self).map_err(|error| anyhow!("refused the size: {error}"))
    }

    fn memory_bytes(&self) -> usize {
        self.0.memory_usage()
    }

    fn insert(&mut self, key: impl AnyKey) -> bool {
        // A filter that deletes has to count a key that already tests present.
        self.0.insert_fingerprint(true, key.with_bytes(xxh3_64)).is_ok()
    }

    fn contains(&self, key: impl AnyKey) -> bool {
        self.0.contains_fingerprint(key.with_bytes(xxh3_64))
    }

    fn remove(&mut self, key: impl AnyKey) {
        self.0.remove_fingerprint(key.with_bytes(xxh3_64));
    }
}

/// A cuckoo filter's inserts start to fail when about 95% of its slots are taken.
fn cuckoo_slots(request: Request) -> usize {
    request.capacity as usize * 21 / 20
}

/// A cuckoo filter whose fingerprints are as wide as the rate needs. It is given hashes, so it
/// names no type of key.
pub(crate) type AutoscaleCuckoo = autoscale_cuckoo_filter::CuckooFilter<(), FoldHasher<'static>>;

impl Adapter for AutoscaleCuckoo {
    fn new(request: Request) -> Result<Self> {
        // It keeps half of the rate for tables that it may add later. Sized in advance, it adds none.
        Ok(CuckooFilterBuilder::new()
            .initial_capacity(cuckoo_slots(request))
            .false_positive_probability((2.0 * request.rate).min(1.0))
            .hasher(FixedState::default().build_hasher())
            .finish())
    }

    fn memory_bytes(&self) -> usize {
        self.bytes()
    }

    #[inline(always)]
    fn insert(&mut self, key: impl AnyKey) -> bool {
        self.add_hash(FixedState::default().hash_one(key));
        true
    }

    #[inline(always)]
    fn contains(&self, key: impl AnyKey) -> bool {
        self.contains_hash(FixedState::default().hash_one(key))
    }

    #[inline(always)]
    fn remove(&mut self, key: impl AnyKey) {
        self.remove_hash(FixedState::default().hash_one(key));
    }
}

/// A cuckoo filter with 8-bit fingerprints, whatever the rate asked.
pub(crate) type Cuckoo = cuckoofilter::CuckooFilter<CuckooHasher>;

/// Foldhash in place of its default, SipHash.
pub(crate) struct CuckooHasher(foldhash::quality::FoldHasher<'static>);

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
        Ok(Self::with_capacity(cuckoo_slots(request)))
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
