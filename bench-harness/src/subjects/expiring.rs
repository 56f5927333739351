//! The adapter for bloomlab's expiring filter, which it rotates as each generation fills.

use std::path::Path;

use anyhow::Result;
use bloomlab_blocked::ExpiringBlockedFilter;

use super::adapter::Adapter;
use super::request::{Mode, Request};
use crate::keys::AnyKey;

/// A week of days. Between them they hold the capacity, so no key expires until it is passed.
const GENERATIONS: u32 = 7;

pub(super) struct Expiring {
    filter: ExpiringBlockedFilter,
    /// How many more keys the newest generation takes.
    room: u64,
}

impl Expiring {
    /// Claims room for up to `wanted` keys in one generation, and returns for how many.
    #[inline(always)]
    fn claim(&mut self, wanted: usize) -> usize {
        if self.room == 0 {
            self.filter.rotate();
            self.room = self.filter.capacity();
        }
        let claimed = self.room.min(wanted as u64);
        self.room -= claimed;
        claimed as usize
    }
}

impl Adapter for Expiring {
    fn new(request: Request) -> Result<Self> {
        let each = request.capacity.div_ceil(GENERATIONS.into());
        let mut filter = ExpiringBlockedFilter::new(each, GENERATIONS, request.rate)?;
        filter.set_vector_path(request.path);
        Ok(Self { room: filter.capacity(), filter })
    }

    fn memory_bytes(&self) -> usize {
        self.filter.memory_bytes()
    }

    #[inline(always)]
    fn insert(&mut self, key: impl AnyKey) -> bool {
        self.claim(1);
        self.filter.insert(key);
        true
    }

    #[inline(always)]
    fn contains(&self, key: impl AnyKey) -> bool {
        self.filter.contains(key)
    }

    fn save(&self, path: &Path) -> Result<()> {
        Ok(self.filter.save(path)?)
    }

    fn load(&mut self, path: &Path) -> Result<()> {
        self.filter = ExpiringBlockedFilter::load(path)?;
        Ok(())
    }

    fn insert_all(&mut self, mut keys: &[impl AnyKey], mode: Mode) -> usize {
        if mode == Mode::Single {
            return self.insert_each(keys);
        }
        while !keys.is_empty() {
            let (now, later) = keys.split_at(self.claim(keys.len()));
            self.filter.insert_many(now);
            keys = later;
        }
        0
    }

    fn contains_all(&self, keys: &[impl AnyKey], present: &mut [bool], mode: Mode) {
        match mode {
            Mode::Single => self.contains_each(keys, present),
            Mode::Batch | Mode::Parallel => self.filter.contains_many(keys, present),
        }
    }
}
