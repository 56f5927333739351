//! The one error type.

use alloc::string::{String, ToString};
use core::fmt;

use crate::Kind;

/// Why a filter could not be made, combined, grown, saved or loaded.
///
/// ```
/// # use bloomlab_blocked::BlockedFilter;
/// let error = BlockedFilter::new(1000, 2.0).unwrap_err();
/// assert_eq!(error.to_string(), "rate is 2.0, but must be above 0 and below 1");
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A parameter is out of range.
    #[non_exhaustive]
    Parameter {
        /// Which parameter.
        name: &'static str,
        /// The value given.
        value: String,
        /// The values allowed.
        range: String,
    },
    /// A builder was told too little, or too much, to settle on a size.
    Sizing,
    /// With this many keys, 64-bit digests collide more often than the rate allows.
    BelowFloor {
        /// The rate asked for.
        rate: f64,
        /// The number of keys.
        keys: u64,
        /// The lowest rate that those collisions leave possible.
        floor: f64,
    },
    /// The memory could not be had.
    Allocation {
        /// The size needed.
        bytes: u128,
    },
    /// Two filters put keys in different places, so they cannot be combined.
    #[non_exhaustive]
    Mismatch {
        /// The first field that differs.
        field: &'static str,
        /// Its value in the filter being changed.
        ours: u64,
        /// Its value in the other filter.
        theirs: u64,
    },
    /// A filter whose kind was chosen at run time was asked for what that kind cannot do.
    Unsupported {
        /// The filter's kind.
        kind: Kind,
        /// What it cannot do, such as "remove keys".
        action: &'static str,
    },
    /// A union would take a count past 2⁶⁴ − 1.
    CountOverflow,
    /// The data does not start as a filter does.
    NotAFilter,
    /// The data is in a later format than this release reads.
    #[non_exhaustive]
    NewerVersion {
        /// The format version found.
        found: u16,
    },
    /// The data is another kind of filter.
    WrongKind {
        /// The kind asked for.
        expected: Kind,
        /// The kind found.
        found: Kind,
    },
    /// The data ends before the filter does.
    Truncated,
    /// The data fails a checksum, or holds what no filter can; the text says which.
    Corrupt(String),
    /// Reading or writing failed. If it was a file, the message starts with its path.
    #[cfg(feature = "std")]
    Io(std::io::Error),
}

/// The error for a parameter whose `value` is not in `range`.
pub fn out_of_range(name: &'static str, value: impl fmt::Debug, range: impl fmt::Display) -> Error {
    Error::Parameter { name, value: alloc::format!("{value:?}"), range: range.to_string() }
}

/// The error for a file that holds what no filter can.
pub fn corrupt(cause: impl fmt::Display) -> Error {
    Error::Corrupt(cause.to_string())
}

/// Fails at the first of two filters' fields that differs. Each is its name, ours and theirs.
pub fn mismatch(fields: impl IntoIterator<Item = (&'static str, u64, u64)>) -> Result<(), Error> {
    match fields.into_iter().find(|(_, ours, theirs)| ours != theirs) {
        Some((field, ours, theirs)) => Err(Error::Mismatch { field, ours, theirs }),
        None => Ok(()),
    }
}

impl Error {
    /// Adds the path to an I/O error, whose own message does not have it.
    #[cfg(feature = "std")]
    pub(crate) fn at(self, path: &std::path::Path) -> Self {
        let Self::Io(error) = self else { return self };
        Self::Io(std::io::Error::new(error.kind(), alloc::format!("{}: {error}", path.display())))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Parameter { name, value, range } => {
                write!(f, "{name} is {value}, but must be {range}")
            }
            Self::Sizing => f.write_str(
                "give two of capacity, rate and memory (or bits per key, with a capacity)",
            ),
            Self::BelowFloor { rate, keys, floor } => write!(
                f,
                "rate {rate:e} is out of reach at a capacity of {keys}: \
                 64-bit digests then collide too often for any rate up to {floor:.2e}"
            ),
            Self::Allocation { bytes } => {
                let gib = *bytes as f64 / f64::from(1 << 30);
                write!(f, "cannot allocate the {bytes} bytes ({gib:.1} GiB) that the filter needs")
            }
            Self::Mismatch { field, ours, theirs } => {
                write!(f, "the filters differ in {field}: {ours} and {theirs}")?;
                let is_derived = matches!(*field, "bits" | "hashes");
                if is_derived { f.write_str(" (set by capacity and rate)") } else { Ok(()) }
            }
            Self::Unsupported { kind, action } => write!(f, "{kind} filters cannot {action}"),
            Self::CountOverflow => f.write_str("the union would take a count past 2^64 - 1"),
            Self::NotAFilter => f.write_str("not a bloomlab filter"),
            Self::NewerVersion { found } => {
                write!(f, "the filter has format version {found}, which needs a newer bloomlab")
            }
            Self::WrongKind { expected, found } => {
                let article = |kind: &Kind| if *kind == Kind::ExpiringBlocked { "an" } else { "a" };
                let (a, another) = (article(expected), article(found));
                write!(f, "expected {a} {expected} filter, found {another} {found} filter")
            }
            Self::Truncated => f.write_str("the filter is truncated"),
            Self::Corrupt(cause) => write!(f, "the filter is corrupt: {cause}"),
            #[cfg(feature = "std")]
            Self::Io(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for Error {
    fn source(&self) -> Option<&(dyn core::error::Error + 'static)> {
        match self {
            #[cfg(feature = "std")]
            Self::Io(error) => error.source(),
            _ => None,
        }
    }
}

#[cfg(feature = "std")]
impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Io(error)
    }
}
