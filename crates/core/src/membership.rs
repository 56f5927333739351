//! The questions that every filter answers.

use crate::batch::adapters::{CHUNK, gather};
use crate::{Health, Key};

/// Any bloomlab filter, view or form, for a function that only looks keys up.
///
/// Each filter has these methods itself, so only generic code needs the trait.
///
/// ```
/// use bloomlab_blocked::{BlockedFilter, GrowingBlockedFilter, Membership};
///
/// fn unseen<'a>(seen: &impl Membership, links: &[&'a str]) -> Vec<&'a str> {
///     links.iter().copied().filter(|link| !seen.contains(link)).collect()
/// }
///
/// let mut seen = BlockedFilter::new(100, 1e-6)?;
/// seen.insert("/a");
/// assert_eq!(unseen(&seen, &["/a", "/b"]), ["/b"]);
/// assert_eq!(unseen(&BlockedFilter::view(&seen.to_bytes())?, &["/a", "/b"]), ["/b"]);
/// assert_eq!(unseen(&GrowingBlockedFilter::new(100, 1e-6)?, &["/a"]), ["/a"]);
/// # Ok::<(), bloomlab_blocked::Error>(())
/// ```
pub trait Membership {
    /// False means that `key` is certainly absent. True means that it was inserted, or is a
    /// false positive.
    #[must_use]
    fn contains(&self, key: impl Key) -> bool;

    /// Writes to `present` what [`contains`](Self::contains) returns for each key.
    ///
    /// # Panics
    /// If `keys` and `present` differ in length.
    fn contains_many(&self, keys: &[impl Key], present: &mut [bool]);

    /// Its fill, its present rate and whether it is over capacity.
    #[must_use]
    fn health(&self) -> Health;
}

/// The answers of `filter` for `keys`, in order.
pub fn contains_iter(
    filter: &impl Membership,
    keys: impl IntoIterator<Item: Key>,
) -> impl Iterator<Item = bool> {
    let (mut keys, mut buffer) = (keys.into_iter().fuse(), [0; CHUNK]);
    core::iter::from_fn(move || {
        let digests = gather(&mut keys, &mut buffer);
        let mut present = [false; CHUNK];
        filter.contains_many(digests, &mut present[..digests.len()]);
        (!digests.is_empty()).then(|| present.into_iter().take(digests.len()))
    })
    .flatten()
}

/// Implements [`Membership`] through a type's own methods of the same names.
#[doc(hidden)]
#[macro_export]
macro_rules! forward_membership {
    ([$($generics:tt)*] $type:ty) => {
        impl<$($generics)*> $crate::Membership for $type {
            #[inline(always)]
            fn contains(&self, key: impl $crate::Key) -> bool {
                Self::contains(self, key)
            }

            #[inline]
            #[track_caller]
            fn contains_many(&self, keys: &[impl $crate::Key], present: &mut [bool]) {
                Self::contains_many(self, keys, present);
            }

            fn health(&self) -> $crate::Health {
                Self::health(self)
            }
        }
    };
}
