//! A lock that never keeps other Python threads waiting.

use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use pyo3::Python;
use pyo3::sync::RwLockExt;

/// The interpreter, if this thread holds it.
pub type Attached<'py> = Option<Python<'py>>;

/// A thread that has to wait for this lock lets go of the interpreter meanwhile. No Python code
/// may run while it is held, since that code could ask for it again.
pub struct Lock<T>(RwLock<T>);

impl<T> Lock<T> {
    pub fn new(value: T) -> Self {
        Self(RwLock::new(value))
    }

    #[inline(always)]
    pub fn read(&self, attached: Attached<'_>) -> RwLockReadGuard<'_, T> {
        attached
            .map_or_else(|| self.0.read(), |py| self.0.read_py_attached(py))
            .unwrap_or_else(PoisonError::into_inner)
    }

    #[inline(always)]
    pub fn write(&self, attached: Attached<'_>) -> RwLockWriteGuard<'_, T> {
        attached
            .map_or_else(|| self.0.write(), |py| self.0.write_py_attached(py))
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// Locks two different locks, in the order of their addresses, so that threads that ask for
    /// the same two cannot deadlock.
    pub fn both<'a, A, B>(
        (first, lock_first): (&'a Self, impl FnOnce(&'a Self) -> A),
        (second, lock_second): (&'a Self, impl FnOnce(&'a Self) -> B),
    ) -> (A, B) {
        if std::ptr::from_ref(first) < std::ptr::from_ref(second) {
            (lock_first(first), lock_second(second))
        } else {
            let second = lock_second(second);
            (lock_first(first), second)
        }
    }
}
