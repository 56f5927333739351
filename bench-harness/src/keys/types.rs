//! The two types of key that subjects are given: integers and text.

use std::hash::Hash;
use std::ops::Range;

use bloomlab_core::Key;

/// A batch of keys, as subjects take them.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs)]
pub enum Keys<'a> {
    Ints(&'a [u64]),
    Text(&'a [&'a [u8]]),
}

impl Keys<'_> {
    /// The keys at these positions.
    pub fn slice(self, positions: Range<usize>) -> Self {
        match self {
            Self::Ints(keys) => Self::Ints(&keys[positions]),
            Self::Text(keys) => Self::Text(&keys[positions]),
        }
    }
}

/// One key, for adapters that treat the two types apart.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs)]
pub enum KeyValue<'a> {
    Int(u64),
    Text(&'a [u8]),
}

/// A type of key that every subject takes.
pub trait AnyKey: Key + Hash + Copy + Sync {
    /// Which type this is. The match on it is resolved at compile time.
    fn value(&self) -> KeyValue<'_>;
    /// A slice of this type, as a batch.
    fn batch(keys: &[Self]) -> Keys<'_>;

    /// Lends the key to a library that takes only bytes.
    #[inline(always)]
    fn with_bytes<T>(&self, work: impl FnOnce(&[u8]) -> T) -> T {
        match self.value() {
            KeyValue::Int(int) => work(&int.to_le_bytes()),
            KeyValue::Text(text) => work(text),
        }
    }
}

impl AnyKey for u64 {
    #[inline]
    fn value(&self) -> KeyValue<'_> {
        KeyValue::Int(*self)
    }

    fn batch(keys: &[Self]) -> Keys<'_> {
        Keys::Ints(keys)
    }
}

impl AnyKey for &[u8] {
    #[inline]
    fn value(&self) -> KeyValue<'_> {
        KeyValue::Text(self)
    }

    fn batch(keys: &[Self]) -> Keys<'_> {
        Keys::Text(keys)
    }
}
