//! Adapters for bloomlab's filters.

use anyhow::Result;
use bloomlab_blocked::BlockedFilter;
use bloomlab_classic::ClassicFilter;
use bloomlab_core::kit::Layout;
use bloomlab_core::{Filter, Growing, Shared};
use bloomlab_counting::CountingFilter;
use rayon::prelude::*;

use super::{Adapter, Request};
use crate::keys::AnyKey;
use crate::results::Mode;

/// Keys that a thread takes at a time from a filter that is shared.
pub(super) const THREAD_BATCH: usize = 4096;

/// Implements [`Adapter`] for a filter of fixed capacity. They all have the same calls.
macro_rules! fixed {
    ($type:ty $(, $($more:tt)+)?) => {
        impl Adapter for $type {
            fn new(request: Request) -> Result<Self> {
                let mut filter = Self::new(request.capacity, request.rate)?;
                filter.set_vector_path(request.path);
                Ok(filter)
            }

            fn memory_bytes(&self) -> usize {
                self.memory_bytes()
            }

            #[inline(always)]
            fn insert(&mut self, key: impl AnyKey) -> bool {
                self.insert(key);
                true
            }

            #[inline(always)]
            fn contains(&self, key: impl AnyKey) -> bool {
                self.contains(key)
            }

            fn insert_all(&mut self, keys: &[impl AnyKey], mode: Mode) -> usize {
                match mode {
                    Mode::Single => _ = self.insert_each(keys),
                    Mode::Batch => self.insert_many(keys),
                    Mode::Parallel => self.par_insert_many(keys),
                }
                0
            }

            fn contains_all(&self, keys: &[impl AnyKey], present: &mut [bool], mode: Mode) {
                match mode {
                    Mode::Single => self.contains_each(keys, present),
                    Mode::Batch => self.contains_many(keys, present),
                    Mode::Parallel => self.par_contains_many(keys, present),
                }
            }

            $($($more)+)?
        }
    };
}

fixed!(BlockedFilter);
fixed!(ClassicFilter);
fixed!(
    CountingFilter,
    fn remove_all(&mut self, keys: &[impl AnyKey], mode: Mode) {
        if mode == Mode::Single {
            keys.iter().for_each(|key| _ = Self::remove(self, key));
        } else {
            self.remove_many(keys);
        }
    }
);

impl<L: Layout> Adapter for Growing<L> {
    fn new(request: Request) -> Result<Self> {
        Ok(Self::new(request.capacity, request.rate)?)
    }

    fn memory_bytes(&self) -> usize {
        self.memory_bytes()
    }

    fn insert(&mut self, key: impl AnyKey) -> bool {
        self.insert(key).is_ok()
    }

    fn contains(&self, key: impl AnyKey) -> bool {
        self.contains(key)
    }

    fn insert_all(&mut self, keys: &[impl AnyKey], mode: Mode) -> usize {
        // After a failed batch, single calls find out which keys are refused.
        if mode == Mode::Batch && self.insert_many(keys).is_ok() {
            0
        } else {
            self.insert_each(keys)
        }
    }

    fn contains_all(&self, keys: &[impl AnyKey], present: &mut [bool], mode: Mode) {
        match mode {
            Mode::Batch => self.contains_many(keys, present),
            _ => self.contains_each(keys, present),
        }
    }
}

impl<L: Layout> Adapter for Shared<L> {
    fn new(request: Request) -> Result<Self> {
        let mut filter = Filter::<L>::new(request.capacity, request.rate)?;
        filter.set_vector_path(request.path);
        Ok(filter.into_shared())
    }

    fn memory_bytes(&self) -> usize {
        self.memory_bytes()
    }

    fn insert(&mut self, key: impl AnyKey) -> bool {
        Self::insert(self, key);
        true
    }

    fn contains(&self, key: impl AnyKey) -> bool {
        self.contains(key)
    }

    fn insert_all(&mut self, keys: &[impl AnyKey], mode: Mode) -> usize {
        // The form that says which keys were new: the dearer one, and what the peer's insert does.
        let insert = |keys: &[_]| self.insert_and_report(keys, &mut vec![false; keys.len()]);
        match mode {
            Mode::Single => _ = self.insert_each(keys),
            Mode::Batch => insert(keys),
            Mode::Parallel => keys.par_chunks(THREAD_BATCH).for_each(insert),
        }
        0
    }

    fn contains_all(&self, keys: &[impl AnyKey], present: &mut [bool], mode: Mode) {
        match mode {
            Mode::Single => self.contains_each(keys, present),
            Mode::Batch => self.contains_many(keys, present),
            Mode::Parallel => (keys.par_chunks(THREAD_BATCH))
                .zip(present.par_chunks_mut(THREAD_BATCH))
                .for_each(|(keys, present)| self.contains_many(keys, present)),
        }
    }
}
