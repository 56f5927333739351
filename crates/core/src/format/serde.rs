//! Serde: a filter is the bytes of its file, and passes the same checks.

use serde::{Deserialize, Deserializer, Serializer, de};

use super::persist::Persist;

/// Implements a filter's `Serialize::serialize`.
pub fn serialize<S: Serializer>(filter: &impl Persist, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(&filter.encode_to_vec())
}

/// Implements a filter's `Deserialize::deserialize`.
pub fn deserialize<'de, F: Persist, D: Deserializer<'de>>(deserializer: D) -> Result<F, D::Error> {
    let bytes = serde_bytes::ByteBuf::deserialize(deserializer)?;
    F::decode_bytes(&bytes).map_err(de::Error::custom)
}

/// Implements `Serialize` and `Deserialize` for a filter, in a crate that depends on serde.
#[doc(hidden)]
#[macro_export]
macro_rules! serde_as_file {
    ([$($generics:tt)*] $type:ty) => {
        impl<$($generics)*> ::serde::Serialize for $type {
            fn serialize<S: ::serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $crate::kit::serialize(self, serializer)
            }
        }

        impl<'de, $($generics)*> ::serde::Deserialize<'de> for $type {
            fn deserialize<D: ::serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::kit::deserialize(deserializer)
            }
        }
    };
}
