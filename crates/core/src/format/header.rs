//! The 64 bytes that start a file.

use xxhash_rust::xxh3::xxh3_64;

use crate::error::corrupt;
use crate::spec::{Geometry, Spec};
use crate::{Error, Kind};

pub(crate) const HEADER_BYTES: usize = 64;
const MAGIC: [u8; 8] = *b"BLOOMLAB";
/// Names the digests of `key.rs` and the mixing of `hash.rs`.
const HASH: u8 = 1;
/// Every version keeps the magic, the version and this checksum in place, so that a newer file
/// can be told from a damaged one.
const CHECKSUM_AT: usize = 56;

impl Kind {
    /// The kind of the file that starts with `bytes`. The first 64 are enough.
    ///
    /// # Errors
    /// If they are not a sound header of a version that this release reads.
    pub fn of(bytes: &[u8]) -> Result<Self, Error> {
        Header::parse(bytes).map(|header| header.kind)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Header {
    pub(crate) kind: Kind,
    pub(crate) spec: Spec,
}

impl Header {
    pub(crate) fn to_bytes(self) -> [u8; HEADER_BYTES] {
        let Spec { geometry, seed, capacity, rate } = self.spec;
        let mut bytes = [0; HEADER_BYTES];
        let mut put = |at: usize, field: &[u8]| bytes[at..][..field.len()].copy_from_slice(field);
        put(0, &MAGIC);
        put(8, &self.kind.version().to_le_bytes());
        put(10, &[self.kind as u8, HASH]);
        put(12, &geometry.hashes.to_le_bytes());
        put(16, &geometry.bits.to_le_bytes());
        put(24, &seed.to_le_bytes());
        put(32, &capacity.to_le_bytes());
        put(40, &rate.to_le_bytes());
        let checksum = xxh3_64(&bytes[..CHECKSUM_AT]);
        bytes[CHECKSUM_AT..].copy_from_slice(&checksum.to_le_bytes());
        bytes
    }

    /// Reads the header at the start of `bytes`, which are all that there is if fewer than 64.
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, Error> {
        let Some(bytes) = bytes.first_chunk::<HEADER_BYTES>() else {
            let starts_well = !bytes.is_empty() && bytes.iter().zip(MAGIC).all(|(&a, b)| a == b);
            return Err(if starts_well { Error::Truncated } else { Error::NotAFilter });
        };
        fn field<const N: usize>(bytes: &[u8; HEADER_BYTES], at: usize) -> [u8; N] {
            core::array::from_fn(|i| bytes[at + i])
        }
        let word = |at| u64::from_le_bytes(field(bytes, at));

        if !bytes.starts_with(&MAGIC) {
            return Err(Error::NotAFilter);
        }
        if xxh3_64(&bytes[..CHECKSUM_AT]) != word(CHECKSUM_AT) {
            return Err(corrupt("the header fails its checksum"));
        }
        let version = u16::from_le_bytes(field(bytes, 8));
        if version > Kind::LATEST_VERSION {
            return Err(Error::NewerVersion { found: version });
        }
        let [kind, hash] = field(bytes, 10);
        let Some(&kind) = Kind::ALL.iter().find(|known| **known as u8 == kind) else {
            return Err(corrupt(format_args!("kind {kind} is unknown")));
        };
        if version != kind.version() || hash != HASH || word(48) != 0 {
            return Err(corrupt("the header's version, hash or reserved bytes are unknown"));
        }
        // A filter sized by its memory can be so small that its rate rounds to 1.
        let rate = f64::from_bits(word(40));
        if !(rate > 0.0 && rate <= 1.0) {
            return Err(corrupt(format_args!("its rate is {rate:?}")));
        }
        let geometry = Geometry { bits: word(16), hashes: u32::from_le_bytes(field(bytes, 12)) };
        Ok(Self { kind, spec: Spec { geometry, seed: word(24), capacity: word(32), rate } })
    }
}
