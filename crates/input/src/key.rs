//! A record's key, and the flags that change its form: `--trim`, `--lowercase` and `--integers`.

use bloomlab_core::Key as _;

use crate::flags::KeyFlags;

/// The key of a record. Any filter takes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key<'a> {
    /// Text or bytes, never empty.
    Text(&'a [u8]),
    /// With `--integers`, the `u64` that a filter takes for the same key: the integer itself,
    /// sign-extended if it is negative, or its digest if it needs more than 64 bits.
    Integer(u64),
}

impl bloomlab_core::Key for Key<'_> {
    #[inline]
    fn digest(&self) -> u64 {
        match self {
            Self::Text(text) => text.digest(),
            Self::Integer(integer) => integer.digest(),
        }
    }
}

impl<'a> Key<'a> {
    /// The key that [`store`] wrote as `bytes`.
    #[inline]
    pub(crate) fn stored(bytes: &'a [u8], integers: bool) -> Option<Self> {
        if integers {
            bytes.try_into().ok().map(|bytes| Self::Integer(u64::from_le_bytes(bytes)))
        } else {
            (!bytes.is_empty()).then_some(Self::Text(bytes))
        }
    }
}

/// Appends the key that `text` stands for to `out`, or nothing if it stands for none.
pub(crate) fn store(text: &[u8], flags: &KeyFlags, out: &mut Vec<u8>) {
    let text = if flags.trim || flags.integers { trimmed(text) } else { text };
    if flags.integers {
        out.extend(integer(text).into_iter().flat_map(u64::to_le_bytes));
    } else if !flags.lowercase {
        out.extend_from_slice(text);
    } else if text.is_ascii() {
        out.extend(text.iter().map(u8::to_ascii_lowercase));
    } else {
        for chunk in text.utf8_chunks() {
            out.extend_from_slice(chunk.valid().to_lowercase().as_bytes());
            out.extend_from_slice(chunk.invalid());
        }
    }
}

/// Unicode's blanks go too, such as the no-break space that comes with text copied from a page.
fn trimmed(text: &[u8]) -> &[u8] {
    str::from_utf8(text).map_or(text.trim_ascii(), |text| text.trim().as_bytes())
}

fn integer(text: &[u8]) -> Option<u64> {
    let text = str::from_utf8(text).ok()?;
    let unsigned = text.parse::<u128>().map(|integer| integer.digest());
    unsigned.or_else(|_| text.parse::<i128>().map(|integer| integer.digest())).ok()
}
