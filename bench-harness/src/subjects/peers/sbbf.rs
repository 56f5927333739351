//! sbbf-rs-safe, the blocked filter of Parquet files.

use std::cell::Cell;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64;

use crate::keys::AnyKey;
use crate::subjects::adapter::Adapter;
use crate::subjects::request::Request;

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

    /// The bits a key at which it has `rate`, by bisection.
    fn bits_for(rate: f64) -> f64 {
        let (mut low, mut high) = (1.0, 1e4);
        for _ in 0..24 {
            let middle = f64::midpoint(low, high);
            *if Self::rate_at(middle) > rate { &mut low } else { &mut high } = middle;
        }
        high
    }
}

thread_local! {
    /// The last rate asked for, and its bits a key. The search is the harness's and not sbbf's, so
    /// it must not be repeated where making filters is timed.
    static LAST_SIZING: Cell<(f64, f64)> = const { Cell::new((0.0, 0.0)) };
}

impl Adapter for Sbbf {
    fn new(Request { capacity, rate, .. }: Request) -> Result<Self> {
        if LAST_SIZING.get().0 != rate {
            LAST_SIZING.set((rate, Self::bits_for(rate)));
        }
        let bits = LAST_SIZING.get().1 * capacity as f64;
        Ok(Self(sbbf_rs_safe::Filter::new(1, bits as usize)))
    }

    fn memory_bytes(&self) -> usize {
        self.0.as_bytes().len()
    }

    #[inline(always)]
    fn insert(&mut self, key: impl AnyKey) -> bool {
        self.0.insert_hash(key.with_bytes(xxh3_64));
        true
    }

    #[inline(always)]
    fn contains(&self, key: impl AnyKey) -> bool {
        self.0.contains_hash(key.with_bytes(xxh3_64))
    }

    /// It has no file format, so this writes its bare bytes, with no checksum.
    fn save(&self, path: &Path) -> Result<()> {
        let mut file = File::create(path)?;
        file.write_all(self.0.as_bytes())?;
        Ok(file.sync_all()?)
    }

    fn load(&mut self, path: &Path) -> Result<()> {
        let mut file = File::open(path)?;
        self.0 = sbbf_rs_safe::Filter::new(8, file.metadata()?.len() as usize);
        Ok(file.read_exact(self.0.as_bytes_mut())?)
    }
}
