//! The bitmap under every filter.

use core::fmt;

use crate::Error;
use crate::error::out_of_range;
use crate::lines::{LINE_BITS, Line, Lines};

/// A fixed number of bits, all clear at first, with every access checked.
///
/// ```
/// use bloomlab_classic::Bitmap;
///
/// let mut bitmap = Bitmap::new(10)?;
/// bitmap.set(3)?;
/// assert_eq!(bitmap.get(3), Some(true));
/// bitmap.clear(3)?;
/// assert_eq!(bitmap.get(3), Some(false));
///
/// assert_eq!(bitmap.get(10), None);
/// assert!(bitmap.set(10).is_err());
/// # Ok::<(), bloomlab_classic::Error>(())
/// ```
#[derive(Clone)]
pub struct Bitmap {
    /// The last line's bits past `bits` stay clear.
    pub(crate) lines: Lines,
    pub(crate) bits: u64,
}

impl Bitmap {
    /// A bitmap of `bits` clear bits.
    ///
    /// # Errors
    /// [`Error::Allocation`] if the memory cannot be had.
    pub fn new(bits: u64) -> Result<Self, Error> {
        Ok(Self { lines: Lines::zeroed(bits.div_ceil(LINE_BITS))?, bits })
    }

    /// How many bits it has.
    pub fn bits(&self) -> u64 {
        self.bits
    }

    /// The bit at `index`, or `None` past the end.
    #[inline]
    #[must_use]
    pub fn get(&self, index: u64) -> Option<bool> {
        let (byte, mask) = self.locate(index)?;
        Some(self.lines.as_flattened()[byte] & mask != 0)
    }

    /// Sets the bit at `index`.
    ///
    /// # Errors
    /// [`Error::Parameter`] past the end.
    pub fn set(&mut self, index: u64) -> Result<(), Error> {
        self.byte_mut(index).map(|(byte, mask)| *byte |= mask)
    }

    /// Clears the bit at `index`.
    ///
    /// # Errors
    /// [`Error::Parameter`] past the end.
    pub fn clear(&mut self, index: u64) -> Result<(), Error> {
        self.byte_mut(index).map(|(byte, mask)| *byte &= !mask)
    }

    /// Replaces each byte with `merge` of it and `other`'s.
    pub(crate) fn combine(&mut self, other: &[Line], merge: impl Fn(u8, u8) -> u8) {
        for (ours, theirs) in self.lines.as_flattened_mut().iter_mut().zip(other.as_flattened()) {
            *ours = merge(*ours, *theirs);
        }
    }

    #[inline]
    fn locate(&self, index: u64) -> Option<(usize, u8)> {
        (index < self.bits).then_some(((index / 8) as usize, 1 << (index % 8)))
    }

    fn byte_mut(&mut self, index: u64) -> Result<(&mut u8, u8), Error> {
        let (byte, mask) = self
            .locate(index)
            .ok_or_else(|| out_of_range("index", index, format_args!("below {}", self.bits)))?;
        Ok((&mut self.lines.as_flattened_mut()[byte], mask))
    }
}

impl AsRef<[Line]> for Bitmap {
    #[inline(always)]
    fn as_ref(&self) -> &[Line] {
        &self.lines
    }
}

impl PartialEq for Bitmap {
    fn eq(&self, other: &Self) -> bool {
        self.bits == other.bits && *self.lines == *other.lines
    }
}

impl Eq for Bitmap {}

impl fmt::Debug for Bitmap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bitmap").field("bits", &self.bits).finish_non_exhaustive()
    }
}
