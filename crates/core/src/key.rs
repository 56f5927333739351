//! Keys and their digests. Stored filters rest on these encodings, so none may change.

use alloc::borrow::{Cow, ToOwned};
use alloc::{boxed::Box, rc::Rc, string::String, vec::Vec};
use core::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};
use core::num::NonZero;
use core::ptr;

use xxhash_rust::xxh3::xxh3_64;

/// A value that a filter can hold.
///
/// Unlike `Hash`, a digest is the same on every platform and in every release, and the types in
/// one row share their keys:
///
/// | Keys | Digest |
/// |---|---|
/// | text, bytes, `char` | XXH3-64 of the (UTF-8) bytes: `"a"`, `b"a"` and `'a'` are one key |
/// | integers, `NonZero`, `bool` | the value, sign-extended to 64 bits: `5u8` and `5u128` are one key |
/// | integers wider than 64 bits | XXH3-64 of the 16 little-endian bytes |
/// | IP addresses | the address as an integer; `::ffff:192.0.2.1` is `192.0.2.1` |
/// | socket addresses | the pair of IP address and port |
/// | tuples, arrays, slices | the digests of the parts, chained in order |
/// | `Option` | a tuple of 0 for `None`, and of 1 and the value for `Some` |
///
/// So `-1` and `u64::MAX` are one key, and a slice of `u8` is bytes, not a sequence: `[1u8, 2]`
/// differs from `[1u16, 2]`.
///
/// If you have a hash already, insert it as a `u64`. Digests are no defence against keys chosen
/// to collide; where that matters, insert a keyed hash such as SipHash.
///
/// [`Hashed`](crate::Hashed) makes a key of any other type that implements `Hash`. For a type of
/// your own whose filters have to last, digest a tuple of its fields:
///
/// ```
/// use bloomlab_blocked::{BlockedFilter, Key};
///
/// struct Endpoint { host: String, port: u16 }
///
/// impl Key for Endpoint {
///     fn digest(&self) -> u64 {
///         (&self.host, self.port).digest()
///     }
/// }
///
/// let mut seen = BlockedFilter::new(100, 0.01)?;
/// seen.insert(Endpoint { host: "example.org".into(), port: 443 });
/// assert!(seen.contains(("example.org", 443)));
/// # Ok::<(), bloomlab_blocked::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a key",
    note = "keys are text, bytes, integers, addresses, and options, tuples and slices of those",
    note = "if it implements `Hash`, pass `Hashed(&value)`; if it is your own type, you can also implement `Key`",
    note = "floats that are equal can differ in their bits, so round them to integers of the unit that you mean"
)]
pub trait Key {
    /// The 64 bits that stand for this key. They need to be distinct, not well mixed.
    fn digest(&self) -> u64;

    /// Lets `[u8]` be bytes while other slices are sequences, as `Hash::hash_slice` does.
    #[doc(hidden)]
    #[inline]
    fn digest_slice(parts: &[Self]) -> u64
    where
        Self: Sized,
    {
        chain(parts.iter().map(Self::digest))
    }

    /// Where the bytes are of a key that is text or bytes. Batches use it only to prefetch them, and to
    /// choose the order in which they hash. A plainer name could hide a method of the user's type.
    #[doc(hidden)]
    #[inline]
    fn bloomlab_text(&self) -> Option<*const [u8]> {
        None
    }
}

/// Starts from the number of parts, so that no sequence is a prefix of another.
#[inline]
fn chain(parts: impl ExactSizeIterator<Item = u64>) -> u64 {
    let count = parts.len() as u64;
    parts.fold(count, link)
}

/// The digest of a sequence, from that of all but its last part and that of the last.
#[inline]
pub(crate) fn link(so_far: u64, part: u64) -> u64 {
    digest_wide(u128::from(part) << 64 | u128::from(so_far))
}

#[inline]
fn digest_wide(value: u128) -> u64 {
    xxh3_64(&value.to_le_bytes())
}

impl Key for u8 {
    #[inline]
    fn digest(&self) -> u64 {
        u64::from(*self)
    }

    #[inline]
    fn digest_slice(bytes: &[u8]) -> u64 {
        xxh3_64(bytes)
    }
}

/// Each row reads: for these generics and this type, the digest is this expression, and for text
/// and what can hold it, the text is the one after that.
macro_rules! keys {
    ($([$($generics:tt)*] $type:ty, $key:pat => $digest:expr $(, $text:expr)?;)*) => {$(
        impl<$($generics)*> Key for $type {
            #[inline]
            fn digest(&self) -> u64 {
                let $key = self;
                $digest
            }

            $(#[inline]
            fn bloomlab_text(&self) -> Option<*const [u8]> {
                let $key = self;
                $text
            })?
        }
    )*};
}

keys! {
    [] bool, &n => n.into();
    [] u16, &n => n.into();
    [] u32, &n => n.into();
    [] u64, &n => n;
    [] usize, &n => n as u64;
    [] u128, &n => u64::try_from(n).unwrap_or_else(|_| digest_wide(n));
    [] i8, &n => n as u64;
    [] i16, &n => n as u64;
    [] i32, &n => n as u64;
    [] i64, &n => n as u64;
    [] isize, &n => n as u64;
    [] i128, &n => i64::try_from(n).map_or_else(|_| (n as u128).digest(), |n| n as u64);

    [] str, text => text.as_bytes().digest(), Some(text.as_bytes());
    [] String, text => text.as_bytes().digest(), Some(text.as_bytes());
    [] char, c => c.encode_utf8(&mut [0; 4]).digest();

    [] Ipv4Addr, address => address.to_bits().digest();
    [] Ipv6Addr, address => match address.to_ipv4_mapped() {
        Some(v4) => v4.digest(),
        None => address.to_bits().digest(),
    };
    [] IpAddr, address => match address {
        IpAddr::V4(v4) => v4.digest(),
        IpAddr::V6(v6) => v6.digest(),
    };
    [] SocketAddrV4, address => (address.ip(), address.port()).digest();
    [] SocketAddrV6, address => (address.ip(), address.port()).digest();
    [] SocketAddr, address => (address.ip(), address.port()).digest();

    [T: Key] Option<T>, option => option.as_ref().map_or_else(|| (0,).digest(), |key| (1, key).digest());

    [T: Key] [T], parts => T::digest_slice(parts), (size_of::<T>() == 1).then_some(ptr::from_ref(parts) as *const [u8]);
    [T: Key] Vec<T>, parts => T::digest_slice(parts), <[T]>::bloomlab_text(parts);
    [T: Key, const N: usize] [T; N], parts => T::digest_slice(parts);

    [T: Key + ?Sized] &T, key => T::digest(key), T::bloomlab_text(key);
    [T: Key + ?Sized] &mut T, key => T::digest(key), T::bloomlab_text(key);
    [T: Key + ?Sized] Box<T>, key => T::digest(key), T::bloomlab_text(key);
    [T: Key + ?Sized] Rc<T>, key => T::digest(key), T::bloomlab_text(key);
    [T: Key + ToOwned + ?Sized] Cow<'_, T>, key => T::digest(key), T::bloomlab_text(key);
}

#[cfg(target_has_atomic = "ptr")]
keys! {
    [T: Key + ?Sized] alloc::sync::Arc<T>, key => T::digest(key), T::bloomlab_text(key);
}

macro_rules! non_zero_keys {
    ($($integer:ty),*) => {
        keys! { $([] NonZero<$integer>, n => n.get().digest();)* }
    };
}

non_zero_keys!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

macro_rules! tuple_keys {
    ($(($($type:ident $part:ident),+))*) => {
        keys! {
            $([$($type: Key),+] ($($type,)+), ($($part,)+) => chain([$($part.digest()),+].into_iter());)*
        }
    };
}

tuple_keys! {
    (A a)
    (A a, B b)
    (A a, B b, C c)
    (A a, B b, C c, D d)
    (A a, B b, C c, D d, E e)
    (A a, B b, C c, D d, E e, F f)
}
