//! What a plain bitmap filter's crate gives the core.

use alloc::format;

use bytemuck::Pod;
use fearless_simd::Simd;

use crate::batch::{adapters::in_batches, unread};
use crate::error::out_of_range;
use crate::hash::State;
use crate::prober::{Probe, Prober};
use crate::spec::{Geometry, MAX_HASHES, Spec};
use crate::{Error, Key, Kind, VectorPath, hash::MixedSeed};

/// Where a key's bits go, the false-positive rate that follows, and the loops that are fastest
/// for that.
///
/// The bitmap is an array of blocks. A key makes some probes, and a probe sets or tests one bit in
/// each 64-bit word of one block. From that the core derives sizing, health, files and threads.
pub trait Layout: Copy + core::fmt::Debug + Eq + Send + Sync + 'static {
    /// A byte array of little-endian words, whose size divides a cache line's.
    type Block: Pod + AsRef<[u8]> + AsMut<[u8]> + Send + Sync;

    /// The words in a block, and so the bits that a probe sets.
    const WORDS: u32 = size_of::<Self::Block>() as u32 / 8;
    /// The bitmap's size is a multiple of this many bits, and a probe lands on one such unit.
    const UNIT_BITS: u64;
    /// What files call a filter of this layout.
    const KIND: Kind;
    /// What files call a growing filter of this layout.
    const GROWING_KIND: Kind;

    /// A key's next probe, in a bitmap of `range` units. It lands on the unit that `state` draws.
    fn locate(state: &mut State, range: u64) -> Probe;

    /// The bit, below 64, that `positions` chooses in a block's word number `word`. This is the
    /// definition, which the vector code has to match.
    fn position(positions: u64, word: usize) -> u32;

    /// The chance that one probe of an absent key passes, once `keys` keys are in. It must not
    /// be too low, since sizing inverts it.
    fn probe_rate(geometry: Geometry, keys: u64) -> f64;

    /// Sets one probe's bits, and tells whether any was clear.
    fn set<S: Simd>(simd: S, block: &mut Self::Block, positions: u64) -> bool;

    /// Inserts one key, and tells whether it was certainly new. It is inlined into callers that
    /// are built without vector instructions.
    fn insert(prober: &Prober, blocks: &mut [Self::Block], digest: u64) -> bool;

    /// Looks one key up, inlined likewise.
    fn contains(prober: &Prober, blocks: &[Self::Block], digest: u64) -> bool;

    /// Does as [`insert`](Self::insert) on each key in order. `new` is as long as `keys`.
    fn insert_many(
        prober: Prober,
        blocks: &mut [Self::Block],
        keys: &[impl Key],
        new: &mut [impl From<bool>],
    );

    /// Inserts the keys of an iterator. A layout that gains from knowing of more keys than one batch
    /// holds overrides this.
    fn extend(prober: Prober, blocks: &mut [Self::Block], keys: impl Iterator<Item: Key>) {
        in_batches(keys, |digests| {
            Self::insert_many(prober, blocks, digests, &mut unread(digests.len()))
        });
    }

    /// Inserts on rayon's threads, if the layout has a better way for this batch than the core's.
    /// Otherwise it does nothing, and returns false.
    fn par_insert(_prober: Prober, _blocks: &mut [Self::Block], _keys: &[impl Key + Sync]) -> bool {
        false
    }

    /// Does as [`contains`](Self::contains) on each key. `present` is as long as `keys`.
    fn contains_many(
        prober: Prober,
        blocks: &[Self::Block],
        keys: &[impl Key],
        present: &mut [bool],
    );

    /// Whether a batch of `keys` keys is too short to repay its set-up.
    fn is_short(prober: &Prober, keys: usize) -> bool;

    /// As [`contains`](Self::contains), on a bitmap that can only be read through `test`. A layout
    /// whose probes often pass by chance overrides this, to branch less.
    #[inline(always)]
    fn contains_with(prober: Prober, digest: u64, test: impl Fn(Probe) -> bool) -> bool {
        prober.all(digest, Self::locate, test)
    }
}

impl Geometry {
    /// How many probes a key makes.
    pub fn probes<L: Layout>(self) -> u32 {
        self.hashes / L::WORDS
    }

    pub(crate) fn check<L: Layout>(self) -> Result<(), Error> {
        let multiple_of = |step| match step {
            1 => alloc::string::String::new(),
            _ => format!(", and a multiple of {step}"),
        };
        if self.bits == 0 || !self.bits.is_multiple_of(L::UNIT_BITS) {
            let range = format!("at least {}{}", L::UNIT_BITS, multiple_of(L::UNIT_BITS));
            return Err(out_of_range("bits", self.bits, range));
        }
        if !(1..=MAX_HASHES).contains(&self.hashes) || !self.hashes.is_multiple_of(L::WORDS) {
            let range =
                format!("from {} to {MAX_HASHES}{}", L::WORDS, multiple_of(L::WORDS.into()));
            return Err(out_of_range("hashes", self.hashes, range));
        }
        Ok(())
    }
}

impl Prober {
    pub(crate) fn new<L: Layout>(spec: &Spec) -> Self {
        Self {
            seed: MixedSeed::new(spec.seed),
            range: spec.geometry.bits / L::UNIT_BITS,
            probes: spec.geometry.probes::<L>(),
            path: VectorPath::best(),
        }
    }
}

/// The little-endian words in `bytes`.
#[inline(always)]
pub fn words(bytes: &[u8]) -> impl Iterator<Item = u64> {
    bytes.as_chunks().0.iter().map(|word| u64::from_le_bytes(*word))
}
