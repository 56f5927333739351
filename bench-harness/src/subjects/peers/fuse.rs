//! xorf, a static filter: it is built once, from all its keys.

use anyhow::{Result, anyhow, ensure};
use xorf::{BinaryFuse8, BinaryFuse16, BinaryFuse32, Filter as _};

use crate::keys::AnyKey;
use crate::subjects::adapter::Adapter;
use crate::subjects::request::Request;

/// A binary fuse filter, with the narrowest fingerprint that meets the rate.
pub(crate) enum Fuse {
    Collecting(Vec<u64>, f64),
    Narrow(BinaryFuse8),
    Medium(BinaryFuse16),
    Wide(BinaryFuse32),
}

impl Adapter for Fuse {
    fn new(request: Request) -> Result<Self> {
        ensure!(request.rate >= 0.5f64.powi(32), "its widest fingerprint is 32 bits");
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
