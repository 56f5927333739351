//! Keys from any type that implements `Hash`. Stored filters rest on this hasher, so it may not
//! change.

use core::hash::{Hash, Hasher};

use crate::Key;
use crate::key::link;

/// Makes a key of any value that implements [`Hash`], such as a struct that derives it, a `Uuid`,
/// a `Url` or a `Path`.
///
/// ```
/// # use bloomlab_blocked::{BlockedFilter as Filter, Hashed};
/// # let mut filter = Filter::new(100, 0.01)?;
/// #[derive(Hash)]
/// struct Visit { user: u32, page: String }
///
/// let visit = Visit { user: 7, page: "/a".into() };
/// filter.insert(Hashed(&visit));
/// assert!(filter.contains(Hashed(&visit)));
/// # Ok::<(), bloomlab_blocked::Error>(())
/// ```
///
/// `Hashed("a")` is a different key from `"a"`, so ask for a value in the way that you inserted it.
///
/// # Saved filters
///
/// The hasher is the same on every platform, in every run and in every release. But **a saved
/// filter also rests on the type's own `Hash`**, which nobody promises to keep. Adding a field, or
/// upgrading the crate that defines the type or Rust itself, can change it, and every key saved
/// before then tests absent. Slices of integers wider than a byte also hash differently on
/// platforms of another byte order or, for `usize`, word size. For a filter that has to last,
/// insert the value's bytes or text, or implement [`Key`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hashed<T>(pub T);

impl<T: Hash> Key for Hashed<T> {
    #[inline]
    fn digest(&self) -> u64 {
        let mut hasher = Chain(0);
        self.0.hash(&mut hasher);
        hasher.finish()
    }
}

/// Chains the digests of all that is written, as a tuple does its parts. An integer counts by its
/// value, so its width and the platform's byte order do not matter.
struct Chain(u64);

macro_rules! write_as_keys {
    ($($method:ident $type:ty),*) => {$(
        #[inline]
        fn $method(&mut self, part: $type) {
            self.0 = link(self.0, part.digest());
        }
    )*};
}

impl Hasher for Chain {
    write_as_keys!(
        write &[u8],
        write_u8 u8, write_u16 u16, write_u32 u32, write_u64 u64, write_u128 u128, write_usize usize,
        write_i8 i8, write_i16 i16, write_i32 i32, write_i64 i64, write_i128 i128, write_isize isize
    );

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
