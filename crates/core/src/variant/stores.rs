//! The core's own stores, and the variant that any layout makes with a plain bitmap.

use super::{
    Answer, Bits, BitsMut, Counted, Counters, Decoder, Encoder, Geometry, LINE_BITS, Layout, Line,
    Prober, Store, Union, Variant,
};
use crate::{Bitmap, Error, Key, Kind};

impl<L: Layout> Variant for L {
    type Layout = L;
    type Store = Bitmap;
    const KIND: Kind = <L as Layout>::KIND;

    fn memory_bytes(geometry: Geometry, _: u64) -> u64 {
        geometry.bits.div_ceil(LINE_BITS) * size_of::<Line>() as u64
    }

    #[inline(always)]
    fn insert(prober: &Prober<L>, bitmap: &mut Bitmap, digest: u64) -> bool {
        L::insert_one(prober, bytemuck::must_cast_slice_mut(bitmap.lines_mut()), digest)
    }

    #[inline]
    fn insert_many(
        prober: Prober<L>,
        bitmap: &mut Bitmap,
        keys: &[impl Key],
        new: &mut [impl Answer],
    ) {
        prober.insert_many(bitmap.lines_mut(), keys, new);
    }

    #[cfg(feature = "rayon")]
    fn par_insert_many(prober: Prober<L>, bitmap: &mut Bitmap, digests: &[u64]) {
        prober.par_insert_many(bitmap.lines_mut(), digests);
    }
}

impl Bits for &[Line] {
    #[inline(always)]
    fn lines(&self) -> &[Line] {
        self
    }
}

impl Bits for Bitmap {
    #[inline(always)]
    fn lines(&self) -> &[Line] {
        &self.lines
    }
}

impl BitsMut for Bitmap {
    #[inline(always)]
    fn lines_mut(&mut self) -> &mut [Line] {
        &mut self.lines
    }
}

impl BitsMut for &mut [Line] {
    #[inline(always)]
    fn lines_mut(&mut self) -> &mut [Line] {
        self
    }
}

impl<S: Bits> Union<S> for Bitmap {
    fn union(&mut self, other: &S) -> Result<(), Error> {
        self.combine(other.lines(), |ours, theirs| ours | theirs);
        Ok(())
    }
}

impl Store for Bitmap {
    fn new(bits: u64) -> Result<Self, Error> {
        Self::new(bits)
    }

    fn clear(&mut self) {
        self.lines.as_flattened_mut().fill(0);
    }

    fn decode_rest(bitmap: Bitmap, _: &mut Decoder<'_>) -> Result<Self, Error> {
        Ok(bitmap)
    }
}

impl<C: Counters> Bits for Counted<C> {
    #[inline(always)]
    fn lines(&self) -> &[Line] {
        self.bitmap.lines()
    }

    fn memory_bytes(&self) -> usize {
        self.bitmap.memory_bytes() + self.counters.memory_bytes()
    }
}

impl<C: Counters> Union<Self> for Counted<C> {
    fn union(&mut self, other: &Self) -> Result<(), Error> {
        C::union(self, other)
    }
}

impl<C: Counters> Store for Counted<C> {
    fn new(bits: u64) -> Result<Self, Error> {
        Ok(Self { bitmap: Bitmap::new(bits)?, counters: C::new(bits)? })
    }

    fn clear(&mut self) {
        Store::clear(&mut self.bitmap);
        self.counters.clear();
    }

    fn encode_rest(&self, encoder: &mut Encoder<'_>) -> Result<(), Error> {
        self.counters.encode(encoder)
    }

    fn decode_rest(bitmap: Bitmap, decoder: &mut Decoder<'_>) -> Result<Self, Error> {
        Ok(Self { counters: C::decode(&bitmap, decoder)?, bitmap })
    }
}
