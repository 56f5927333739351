//! Saving and loading a growing filter.

use alloc::vec::Vec;
#[cfg(feature = "std")]
use std::{io, path::Path};

use super::Growing;
use crate::format::{decoder::Decoder, encoder::Encoder, persist::Persist};
use crate::layout::Layout;
use crate::spec::Spec;
use crate::{Error, Filter, sizing};

/// Capacity at least doubles with each stage, so no filter gets further.
const MAX_STAGES: u64 = 64;

/// # Files
///
/// Each works, and fails, as the method of the same name on [`Filter`]. The bytes also depend on
/// the order in which keys arrived.
impl<L: Layout> Growing<L> {
    /// As [`Filter::save`].
    #[cfg(all(feature = "std", any(unix, windows)))]
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.encode_to_file(path.as_ref())
    }

    /// As [`Filter::load`].
    #[cfg(feature = "std")]
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::decode_file(path.as_ref())
    }

    /// As [`Filter::to_bytes`].
    #[must_use]
    pub fn to_bytes(&self) -> Vec<u8> {
        self.encode_to_vec()
    }

    /// As [`Filter::from_bytes`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::decode_bytes(bytes)
    }

    /// As [`Filter::write_to`].
    #[cfg(feature = "std")]
    pub fn write_to(&self, writer: impl io::Write) -> Result<(), Error> {
        self.encode_to_writer(writer)
    }

    /// As [`Filter::read_from`].
    #[cfg(feature = "std")]
    pub fn read_from(reader: impl io::Read) -> Result<Self, Error> {
        Self::decode_reader(reader)
    }
}

#[cfg(feature = "serde")]
crate::serde_as_file!([L: Layout] Growing<L>);

#[doc(hidden)]
impl<L: Layout> Persist for Growing<L> {
    fn encode(&self, encoder: &mut Encoder<'_>) -> Result<(), Error> {
        encoder.header(L::GROWING_KIND, self.spec)?;
        encoder.word(self.stages.len() as u64)?;
        encoder.word(self.room)?;
        self.stages.iter().try_for_each(|stage| stage.encode(encoder))
    }

    fn size_hint(&self) -> usize {
        self.memory_bytes() + 128 * self.stages.len()
    }

    fn decode(decoder: &mut Decoder<'_>) -> Result<Self, Error> {
        let spec = decoder.header(L::GROWING_KIND)?;
        let (count, room) = (decoder.word()?, decoder.word()?);
        if !(1..=MAX_STAGES).contains(&count) {
            return Err(Error::Corrupt(alloc::format!("it claims {count} stages")));
        }
        let stage = |_| match Filter::decode(decoder) {
            Err(
                error @ (Error::NotAFilter | Error::NewerVersion { .. } | Error::WrongKind { .. }),
            ) => Err(Error::Corrupt(alloc::format!("in a stage, {error}"))),
            stage => stage,
        };
        let stages: Vec<Filter<L>> = (0..count).map(stage).collect::<Result<_, _>>()?;

        // The capacities size the next stage, so they may not claim more than the bits can hold.
        let sound = |stage: &Filter<L>| {
            let fewest = sizing::fewest_bits(stage.capacity(), stage.rate().min(0.5));
            stage.seed() == spec.seed
                && stage.capacity() > 0
                && stage.rate() < spec.rate
                && fewest.is_ok_and(|bits| bits <= stage.bits())
        };
        let first = Spec { rate: spec.rate, ..stages[0].spec };
        if first != spec || !stages.iter().all(sound) || room > stages[stages.len() - 1].capacity()
        {
            return Err(Error::Corrupt("its stages contradict its header".into()));
        }
        Ok(Self { spec, stages, room, expected: 0 })
    }
}
