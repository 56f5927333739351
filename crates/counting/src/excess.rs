//! The part of each count that the planes cannot hold.
//!
//! Nearly a third of all removes have to ask whether a counter has an excess, and a hash map would
//! answer with two cache misses that nothing can prefetch. So each line has a shelf for its first
//! few, and the map takes only the rest.

use bloomlab_blocked::Blocked;
use bloomlab_core::variant::{Bits, BitsMut, LINE_BITS, Layout, Prefetcher, Store};
use bloomlab_core::{Bitmap, Error};
use bytemuck::{cast_slice, cast_slice_mut};
use hashbrown::HashMap;

/// Three slots, then how many of the line's counters are in the map. A slot is zero, or holds an
/// excess times 512 plus its counter's place in the line.
pub(crate) type Shelf = [u16; 4];

const MOST_IN_SLOT: u64 = u16::MAX as u64 / LINE_BITS;

/// The bits that the shelves of a bitmap of `bits` bits take.
pub(crate) fn shelf_bits(bits: u64) -> u64 {
    bits / LINE_BITS * 8 * size_of::<Shelf>() as u64
}

/// From a bit's index to its counter's excess.
#[derive(Clone, Debug)]
pub(crate) struct Excess {
    shelves: Bitmap,
    map: HashMap<u64, u64>,
    len: usize,
}

impl Excess {
    pub(crate) fn new(bits: u64) -> Result<Self, Error> {
        Ok(Self { shelves: Bitmap::new(shelf_bits(bits))?, map: HashMap::new(), len: 0 })
    }

    /// How many counters have an excess.
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        self.shelves.memory_bytes() + self.map.allocation_size()
    }

    pub(crate) fn clear(&mut self) {
        Store::clear(&mut self.shelves);
        (self.map, self.len) = (HashMap::new(), 0);
    }

    #[inline(always)]
    pub(crate) fn prefetcher(&self) -> Prefetcher<Shelf> {
        Prefetcher::new(self.shelves())
    }

    /// Whether any counter of line `cell` has an excess.
    #[inline(always)]
    pub(crate) fn any_in(&self, cell: usize) -> bool {
        self.shelves()[cell] != [0; 4]
    }

    /// False if none of the counters that `picks` chooses in line `cell` has an excess.
    #[inline(always)]
    pub(crate) fn may_hold(&self, cell: usize, picks: u64) -> bool {
        let [slots @ .., in_map] = self.shelves()[cell];
        let picked = |slot: u16| {
            Blocked::position(picks, usize::from(slot / 64 % 8)) == u32::from(slot % 64)
        };
        slots.into_iter().fold(in_map > 0, |any, slot| any | picked(slot))
    }

    pub(crate) fn get(&self, bit: u64) -> u64 {
        let [slots @ .., in_map] = self.shelves()[(bit / LINE_BITS) as usize];
        match slots.into_iter().find(|&slot| holds(slot, bit)) {
            Some(slot) => u64::from(slot) / LINE_BITS,
            None if in_map > 0 => self.map.get(&bit).copied().unwrap_or(0),
            None => 0,
        }
    }

    /// Replaces the excess at `bit` with `change` of it, and returns what it was.
    #[inline]
    pub(crate) fn update(&mut self, bit: u64, change: impl FnOnce(u64) -> u64) -> u64 {
        let shelves: &mut [Shelf] = cast_slice_mut(self.shelves.lines_mut());
        let [slots @ .., in_map] = &mut shelves[(bit / LINE_BITS) as usize];
        let old = match slots.iter_mut().find(|slot| holds(**slot, bit)) {
            Some(slot) => u64::from(core::mem::take(slot)) / LINE_BITS,
            None if *in_map > 0 => self.map.remove(&bit).inspect(|_| *in_map -= 1).unwrap_or(0),
            None => 0,
        };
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

    /// Sets the excess at `bit`, with an error where [`update`](Self::update) would abort.
    pub(crate) fn try_set(&mut self, bit: u64, excess: u64) -> Result<(), Error> {
        if self.map.try_reserve(1).is_err() {
            return Err(Error::Allocation { bytes: 2 * self.map.allocation_size() as u128 });
        }
        self.update(bit, |_| excess);
        Ok(())
    }

    /// Each bit that has an excess, with that excess, in no order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (u64, u64)> {
        let shelved = (0..).zip(self.shelves()).flat_map(|(cell, &[slots @ .., _])| {
            let used = slots.into_iter().filter(|&slot| slot != 0).map(u64::from);
            used.map(move |slot| (cell * LINE_BITS + slot % LINE_BITS, slot / LINE_BITS))
        });
        shelved.chain(self.map.iter().map(|(&bit, &excess)| (bit, excess)))
    }

    #[inline(always)]
    fn shelves(&self) -> &[Shelf] {
        cast_slice(self.shelves.lines())
    }
}

#[inline]
fn holds(slot: u16, bit: u64) -> bool {
    slot != 0 && u64::from(slot) % LINE_BITS == bit % LINE_BITS
}
