//! The kit that bloomlab's variants are written with.
//!
//! Generic code can name [`Variant`], [`Layout`], [`Bits`], [`Deletes`] and [`Counted`] in its
//! bounds. Their members, and all else here, can change in any release.
//!
//! A variant that is a plain bitmap implements [`Layout`] and is done. One that holds more
//! implements [`Variant`] and [`Counters`] over another's layout. Each needs a [`Kind`] of its own,
//! or its files would be read as another's, so variants are added in bloomlab's workspace.

mod stores;

pub use crate::batch::{Answer, unread};
pub use crate::cpu::{Prefetcher, is_scalar};
pub use crate::format::{Decoder, Encoder};
pub use crate::hash::State;
pub use crate::layout::{Geometry, Layout, Spot, each_of_four, set_words, test_words, words};
pub use crate::lines::{LINE_BITS, Line};
#[cfg(feature = "rayon")]
pub use crate::parallel::region_cells;
pub use crate::prober::Prober;

use crate::{Bitmap, Error, Key, Kind};

/// Memory that lookups can read: owned, borrowed or mapped.
pub trait Bits {
    /// The bitmap.
    fn lines(&self) -> &[Line];

    /// The bytes held, the bitmap's among them.
    fn memory_bytes(&self) -> usize {
        size_of_val(self.lines())
    }
}

/// Lines that a kernel can write: a whole bitmap, or one thread's part of it.
pub trait BitsMut {
    /// The lines.
    fn lines_mut(&mut self) -> &mut [Line];
}

/// A store that can take in the keys of an `S`.
pub trait Union<S> {
    /// Adds the keys of a store of the same size, or fails and changes nothing.
    fn union(&mut self, other: &S) -> Result<(), Error>;
}

/// The memory that a filter owns.
pub trait Store: Bits + Union<Self> + Clone + Eq + Send + Sync {
    /// An empty store whose bitmap has `bits` bits.
    fn new(bits: u64) -> Result<Self, Error>;

    /// Forgets all keys.
    fn clear(&mut self);

    /// Writes what a file holds after the bitmap.
    fn encode_rest(&self, _: &mut Encoder<'_>) -> Result<(), Error> {
        Ok(())
    }

    /// Reads what a file holds after `bitmap`.
    fn decode_rest(bitmap: Bitmap, decoder: &mut Decoder<'_>) -> Result<Self, Error>;
}

/// A kind of [`Filter`](crate::Filter): a layout, a store, and how keys get into it.
pub trait Variant: Sized + 'static {
    /// Where a key's bits go.
    type Layout: Layout;
    /// What holds them.
    type Store: Store;
    /// What files call it.
    const KIND: Kind;

    /// The bytes that a store takes once it holds `keys` distinct keys.
    fn memory_bytes(geometry: Geometry, keys: u64) -> u64;

    /// Inserts one key, and tells whether it was certainly new.
    fn insert(prober: &Prober<Self::Layout>, store: &mut Self::Store, digest: u64) -> bool;

    /// Does as [`insert`](Self::insert) on each key in order. `new` is as long as `keys`.
    fn insert_many(
        prober: Prober<Self::Layout>,
        store: &mut Self::Store,
        keys: &[impl Key],
        new: &mut [impl Answer],
    );

    /// Inserts the keys on rayon's threads.
    #[cfg(feature = "rayon")]
    fn par_insert_many(prober: Prober<Self::Layout>, store: &mut Self::Store, digests: &[u64]) {
        Self::insert_many(prober, store, digests, &mut unread(digests.len()));
    }
}

/// A bitmap with counters beside it: the store of a variant that deletes.
///
/// It is a type of the core so that only such a variant's page lists the methods that delete.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counted<C> {
    /// Says which counts are above zero.
    pub bitmap: Bitmap,
    /// Holds the rest of each count.
    pub counters: C,
}

/// What a [`Counted`] store holds beside its bitmap. The methods are those of [`Store`].
#[expect(missing_docs)]
pub trait Counters: Clone + Eq + Send + Sync {
    fn new(bits: u64) -> Result<Self, Error>;
    fn memory_bytes(&self) -> usize;
    fn clear(&mut self);
    fn union(ours: &mut Counted<Self>, theirs: &Counted<Self>) -> Result<(), Error>;
    fn encode(&self, encoder: &mut Encoder<'_>) -> Result<(), Error>;
    fn decode(bitmap: &Bitmap, decoder: &mut Decoder<'_>) -> Result<Self, Error>;
}

/// A variant that deletes.
pub trait Deletes: Variant {
    /// Takes one insert of the key back, unless it tests absent, and tells whether it did.
    fn remove(prober: &Prober<Self::Layout>, store: &mut Self::Store, digest: u64) -> bool;

    /// Does as [`remove`](Self::remove) on each key in order, and counts those removed.
    fn remove_many(
        prober: Prober<Self::Layout>,
        store: &mut Self::Store,
        keys: &[impl Key],
    ) -> usize;

    /// The least of the key's counters.
    fn count(prober: Prober<Self::Layout>, store: &Self::Store, digest: u64) -> u64;
}
