//! The peers that delete.

use std::hash::{BuildHasher, Hasher};

use anyhow::{Result, anyhow};
use fastbloom_rs::{CountingBloomFilter, Deletable, FilterBuilder, Membership};
use hashbrown::HashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::with_bytes;
use crate::keys::{AnyKey, KeyValue};
use crate::subjects::{Adapter, Request};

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

/// The table behind std's `HashSet`, with foldhash. It owns its keys.
pub(crate) struct ExactSet {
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
