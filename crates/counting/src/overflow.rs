//! The part of each count that the planes cannot hold.
//!
//! Nearly a third of all removes have to ask whether a counter has overflowed, and a hash map would
//! answer with two cache misses that cannot be prefetched. So each line has three slots for its
//! first small overflows, and a map takes only the rest.

use alloc::vec::Vec;
use core::mem;
use core::ops::Range;

use bloomlab_blocked::line::position;
use bloomlab_core::Error;
use bloomlab_core::kit::{LINE_BITS, Lines, Prefetcher};
use bytemuck::{cast_slice, cast_slice_mut};
use hashbrown::HashMap;

/// Three slots, then how many of the line's counters are in the map. A slot is zero, or holds an
/// overflow times 512 plus its counter's place in the line.
pub(crate) type Slots = [u16; 4];

const MOST_IN_SLOT: u64 = u16::MAX as u64 / LINE_BITS;

/// The bits that the slots of a bitmap of `bits` bits take.
pub(crate) fn slot_bits(bits: u64) -> u64 {
    bits / LINE_BITS * 8 * size_of::<Slots>() as u64
}

/// From a bit's index to its counter's overflow.
#[derive(Clone, Debug)]
pub(crate) struct Overflow {
    slots: Lines,
    map: HashMap<u64, u64>,
    len: usize,
}

impl Overflow {
    pub(crate) fn new(bits: u64) -> Result<Self, Error> {
        Ok(Self {
            slots: Lines::zeroed(slot_bits(bits).div_ceil(LINE_BITS))?,
            map: HashMap::new(),
            len: 0,
        })
    }

    /// How many counters have an overflow.
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        size_of_val(&*self.slots) + self.map.allocation_size()
    }

    pub(crate) fn clear(&mut self) {
        self.slots.clear();
        (self.map, self.len) = (HashMap::new(), 0);
    }

    #[inline(always)]
    pub(crate) fn prefetcher(&self) -> Prefetcher<Slots> {
        Prefetcher::new(self.slots())
    }

    /// Each bit in `lines` that has an overflow, with that overflow. If some of a line's are in the
    /// map, `candidates` is asked for the bits that they may be at.
    pub(crate) fn in_lines<I: Iterator<Item = u64>>(
        &self,
        lines: Range<usize>,
        candidates: impl Fn(usize) -> I,
    ) -> Vec<(u64, u64)> {
        // Every slot is written, and an unused one is overwritten by the next.
        let (mut found, mut count) = (alloc::vec![(0, 0); 3 * lines.len()], 0);
        for (index, &[slots @ .., in_map]) in lines.clone().zip(&self.slots()[lines]) {
            for slot in slots {
                found[count] = unpack(index, slot);
                count += usize::from(slot != 0);
            }
            if in_map > 0 {
                for entry in candidates(index).filter_map(|bit| Some((bit, *self.map.get(&bit)?))) {
                    found.push((0, 0));
                    found[count] = entry;
                    count += 1;
                }
            }
        }
        found.truncate(count);
        found
    }

    /// False if none of the counters that `positions` chooses in line `index` has an overflow.
    #[inline(always)]
    pub(crate) fn may_hold(&self, index: usize, positions: u64) -> bool {
        let [slots @ .., in_map] = self.slots()[index];
        let probed =
            |slot: u16| position(positions, usize::from(slot / 64 % 8)) == u32::from(slot % 64);
        slots.into_iter().fold(in_map > 0, |any, slot| any | probed(slot))
    }

    pub(crate) fn get(&self, bit: u64) -> u64 {
        let [slots @ .., in_map] = self.slots()[(bit / LINE_BITS) as usize];
        match slots.into_iter().find(|&slot| holds(slot, bit)) {
            Some(slot) => u64::from(slot) / LINE_BITS,
            None if in_map > 0 => self.map.get(&bit).copied().unwrap_or(0),
            None => 0,
        }
    }

    /// Replaces the overflow at `bit` with `change` of it, and returns what it was.
    #[inline]
    pub(crate) fn update(&mut self, bit: u64, change: impl FnOnce(u64) -> u64) -> u64 {
        let all: &mut [Slots] = cast_slice_mut(&mut self.slots);
        let [slots @ .., in_map] = &mut all[(bit / LINE_BITS) as usize];
        // A hot key's counters are all in the map, and stay there: one lookup is enough for each.
        if *in_map > 0
            && let Some(overflow) = self.map.get_mut(&bit)
        {
            let old = mem::replace(overflow, change(*overflow));
            if *overflow == 0 {
                self.map.remove(&bit);
                (*in_map, self.len) = (*in_map - 1, self.len - 1);
            }
            return old;
        }
        let slot = slots.iter_mut().find(|slot| holds(**slot, bit));
        let old = slot.map_or(0, |slot| u64::from(mem::take(slot)) / LINE_BITS);
        let new = change(old);
        if new > 0 {
            match slots.iter_mut().find(|slot| **slot == 0) {
                Some(slot) if new <= MOST_IN_SLOT => {
                    *slot = (new * LINE_BITS + bit % LINE_BITS) as u16;
                }
                _ => {
                    self.map.insert(bit, new);
                    *in_map += 1;
                }
            }
        }
        self.len = self.len + usize::from(new > 0) - usize::from(old > 0);
        old
    }

    /// Sets the overflow at `bit`, with an error where [`update`](Self::update) would abort.
    pub(crate) fn try_set(&mut self, bit: u64, overflow: u64) -> Result<(), Error> {
        if self.map.try_reserve(1).is_err() {
            return Err(Error::Allocation { bytes: 2 * self.map.allocation_size() as u128 });
        }
        self.update(bit, |_| overflow);
        Ok(())
    }

    /// Each bit that has an overflow, with that overflow, in no order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (u64, u64)> {
        let in_slots = (0..).zip(self.slots()).flat_map(|(index, &[slots @ .., _])| {
            slots.into_iter().filter(|&slot| slot != 0).map(move |slot| unpack(index, slot))
        });
        in_slots.chain(self.map.iter().map(|(&bit, &overflow)| (bit, overflow)))
    }

    #[inline(always)]
    fn slots(&self) -> &[Slots] {
        cast_slice(&self.slots)
    }
}

/// The bit and the overflow in a slot of line `index`.
#[inline]
fn unpack(index: usize, slot: u16) -> (u64, u64) {
    (index as u64 * LINE_BITS + u64::from(slot) % LINE_BITS, u64::from(slot) / LINE_BITS)
}

#[inline]
fn holds(slot: u16, bit: u64) -> bool {
    slot != 0 && u64::from(slot) % LINE_BITS == bit % LINE_BITS
}
