//! Adapters for the other Rust libraries, each at its best settings.

mod deleting;
mod inserting;

pub(crate) use self::deleting::{Cuckoo, ExactSet};
pub(crate) use self::inserting::{Bloomfilter, Foldhash, Fuse, Sbbf};
use crate::keys::{AnyKey, KeyValue};

/// For libraries that take bytes.
#[inline(always)]
fn with_bytes<T>(key: impl AnyKey, work: impl FnOnce(&[u8]) -> T) -> T {
    match key.value() {
        KeyValue::Int(int) => work(&int.to_le_bytes()),
        KeyValue::Text(text) => work(text),
    }
}
