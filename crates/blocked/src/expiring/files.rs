//! Saving and loading.

use alloc::vec::Vec;
#[cfg(feature = "std")]
use std::{io, path::Path};

use bloomlab_core::kit::{self, Decoder, Encoder, Persist, Spec};
use bloomlab_core::{Error, Kind};

use super::{ExpiringBlockedFilter, MOST_GENERATIONS, share};

/// # Files
///
/// A file holds every generation, so keys keep their ages. Each of these works, and fails, as the
/// method of the same name on [`BlockedFilter`](crate::BlockedFilter).
impl ExpiringBlockedFilter {
    /// Writes the filter to `path`, atomically and durably.
    #[cfg(all(feature = "std", any(unix, windows)))]
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.encode_to_file(path.as_ref())
    }

    /// Reads the filter saved at `path`.
    #[cfg(feature = "std")]
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::decode_file(path.as_ref())
    }

    /// The bytes of its file.
    #[must_use]
    pub fn to_bytes(&self) -> Vec<u8> {
        self.encode_to_vec()
    }

    /// Reads a filter from the bytes of its file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::decode_bytes(bytes)
    }

    /// Writes its file to `writer`, which needs no buffer.
    #[cfg(feature = "std")]
    pub fn write_to(&self, writer: impl io::Write) -> Result<(), Error> {
        self.encode_to_writer(writer)
    }

    /// Reads one filter from `reader`, and not a byte more.
    #[cfg(feature = "std")]
    pub fn read_from(reader: impl io::Read) -> Result<Self, Error> {
        Self::decode_reader(reader)
    }
}

#[doc(hidden)]
impl Persist for ExpiringBlockedFilter {
    fn encode(&self, encoder: &mut Encoder<'_>) -> Result<(), Error> {
        encoder.header(Kind::ExpiringBlocked, self.spec)?;
        encoder.word(self.generations().into())?;
        self.generations.iter().try_for_each(|it| encoder.write(kit::parts(it).2.as_flattened()))
    }

    fn decode(decoder: &mut Decoder<'_>) -> Result<Self, Error> {
        let (spec, count) = (decoder.header(Kind::ExpiringBlocked)?, decoder.word()?);
        if !(1..=MOST_GENERATIONS.into()).contains(&count) {
            return Err(kit::corrupt(format_args!("it claims {count} generations")));
        }
        let each = Spec { rate: share(spec.rate, count), ..spec };
        let generations = (0..count).map(|_| kit::decode_bitmap(each, decoder));
        Ok(Self { spec, generations: generations.collect::<Result<_, _>>()? })
    }

    fn size_hint(&self) -> usize {
        self.memory_bytes()
    }
}

#[cfg(feature = "serde")]
bloomlab_core::serde_as_file!([] ExpiringBlockedFilter);
