//! Where a key's bits go: the policy that a variant gives the core.

use bytemuck::Pod;
use fearless_simd::Simd;

use crate::hash::State;
use crate::prober::Prober;
use crate::{Error, Kind};

/// The most bits that one key may set: more than any rate above the digest's floor needs.
pub(crate) const MAX_HASHES: u32 = 128;

/// The size of a bitmap, and how many of its bits a key sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Geometry {
    /// Bits in the bitmap.
    pub bits: u64,
    /// Bits that a key sets.
    pub hashes: u32,
}

impl Geometry {
    /// How many cells a key touches.
    pub fn probes<L: Layout>(self) -> u32 {
        self.hashes / L::WORDS
    }

    pub(crate) fn check<L: Layout>(self) -> Result<(), Error> {
        let multiple_of = |step| match step {
            1 => alloc::string::String::new(),
            _ => alloc::format!(", and a multiple of {step}"),
        };
        if self.bits == 0 || !self.bits.is_multiple_of(L::GRAIN) {
            let range = alloc::format!("at least {}{}", L::GRAIN, multiple_of(L::GRAIN));
            return Err(Error::parameter("bits", self.bits, range));
        }
        if !(1..=MAX_HASHES).contains(&self.hashes) || !self.hashes.is_multiple_of(L::WORDS) {
            let step = multiple_of(L::WORDS.into());
            let range = alloc::format!("from {} to {MAX_HASHES}{step}", L::WORDS);
            return Err(Error::parameter("hashes", self.hashes, range));
        }
        Ok(())
    }
}

/// One probe of one key: a cell, and which of its bits.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spot {
    /// The index of the cell.
    pub cell: usize,
    /// Picks one bit in each word of the cell, as [`Layout::position`] reads it.
    pub picks: u64,
}

/// Where a key's bits go, and the false-positive rate that follows.
///
/// The bitmap is an array of cells. A key makes some probes, and a probe sets one bit in each
/// 64-bit word of one cell. From that the core derives sizing, batches, files and threads.
pub trait Layout: Copy + core::fmt::Debug + Eq + Send + Sync + 'static {
    /// A byte array of one, two, four or eight little-endian words.
    type Cell: Pod + AsRef<[u8]> + AsMut<[u8]> + Send + Sync;

    /// The words in a cell, and so the bits that a probe sets.
    const WORDS: u32 = size_of::<Self::Cell>() as u32 / 8;
    /// The bitmap's size is a multiple of this many bits, and a probe lands on one such run.
    const GRAIN: u64;
    /// What files call a filter of this layout.
    const KIND: Kind;
    /// What files call a growing filter of this layout.
    const GROWING_KIND: Kind;

    /// A key's next probe, in a bitmap of `grains` times [`GRAIN`](Self::GRAIN) bits.
    fn locate(state: &mut State, grains: u64) -> Spot;

    /// The bit, below 64, that `picks` chooses in a cell's word number `word`. This is the
    /// definition, to which the vector code is held.
    fn position(picks: u64, word: usize) -> u32;

    /// The chance that one probe of an absent key passes, once `keys` keys are in. It must not
    /// err low: sizing inverts it.
    fn probe_rate(geometry: Geometry, keys: u64) -> f64;

    /// Whether all the picked bits are set.
    #[inline(always)]
    fn test<S: Simd>(_: S, cell: &Self::Cell, picks: u64) -> bool {
        test_words::<Self>(words(cell.as_ref()), picks)
    }

    /// Sets the picked bits, and tells whether any was clear.
    #[inline(always)]
    fn set<S: Simd>(_: S, cell: &mut Self::Cell, picks: u64) -> bool {
        set_words::<Self>(cell, picks)
    }

    /// [`test`](Self::test) on four cells, which vectors can reduce to answers together.
    #[inline(always)]
    fn test_four<S: Simd>(simd: S, probes: [(&Self::Cell, u64); 4]) -> [bool; 4] {
        each_of_four(
            probes,
            #[inline(always)]
            |(cell, picks)| Self::test(simd, cell, picks),
        )
    }

    /// A single lookup. It is inlined into callers built without vector instructions.
    #[inline(always)]
    fn contains_one(prober: &Prober<Self>, cells: &[Self::Cell], digest: u64) -> bool {
        prober.all(size_of_val(cells), digest, |Spot { cell, picks }| {
            test_words::<Self>(words(cells[cell].as_ref()), picks)
        })
    }

    /// A single insert, inlined likewise.
    #[inline(always)]
    fn insert_one(prober: &Prober<Self>, cells: &mut [Self::Cell], digest: u64) -> bool {
        prober.set_all(digest, |Spot { cell, picks }| set_words::<Self>(&mut cells[cell], picks))
    }
}

/// `array::map`, but certain to inline.
#[inline(always)]
pub fn each_of_four<T, U>([a, b, c, d]: [T; 4], mut map: impl FnMut(T) -> U) -> [U; 4] {
    [map(a), map(b), map(c), map(d)]
}

/// The little-endian words in `bytes`.
#[inline(always)]
pub fn words(bytes: &[u8]) -> impl Iterator<Item = u64> {
    bytes.as_chunks().0.iter().map(|word| u64::from_le_bytes(*word))
}

/// The scalar [`Layout::test`], over a cell's words.
#[inline(always)]
pub fn test_words<L: Layout>(words: impl Iterator<Item = u64>, picks: u64) -> bool {
    words.enumerate().fold(1, |all, (i, word)| all & (word >> L::position(picks, i))) != 0
}

/// The scalar [`Layout::set`].
#[inline(always)]
pub fn set_words<L: Layout>(cell: &mut L::Cell, picks: u64) -> bool {
    let mut changed = 0;
    for (i, bytes) in cell.as_mut().as_chunks_mut().0.iter_mut().enumerate() {
        let old = u64::from_le_bytes(*bytes);
        let new = old | 1 << L::position(picks, i);
        changed |= old ^ new;
        *bytes = new.to_le_bytes();
    }
    changed != 0
}
