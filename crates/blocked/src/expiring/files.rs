//! Saving and loading.

use bloomlab_core::kit::{self, Decoder, Encoder, Persist, Spec};
use bloomlab_core::{Error, Kind};

use super::{ExpiringBlockedFilter, MOST_GENERATIONS, share};

/// # Files
///
/// A file holds every generation, so keys keep their ages.
impl ExpiringBlockedFilter {
    bloomlab_core::file_methods!();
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
