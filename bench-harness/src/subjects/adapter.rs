//! The one interface through which every subject is measured.

use std::path::Path;

use anyhow::{Result, bail};

use super::request::{Mode, Request};
use crate::keys::{AnyKey, Keys};

/// What a subject implements. The loops around these calls are compiled for each subject, so the
/// calls inline as they would in a user's program.
pub trait Adapter: Sized + Send + Sync + 'static {
    /// An empty filter, through the library's own sizing where it has any.
    fn new(request: Request) -> Result<Self>;
    /// The bytes that it holds.
    fn memory_bytes(&self) -> usize;
    /// Inserts a key. False means that the filter refused it.
    fn insert(&mut self, key: impl AnyKey) -> bool;
    /// Looks a key up.
    fn contains(&self, key: impl AnyKey) -> bool;

    /// Removes a key, for a subject that deletes.
    fn remove(&mut self, _key: impl AnyKey) {
        unimplemented!("this subject does not delete");
    }

    /// The K that was chosen, for a library that takes one at compile time.
    fn k(&self) -> usize {
        0
    }

    /// Ends the inserts, for a static filter.
    fn finish(&mut self) -> Result<()> {
        Ok(())
    }

    /// Writes it to a file and waits for the disk, for a subject that saves.
    fn save(&self, _path: &Path) -> Result<()> {
        bail!("this subject does not save")
    }

    /// Replaces it with what [`save`](Self::save) wrote.
    fn load(&mut self, _path: &Path) -> Result<()> {
        bail!("this subject does not load")
    }

    /// Opens a saved filter's bytes without copying them. False means that the subject cannot.
    fn view(_bytes: &[u8]) -> Result<bool> {
        Ok(false)
    }

    /// Inserts in one of the subject's modes, and counts the keys refused.
    fn insert_all(&mut self, keys: &[impl AnyKey], _mode: Mode) -> usize {
        self.insert_each(keys)
    }

    /// Looks up in one of the subject's modes.
    fn contains_all(&self, keys: &[impl AnyKey], present: &mut [bool], _mode: Mode) {
        self.contains_each(keys, present);
    }

    /// Removes in one of the subject's modes.
    fn remove_all(&mut self, keys: &[impl AnyKey], _mode: Mode) {
        keys.iter().for_each(|&key| self.remove(key));
    }

    /// Single inserts in a loop.
    #[inline(never)]
    fn insert_each(&mut self, keys: &[impl AnyKey]) -> usize {
        keys.iter().filter(|&&key| !self.insert(key)).count()
    }

    /// Single lookups in a loop.
    #[inline(never)]
    fn contains_each(&self, keys: &[impl AnyKey], present: &mut [bool]) {
        for (&key, present) in keys.iter().zip(present) {
            *present = self.contains(key);
        }
    }

    /// Single lookups in which the next key's address waits for the last answer.
    #[inline(never)]
    fn contains_chained(&self, keys: &[impl AnyKey], present: &mut [bool]) {
        // The offset added to `i` is always 0, but the CPU cannot know that until it has the last
        // answer. A mask would do the same, but the compiler turns it into a branch.
        let (zero, mut last) = (std::hint::black_box(0), false);
        for (i, present) in present.iter_mut().enumerate() {
            last = self.contains(keys[i + (usize::from(last) + zero) / 2]);
            *present = last;
        }
    }
}

/// An [`Adapter`] with its type and its keys' type erased, at one virtual call a batch.
#[expect(missing_docs)]
pub trait DynAdapter: Send + Sync {
    fn memory_bytes(&self) -> usize;
    fn insert(&mut self, keys: Keys<'_>, mode: Mode) -> usize;
    fn k(&self) -> usize;
    fn finish(&mut self) -> Result<()>;
    fn contains(&self, keys: Keys<'_>, present: &mut [bool], mode: Mode);
    fn contains_chained(&self, keys: Keys<'_>, present: &mut [bool]);
    fn remove(&mut self, keys: Keys<'_>, mode: Mode);
    fn save(&self, path: &Path) -> Result<()>;
    fn load(&mut self, path: &Path) -> Result<()>;
    fn view(&self, bytes: &[u8]) -> Result<bool>;
}

macro_rules! either_type {
    ($keys:ident => $call:expr) => {
        match $keys {
            Keys::Ints($keys) => $call,
            Keys::Text($keys) => $call,
        }
    };
}

impl<A: Adapter> DynAdapter for A {
    fn memory_bytes(&self) -> usize {
        Adapter::memory_bytes(self)
    }

    fn insert(&mut self, keys: Keys<'_>, mode: Mode) -> usize {
        either_type!(keys => self.insert_all(keys, mode))
    }

    fn k(&self) -> usize {
        Adapter::k(self)
    }

    fn finish(&mut self) -> Result<()> {
        Adapter::finish(self)
    }

    fn contains(&self, keys: Keys<'_>, present: &mut [bool], mode: Mode) {
        either_type!(keys => self.contains_all(keys, present, mode));
    }

    fn contains_chained(&self, keys: Keys<'_>, present: &mut [bool]) {
        either_type!(keys => Adapter::contains_chained(self, keys, present));
    }

    fn remove(&mut self, keys: Keys<'_>, mode: Mode) {
        either_type!(keys => self.remove_all(keys, mode));
    }

    fn save(&self, path: &Path) -> Result<()> {
        Adapter::save(self, path)
    }

    fn load(&mut self, path: &Path) -> Result<()> {
        Adapter::load(self, path)
    }

    fn view(&self, bytes: &[u8]) -> Result<bool> {
        A::view(bytes)
    }
}
