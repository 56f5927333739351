//! The counters, and how many bits each is given.
//!
//! A counter is spread over three places. The filter's bitmap says whether it is above zero.
//! Its *extra*, the count less one, is a binary number with one digit in each plane. An extra too
//! large for the planes leaves them all ones, and its *excess* is kept apart.

use alloc::vec::Vec;

use bloomlab_core::variant::{
    Bits, BitsMut, Counted, Counters, Decoder, Encoder, LINE_BITS, Line, Store,
};
use bloomlab_core::{Bitmap, Error};

use crate::cost::{FIRST_PLANES, WORST_ENTRY_BYTES, first_review, most_in};
use crate::excess::Excess;
use crate::{files, kernels};

/// All of a counting filter's counts but the bitmap.
#[derive(Clone, Debug)]
pub struct Counts {
    /// The digits of the extras, the lowest first.
    pub(crate) planes: Vec<Bitmap>,
    pub(crate) excess: Excess,
    /// The length of `excess` past which more planes may cost less.
    review_at: usize,
}

impl Counts {
    /// The extra of the counter at `bit`.
    pub(crate) fn extra(&self, bit: u64) -> u64 {
        let digits = self.planes.iter().rev().map(|plane| plane.get(bit) == Some(true));
        let in_planes = digits.fold(0, |value, digit| value << 1 | u64::from(digit));
        self.excess.get(bit).saturating_add(in_planes)
    }

    pub(crate) fn set_extra(&mut self, bit: u64, extra: u64) {
        let in_planes = extra.min(self.most_in_planes());
        write_digits(&mut self.planes, bit, in_planes);
        self.excess.update(bit, |_| extra - in_planes);
    }

    pub(crate) fn most_in_planes(&self) -> u64 {
        most_in(self.planes.len())
    }

    /// Adds planes if they would now cost less than the excesses that they replace would in a map.
    #[inline]
    pub(crate) fn review(&mut self) {
        if self.excess.len() > self.review_at {
            self.rebalance();
        }
    }

    #[cold]
    fn rebalance(&mut self) {
        let mut by_digits = [0; 65];
        for (_, excess) in self.excess.iter() {
            by_digits[digits(excess.saturating_add(self.most_in_planes()))] += 1;
        }
        let plane_bytes = self.planes[0].memory_bytes() as u64;
        let bytes = |&planes: &usize| {
            let entries: u64 = by_digits[planes + 1..].iter().sum();
            planes as u64 * plane_bytes + entries * WORST_ENTRY_BYTES
        };
        if let Some(planes) = (self.planes.len()..=64).min_by_key(bytes) {
            // Without the memory for more planes, the excess goes on counting exactly.
            let _ = self.widen(planes);
        }
        self.review_at = first_review(plane_bytes).max(2 * self.excess.len());
    }

    /// Brings the planes up to `planes`, or fails and changes nothing.
    fn widen(&mut self, planes: usize) -> Result<(), Error> {
        let (bits, old_most) = (self.planes[0].bits(), self.most_in_planes());
        let added: Vec<_> =
            (self.planes.len()..planes).map(|_| Bitmap::new(bits)).collect::<Result<_, _>>()?;
        if added.is_empty() {
            return Ok(());
        }
        let extras = || self.excess.iter().map(|(bit, it)| (bit, it.saturating_add(old_most)));
        let (most, mut excess) = (most_in(planes), Excess::new(bits)?);
        for (bit, extra) in extras().filter(|&(_, extra)| extra > most) {
            excess.try_set(bit, extra - most)?;
        }
        self.planes.extend(added);
        extras().for_each(|(bit, extra)| write_digits(&mut self.planes, bit, extra.min(most)));
        self.excess = excess;
        Ok(())
    }

    /// At least the largest count.
    fn bound(&self) -> u128 {
        let excess = self.excess.iter().map(|(_, excess)| excess).max().unwrap_or(0);
        let used = |plane: &Bitmap| !plane.lines().iter().all(kernels::is_empty);
        let planes = self.planes.iter().rposition(used).map_or(0, |top| top + 1);
        u128::from(most_in(planes)) + u128::from(excess) + 1
    }
}

/// How many binary digits `value` has.
pub(crate) fn digits(value: u64) -> usize {
    (u64::BITS - value.leading_zeros()) as usize
}

fn write_digits(planes: &mut [Bitmap], bit: u64, value: u64) {
    for (digit, plane) in planes.iter_mut().enumerate() {
        let line = &mut plane.lines_mut()[(bit / LINE_BITS) as usize];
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

impl Counters for Counts {
    fn new(bits: u64) -> Result<Self, Error> {
        let mut planes = Vec::with_capacity(FIRST_PLANES);
        for _ in 0..FIRST_PLANES {
            planes.push(Bitmap::new(bits)?);
        }
        Ok(Self { planes, excess: Excess::new(bits)?, review_at: first_review(bits / 8) })
    }

    fn memory_bytes(&self) -> usize {
        let plane_bytes = self.planes[0].memory_bytes() + size_of::<Bitmap>();
        self.planes.len() * plane_bytes + self.excess.memory_bytes()
    }

    fn clear(&mut self) {
        self.planes.truncate(FIRST_PLANES);
        self.planes.iter_mut().for_each(Store::clear);
        self.excess.clear();
        self.review_at = first_review(self.planes[0].bits() / 8);
    }

    fn union(ours: &mut Counted<Self>, theirs: &Counted<Self>) -> Result<(), Error> {
        let (counts, added) = (&mut ours.counters, &theirs.counters);
        if counts.bound() + added.bound() > u128::from(u64::MAX) {
            return Err(Error::CountOverflow);
        }
        counts.widen(added.planes.len())?;
        let pairs = ours.bitmap.lines_mut().iter_mut().zip(theirs.bitmap.lines());
        for (cell, (present, also_present)) in pairs.enumerate() {
            let carried =
                kernels::add(present, also_present, &mut counts.planes, &added.planes, cell);
            for bit in kernels::set_bits(carried, cell) {
                counts.set_extra(bit, counts.extra(bit) + counts.most_in_planes() + 1);
            }
            counts.review();
        }
        for (bit, excess) in added.excess.iter() {
            counts.set_extra(bit, counts.extra(bit) + excess);
            counts.review();
        }
        Ok(())
    }

    fn encode(&self, encoder: &mut Encoder<'_>) -> Result<(), Error> {
        files::encode(self, encoder)
    }

    fn decode(bitmap: &Bitmap, decoder: &mut Decoder<'_>) -> Result<Self, Error> {
        files::decode(bitmap, decoder)
    }
}

/// Compares the counts in the form that files hold, which is the same whatever the planes.
impl PartialEq for Counts {
    fn eq(&self, other: &Self) -> bool {
        files::groups(self).eq(files::groups(other))
    }
}

impl Eq for Counts {}
