//! Adapters for bloomlab's filters.

use std::path::Path;

use anyhow::Result;
use bloomlab_blocked::BlockedFilter;
use bloomlab_classic::ClassicFilter;
use bloomlab_core::kit::Layout;
use bloomlab_core::{Filter, Growing, Shared};
use bloomlab_counting::CountingFilter;
use bloomlab_quotient::QuotientFilter;
use rayon::prelude::*;

use super::adapter::{Adapter, DynAdapter};
use super::request::{BATCH, GROWTH_LIMIT, Mode, Request};
use crate::keys::AnyKey;

/// The methods of [`Adapter`] that every filter which saves has by the same names.
macro_rules! common_calls {
    () => {
        fn memory_bytes(&self) -> usize {
            self.memory_bytes()
        }

        #[inline(always)]
        fn contains(&self, key: impl AnyKey) -> bool {
            self.contains(key)
        }

        fn save(&self, path: &Path) -> Result<()> {
            Ok(self.save(path)?)
        }

        fn load(&mut self, path: &Path) -> Result<()> {
            *self = Self::load(path)?;
            Ok(())
        }
    };
}

/// The methods that the four variants have by the same names.
macro_rules! variant_calls {
    () => {
        common_calls!();

        fn new(request: Request) -> Result<Self> {
            let mut filter = Self::new(request.capacity, request.rate)?;
            filter.set_vector_path(request.path);
            Ok(filter)
        }

        #[inline(always)]
        fn insert(&mut self, key: impl AnyKey) -> bool {
            self.insert(key);
            true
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
    };
}

macro_rules! bloom_filter {
    ($filter:ty) => {
        impl Adapter for $filter {
            variant_calls!();

            fn view(bytes: &[u8]) -> Result<bool> {
                Ok(Self::view(bytes).map(|_| true)?)
            }
        }
    };
}

macro_rules! deleting_filter {
    ($filter:ty) => {
        impl Adapter for $filter {
            variant_calls!();

            fn remove_all(&mut self, keys: &[impl AnyKey], mode: Mode) {
                match mode {
                    Mode::Single => keys.iter().for_each(|key| _ = self.remove(key)),
                    Mode::Batch | Mode::Parallel => _ = self.remove_many(keys),
                }
            }
        }
    };
}

bloom_filter!(BlockedFilter);
bloom_filter!(ClassicFilter);
deleting_filter!(CountingFilter);
deleting_filter!(QuotientFilter);

/// A quotient filter that starts small.
pub(super) fn growing_quotient(request: Request) -> Result<Box<dyn DynAdapter>> {
    let builder = QuotientFilter::builder().capacity(GROWTH_LIMIT).rate(request.rate);
    let mut filter = builder.initial_capacity(request.start()).build()?;
    filter.set_vector_path(request.path);
    Ok(Box::new(filter))
}

impl<L: Layout> Adapter for Growing<L> {
    common_calls!();

    fn new(request: Request) -> Result<Self> {
        let mut filter = Self::new(request.start(), request.rate)?;
        filter.set_vector_path(request.path);
        Ok(filter)
    }

    #[inline(always)]
    fn insert(&mut self, key: impl AnyKey) -> bool {
        self.insert(key).is_ok()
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
        // The peer's insert says whether the key was new, so this is the slower call that does too.
        let insert = |keys: &[_]| self.insert_and_report(keys, &mut vec![false; keys.len()]);
        match mode {
            Mode::Single => _ = self.insert_each(keys),
            Mode::Batch => insert(keys),
            Mode::Parallel => keys.par_chunks(BATCH).for_each(insert),
        }
        0
    }

    fn contains_all(&self, keys: &[impl AnyKey], present: &mut [bool], mode: Mode) {
        match mode {
            Mode::Single => self.contains_each(keys, present),
            Mode::Batch => self.contains_many(keys, present),
            Mode::Parallel => (keys.par_chunks(BATCH))
                .zip(present.par_chunks_mut(BATCH))
                .for_each(|(keys, present)| self.contains_many(keys, present)),
        }
    }
}
