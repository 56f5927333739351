//! The counters, and how many bits each is given.
//!
//! A counter is spread over three places:
//!
//! | Place | Holds | For a count of 1, 3 and 7, with two planes |
//! |---|---|---|
//! | the filter's bitmap | whether the count is above zero | 1, 1, 1 |
//! | the *planes* | its *repeats*, the count less one, in binary | 00, 10, 11 |
//! | the *overflow* | the repeats that the planes cannot hold | 0, 0, 3 |
//!
//! A plane is as large as the bitmap, and holds one binary digit of every counter. So a line of
//! 512 counters is added to with a few vector operations, one for each plane. Most counts are 1 or
//! 2, so two planes are enough until keys repeat; more are added when they would save memory.

use alloc::vec::Vec;

use bloomlab_core::Error;
use bloomlab_core::kit::{LINE_BITS, Line, Lines};

use crate::cost::{FIRST_PLANES, WORST_ENTRY_BYTES, most_in, overflows_per_plane};
use crate::kernels;
use crate::overflow::Overflow;

/// All of a counting filter's counts but the bitmap.
#[derive(Clone, Debug)]
pub(crate) struct Counts {
    /// The digits of the repeats, the lowest first.
    pub(crate) planes: Vec<Lines>,
    pub(crate) overflow: Overflow,
    /// Once more counters than this have overflowed, more planes may take less memory.
    most_overflows: usize,
}

impl Counts {
    pub(crate) fn new(bits: u64) -> Result<Self, Error> {
        let mut planes = Vec::with_capacity(FIRST_PLANES);
        for _ in 0..FIRST_PLANES {
            planes.push(Lines::zeroed(bits / LINE_BITS)?);
        }
        Ok(Self {
            planes,
            overflow: Overflow::new(bits)?,
            most_overflows: overflows_per_plane(bits / 8),
        })
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        let plane_bytes = self.plane_bytes() + size_of::<Lines>();
        self.planes.len() * plane_bytes + self.overflow.memory_bytes()
    }

    pub(crate) fn clear(&mut self) {
        self.planes.truncate(FIRST_PLANES);
        self.planes.iter_mut().for_each(Lines::clear);
        self.overflow.clear();
        self.most_overflows = overflows_per_plane(self.plane_bytes() as u64);
    }

    /// The repeats of the counter at `bit`.
    pub(crate) fn repeats(&self, bit: u64) -> u64 {
        let digits =
            self.planes.iter().rev().map(|plane| read_bit(&plane[(bit / LINE_BITS) as usize], bit));
        let in_planes = digits.fold(0, |value, digit| value << 1 | u64::from(digit));
        self.overflow.get(bit).saturating_add(in_planes)
    }

    pub(crate) fn set_repeats(&mut self, bit: u64, repeats: u64) {
        let in_planes = repeats.min(self.most_in_planes());
        write_digits(&mut self.planes, bit, in_planes);
        self.overflow.update(bit, |_| repeats - in_planes);
    }

    fn plane_bytes(&self) -> usize {
        size_of_val(&*self.planes[0])
    }

    pub(crate) fn most_in_planes(&self) -> u64 {
        most_in(self.planes.len())
    }

    /// Adds planes if enough counters have overflowed for that to save memory.
    #[inline]
    pub(crate) fn add_planes_if_smaller(&mut self) {
        if self.overflow.len() > self.most_overflows {
            self.rebalance();
        }
    }

    /// Takes the number of planes with which planes and overflow together are smallest.
    #[cold]
    fn rebalance(&mut self) {
        let mut by_digits = [0; 65];
        for (_, overflow) in self.overflow.iter() {
            by_digits[digits(overflow.saturating_add(self.most_in_planes()))] += 1;
        }
        let plane_bytes = self.plane_bytes() as u64;
        let bytes = |&planes: &usize| {
            let entries: u64 = by_digits[planes + 1..].iter().sum();
            planes as u64 * plane_bytes + entries * WORST_ENTRY_BYTES
        };
        if let Some(planes) = (self.planes.len()..=64).min_by_key(bytes) {
            // Without the memory for more planes, the overflow goes on counting exactly.
            let _ = self.widen(planes);
        }
        self.most_overflows = overflows_per_plane(plane_bytes).max(2 * self.overflow.len());
    }

    /// Brings the planes up to `planes`, or fails and changes nothing.
    pub(crate) fn widen(&mut self, planes: usize) -> Result<(), Error> {
        let (bits, old_most) = (8 * self.plane_bytes() as u64, self.most_in_planes());
        let added: Vec<_> = (self.planes.len()..planes)
            .map(|_| Lines::zeroed(bits / LINE_BITS))
            .collect::<Result<_, _>>()?;
        if added.is_empty() {
            return Ok(());
        }
        let all_repeats =
            || self.overflow.iter().map(|(bit, it)| (bit, it.saturating_add(old_most)));
        let (most, mut overflow) = (most_in(planes), Overflow::new(bits)?);
        for (bit, repeats) in all_repeats().filter(|&(_, repeats)| repeats > most) {
            overflow.try_set(bit, repeats - most)?;
        }
        self.planes.extend(added);
        all_repeats()
            .for_each(|(bit, repeats)| write_digits(&mut self.planes, bit, repeats.min(most)));
        self.overflow = overflow;
        Ok(())
    }

    /// At least the largest count.
    pub(crate) fn bound(&self) -> u128 {
        let overflow = self.overflow.iter().map(|(_, overflow)| overflow).max().unwrap_or(0);
        let used = |plane: &Lines| !plane.iter().all(kernels::is_empty);
        let planes = self.planes.iter().rposition(used).map_or(0, |top| top + 1);
        u128::from(most_in(planes)) + u128::from(overflow) + 1
    }
}

/// How many binary digits `value` has.
pub(crate) fn digits(value: u64) -> usize {
    (u64::BITS - value.leading_zeros()) as usize
}

fn write_digits(planes: &mut [Lines], bit: u64, value: u64) {
    for (digit, plane) in planes.iter_mut().enumerate() {
        let line = &mut plane.as_mut()[(bit / LINE_BITS) as usize];
        write_bit(line, bit, value >> digit & 1 == 1);
    }
}

/// Reads the bit of `line` that the filter's bit number `bit` falls on.
pub(crate) fn read_bit(line: &Line, bit: u64) -> bool {
    line[(bit % LINE_BITS / 8) as usize] >> (bit % 8) & 1 == 1
}

/// Writes the bit of `line` that the filter's bit number `bit` falls on.
pub(crate) fn write_bit(line: &mut Line, bit: u64, value: bool) {
    let (byte, shift) = (&mut line[(bit % LINE_BITS / 8) as usize], bit % 8);
    *byte = *byte & !(1 << shift) | u8::from(value) << shift;
}
