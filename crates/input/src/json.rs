//! `--json`: one member of each line of JSON. The rest of the line is checked, but never stored.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Error, Result, anyhow, ensure};
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

/// The deepest nesting. serde_json sets no limit on the values that it skips.
const MAX_DEPTH: usize = 128;

/// How many levels of objects [`names`] looks into.
const NAMED_LEVELS: usize = 3;

pub(crate) struct Member<'p> {
    path: &'p str,
    /// Holds a key that had escapes.
    unescaped: Vec<u8>,
}

impl<'p> Member<'p> {
    pub(crate) fn new(path: &'p str) -> Self {
        // jq's users write `.url`.
        Self { path: path.strip_prefix('.').unwrap_or(path), unescaped: Vec::new() }
    }

    /// The member's text if it is a string or a number, and otherwise nothing.
    pub(crate) fn of<'a>(&'a mut self, line: &'a [u8]) -> Result<&'a [u8]> {
        ensure!(
            !is_too_deep(line),
            "its JSON is nested deeper than the limit of {MAX_DEPTH} levels"
        );
        let mut parser = serde_json::Deserializer::from_slice(line);
        let found = Search(self.path.as_bytes()).deserialize(&mut parser).map_err(broken)?;
        parser.end().map_err(broken)?;
        let value = found.map_or("", RawValue::get).as_bytes();
        Ok(match value {
            [b'"', text @ .., b'"'] if memchr::memchr(b'\\', text).is_none() => text,
            [b'"', ..] => {
                self.unescaped.clear();
                let keep = WithBytes(|text: &[u8]| self.unescaped.extend_from_slice(text));
                keep.deserialize(&mut serde_json::Deserializer::from_slice(value))
                    .map_err(broken)?;
                &self.unescaped
            }
            [b'-' | b'0'..=b'9', ..] => value,
            _ => &[],
        })
    }
}

#[cold]
fn broken(error: serde_json::Error) -> Error {
    // serde_json's own position always says "line 1", since it is given one line at a time.
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    anyhow!(
        "broken JSON at byte {}: {cause}. --json takes one whole value a line, as jq -c writes",
        error.column()
    )
}

fn is_too_deep(line: &[u8]) -> bool {
    // Each level takes two bytes, so the length clears most lines, and two fast counts most others.
    let count = |byte| memchr::memchr_iter(byte, line).count();
    if line.len() <= 2 * MAX_DEPTH || count(b'{') + count(b'[') <= MAX_DEPTH {
        return false;
    }
    let (mut depth, mut in_string, mut bytes) = (0usize, false, line.iter());
    while depth <= MAX_DEPTH
        && let Some(byte) = bytes.next()
    {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => _ = bytes.next(),
            b'{' | b'[' if !in_string => depth += 1,
            b'}' | b']' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    depth > MAX_DEPTH
}

/// The paths of the members of `line`.
pub(crate) fn names(line: &[u8]) -> Vec<String> {
    names_within(line, NAMED_LEVELS)
}

fn names_within(value: &[u8], levels: usize) -> Vec<String> {
    if levels == 0 {
        return Vec::new();
    }
    let members: BTreeMap<String, &RawValue> = serde_json::from_slice(value).unwrap_or_default();
    let paths = |(name, value): (String, &RawValue)| {
        let inner = names_within(value.get().as_bytes(), levels - 1);
        if inner.is_empty() {
            vec![name]
        } else {
            inner.iter().map(|it| format!("{name}.{it}")).collect()
        }
    };
    members.into_iter().flat_map(paths).collect()
}

/// Parses any value, and gives its member at this path. A name with dots in it matches too, so
/// `a.b` is found in both `{"a":{"b":1}}` and `{"a.b":1}`. Of several matches the last counts.
struct Search<'p>(&'p [u8]);

impl<'de> DeserializeSeed<'de> for Search<'_> {
    type Value = Option<&'de RawValue>;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Self::Value, D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Search<'_> {
    type Value = Option<&'de RawValue>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        let rest_of_path = |name: &[u8]| self.0.strip_prefix(name);
        let mut found = None;
        while let Some(rest) = object.next_key_seed(WithBytes(rest_of_path))? {
            match rest {
                Some([]) => found = Some(object.next_value()?),
                Some([b'.', rest @ ..]) => found = object.next_value_seed(Search(rest))?.or(found),
                _ => _ = object.next_value::<IgnoredAny>()?,
            }
        }
        Ok(found)
    }

    // No other value has members.

    fn visit_seq<A: SeqAccess<'de>>(self, array: A) -> Result<Self::Value, A::Error> {
        IgnoredAny.visit_seq(array).map(|_| None)
    }

    fn visit_str<E>(self, _: &str) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_u64<E>(self, _: u64) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_i64<E>(self, _: i64) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_f64<E>(self, _: f64) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_bool<E>(self, _: bool) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(None)
    }
}

/// Parses a string, and lends its unescaped bytes to a function. Unlike a `String`, that allocates
/// nothing, and allows the half of a surrogate pair that a cut-off emoji leaves.
struct WithBytes<F>(F);

impl<'de, T, F: FnOnce(&[u8]) -> T> DeserializeSeed<'de> for WithBytes<F> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<T, D::Error> {
        parser.deserialize_bytes(self)
    }
}

impl<T, F: FnOnce(&[u8]) -> T> Visitor<'_> for WithBytes<F> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<T, E> {
        Ok(self.0(bytes))
    }
}
