//! Serde: a filter is the bytes of its file, and passes the same checks.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Decode, Encode};
use crate::variant::{Layout, Variant};
use crate::{Filter, Growing};

fn deserialize<'de, T: Decode, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    let bytes = serde_bytes::ByteBuf::deserialize(deserializer)?;
    T::decode_bytes(&bytes).map_err(de::Error::custom)
}

impl<V: Variant> Serialize for Filter<V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.encode_to_vec())
    }
}

impl<'de, V: Variant> Deserialize<'de> for Filter<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserialize(deserializer)
    }
}

impl<L: Layout> Serialize for Growing<L> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.encode_to_vec())
    }
}

impl<'de, L: Layout> Deserialize<'de> for Growing<L> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserialize(deserializer)
    }
}
