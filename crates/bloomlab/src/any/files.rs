//! Saving and loading.

use bloomlab_core::kit::{Decoder, Encoder, Persist};
use bloomlab_core::{Error, Kind};

use super::{AnyFilter, unknown};

/// # Files
///
/// The files are those of each kind's own type, and a load takes whichever kind it finds.
impl AnyFilter {
    bloomlab_core::file_methods!();
}

#[doc(hidden)]
impl Persist for AnyFilter {
    fn encode(&self, encoder: &mut Encoder<'_>) -> Result<(), Error> {
        on!(self, filter => filter.encode(encoder))
    }

    fn decode(decoder: &mut Decoder<'_>) -> Result<Self, Error> {
        match decoder.kind()? {
            Kind::Blocked => Persist::decode(decoder).map(Self::Blocked),
            Kind::Classic => Persist::decode(decoder).map(Self::Classic),
            Kind::Counting => Persist::decode(decoder).map(Self::Counting),
            Kind::Quotient => Persist::decode(decoder).map(Self::Quotient),
            Kind::GrowingBlocked => Persist::decode(decoder).map(Self::GrowingBlocked),
            Kind::GrowingClassic => Persist::decode(decoder).map(Self::GrowingClassic),
            Kind::ExpiringBlocked => Persist::decode(decoder).map(Self::ExpiringBlocked),
            kind => Err(unknown(kind)),
        }
    }

    fn size_hint(&self) -> usize {
        on!(self, filter => filter.size_hint())
    }
}

#[cfg(feature = "serde")]
bloomlab_core::serde_as_file!([] AnyFilter);
