//! Saving and loading.

use bloomlab_core::kit::{self, Decoder, Encoder, Persist};
use bloomlab_core::{Error, Kind};

use super::CountingFilter;
use crate::format;

/// # Files
///
/// All of these, and serde, use one checksummed format. The bytes depend only on the parameters
/// and the counts, and every later release reads them.
impl CountingFilter {
    bloomlab_core::file_methods!();
}

#[doc(hidden)]
impl Persist for CountingFilter {
    fn encode(&self, encoder: &mut Encoder<'_>) -> Result<(), Error> {
        kit::encode_bitmap(&self.present, Kind::Counting, encoder)?;
        format::encode(&self.counts, encoder)
    }

    fn decode(decoder: &mut Decoder<'_>) -> Result<Self, Error> {
        let present = kit::decode_bitmap(decoder.header(Kind::Counting)?, decoder)?;
        Ok(Self { counts: format::decode(kit::parts(&present).2, decoder)?, present })
    }

    fn size_hint(&self) -> usize {
        self.memory_bytes()
    }
}

#[cfg(feature = "serde")]
bloomlab_core::serde_as_file!([] CountingFilter);
