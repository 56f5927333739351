//! The kinds of filter, as files number them.

use core::fmt;

/// Which filter a file holds.
///
/// ```
/// use bloomlab_blocked::{BlockedFilter, Kind};
///
/// let bytes = BlockedFilter::new(100, 0.01)?.to_bytes();
/// assert_eq!(Kind::of(&bytes[..64])?, Kind::Blocked);
/// # Ok::<(), bloomlab_blocked::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// A `ClassicFilter`.
    Classic = 1,
    /// A `BlockedFilter`.
    Blocked = 2,
    /// A `CountingFilter`.
    Counting = 3,
    /// A `GrowingClassicFilter`.
    GrowingClassic = 4,
    /// A `GrowingBlockedFilter`.
    GrowingBlocked = 5,
    /// A `QuotientFilter`.
    Quotient = 6,
    /// An `ExpiringBlockedFilter`.
    ExpiringBlocked = 7,
}

impl Kind {
    /// Every kind that this release knows.
    pub const ALL: &[Self] = &[
        Self::Classic,
        Self::Blocked,
        Self::Counting,
        Self::GrowingClassic,
        Self::GrowingBlocked,
        Self::Quotient,
        Self::ExpiringBlocked,
    ];

    /// The latest format version that this release reads.
    pub(crate) const LATEST_VERSION: u16 = 2;

    /// The format version that introduced the kind. Its files are always written with it, so that
    /// every release that knows the kind reads them.
    pub(crate) fn version(self) -> u16 {
        match self {
            Self::Quotient | Self::ExpiringBlocked => 2,
            _ => 1,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Classic => "classic",
            Self::Blocked => "blocked",
            Self::Counting => "counting",
            Self::GrowingClassic => "growing classic",
            Self::GrowingBlocked => "growing blocked",
            Self::Quotient => "quotient",
            Self::ExpiringBlocked => "expiring blocked",
        })
    }
}
