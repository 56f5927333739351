//! An exact set: what a filter has to beat to be worth its false positives.

use anyhow::Result;
use hashbrown::HashSet;

use crate::keys::{AnyKey, KeyValue};
use crate::subjects::adapter::Adapter;
use crate::subjects::request::Request;

/// The table behind std's `HashSet`, with foldhash. It owns its keys.
pub(crate) struct ExactSet<const GROWS: bool> {
    ints: HashSet<u64>,
    text: HashSet<Box<[u8]>>,
}

impl<const GROWS: bool> Adapter for ExactSet<GROWS> {
    fn new(request: Request) -> Result<Self> {
        let keys = if GROWS { request.start() } else { request.capacity };
        let room = |text| if request.text == text { keys as usize } else { 0 };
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
