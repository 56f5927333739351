//! Saving and loading a growing filter.

use alloc::vec::Vec;

use super::Growing;
use crate::format::{decoder::Decoder, encoder::Encoder, persist::Persist};
use crate::layout::Layout;
use crate::spec::Spec;
use crate::{Error, Filter, sizing};

/// Capacity at least doubles with each stage, so no filter gets further.
const MAX_STAGES: u64 = 64;

/// # Files
///
/// The bytes depend on the order in which keys arrived, as well as on the keys.
impl<L: Layout> Growing<L> {
    crate::file_methods!();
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
