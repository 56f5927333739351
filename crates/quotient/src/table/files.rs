//! The body of a file, as `docs/format.md` describes it.
//!
//! A table has one encoding at each size, and the decoder accepts no other. It checks every rule
//! that the kernels rely on, since a valid checksum says only that the data is as it was written.

use alloc::vec::Vec;
use core::iter;

use bloomlab_core::kit::{Decoder, Encoder, corrupt};
use bloomlab_core::{Error, dispatch};

use super::{MAX_SURPLUS, Table};
use crate::bins::{Bin, sort_all};
use crate::shape::{Fingerprint, MAX_COPIES, Shape};

/// About how many words are written at once: 256 KiB.
const PIECE_WORDS: usize = 1 << 15;

/// How many items of a list are read at once.
const PIECE_ITEMS: usize = 1024;

impl Table {
    pub(crate) fn encode(&self, encoder: &mut Encoder<'_>) -> Result<(), Error> {
        encoder.word(self.shape.remainder_bits.into())?;
        let (mut piece, bin_words) = (Vec::new(), self.shape.bin_words());
        // The padding after the last bin is zeros, which sorting leaves alone.
        for words in self.words().chunks(PIECE_WORDS.next_multiple_of(8 * bin_words)) {
            piece.extend_from_slice(words);
            dispatch!(self.level(), simd => self.shape.specialised(
                #[inline(always)]
                |shape| sort_all(simd, shape.bin_words(), &mut piece),
            ));
            write_piece(encoder, &mut piece)?;
        }
        write_list(encoder, self.spare.iter().count(), self.spare.iter())?;

        let mut surplus: Vec<[u64; 2]> = self.surplus.iter().map(|(&of, &by)| [of, by]).collect();
        surplus.sort_unstable();
        write_list(encoder, surplus.len(), surplus.into_iter().flatten())
    }

    pub(crate) fn decode(full_size: Shape, decoder: &mut Decoder<'_>) -> Result<Self, Error> {
        let remainder_bits = decoder.word()?;
        let mut sizes = iter::successors(Some(full_size.largest()), |shape| shape.halved());
        let shape =
            sizes.find(|shape| u64::from(shape.remainder_bits) == remainder_bits).ok_or_else(
                || corrupt(format_args!("remainders of {remainder_bits} bits are too wide for it")),
            )?;

        let mut table = Self::with_lines(shape, full_size, decoder.lines(shape.lines())?)?;
        table.words_mut().iter_mut().for_each(|word| *word = u64::from_le(*word));
        dispatch!(table.level(), _ => table.check_bins())?;

        let mut previous = None;
        read_list(decoder, |[fingerprint]| {
            if previous.replace(fingerprint) > Some(fingerprint) {
                return Err(corrupt("its spare is out of order"));
            }
            table.load_spilled(fingerprint)
        })?;
        let mut previous = None;
        read_list(decoder, |[fingerprint, surplus]| {
            if previous.replace(fingerprint) >= Some(fingerprint) {
                return Err(corrupt("its counts are out of order"));
            }
            table.load_surplus(fingerprint, surplus)
        })?;
        Ok(table)
    }

    /// The words after the last bin, which fill its last line.
    fn padding(&self) -> &[u64] {
        &self.words()[self.shape.words_of(self.shape.bins() - 1).end..]
    }

    /// Checks the bins, and counts the copies in them.
    #[inline(always)]
    fn check_bins(&mut self) -> Result<(), Error> {
        let mut stored = 0;
        for (number, bin) in (0..).zip(self.bins()) {
            let fault = |fault| corrupt(format_args!("bin {number} {fault}"));
            bin.check().map_err(fault)?;
            let may_pass_range = self.shape.fingerprints_of(number).end > self.shape.range;
            if may_pass_range
                && bin.len() > 0
                && self.shape.fingerprint(number, bin.greatest()) >= self.shape.range
            {
                return Err(fault("has a fingerprint that is out of range"));
            }
            stored += u64::from(bin.len());
        }
        if self.padding().iter().any(|&word| word != 0) {
            return Err(corrupt("bits are set past its last bin"));
        }
        self.stored = stored;
        Ok(())
    }

    fn load_spilled(&mut self, fingerprint: Fingerprint) -> Result<(), Error> {
        if fingerprint >= self.shape.range {
            return Err(corrupt("its spare has a fingerprint that is out of range"));
        }
        let number = self.shape.bin_of(fingerprint);
        let bin = Bin(&self.words()[self.shape.words_of(number)]);
        if !bin.is_full() || fingerprint < self.shape.fingerprint(number, bin.greatest()) {
            return Err(corrupt(format_args!(
                "its spare has a fingerprint that belongs in bin {number}"
            )));
        }
        if self.stored_copies(fingerprint) == MAX_COPIES {
            return Err(corrupt("its spare has too many copies of a fingerprint"));
        }
        self.spare.insert(fingerprint);
        self.stored += 1;
        Ok(())
    }

    fn load_surplus(&mut self, fingerprint: Fingerprint, surplus: u64) -> Result<(), Error> {
        if fingerprint >= self.shape.range || self.stored_copies(fingerprint) != MAX_COPIES {
            return Err(corrupt("it has a count for a fingerprint that needs none"));
        }
        if !(1..=MAX_SURPLUS).contains(&surplus) {
            return Err(corrupt(format_args!(
                "it has a count of {surplus}, which is out of range"
            )));
        }
        self.add_surplus(fingerprint, surplus);
        Ok(())
    }
}

/// Writes the words of `piece`, and empties it.
fn write_piece(encoder: &mut Encoder<'_>, piece: &mut Vec<u64>) -> Result<(), Error> {
    piece.iter_mut().for_each(|word| *word = word.to_le());
    encoder.write(bytemuck::cast_slice(piece))?;
    piece.clear();
    Ok(())
}

/// Writes the length of a list, and the words of its items.
fn write_list(
    encoder: &mut Encoder<'_>,
    len: usize,
    words: impl Iterator<Item = u64>,
) -> Result<(), Error> {
    let mut piece = alloc::vec![len as u64];
    for word in words {
        piece.push(word);
        if piece.len() == PIECE_WORDS {
            write_piece(encoder, &mut piece)?;
        }
    }
    write_piece(encoder, &mut piece)
}

/// Reads a length, and hands that many items of `WORDS` words to `load`. The length is untrusted,
/// so nothing is allocated from it.
fn read_list<const WORDS: usize>(
    decoder: &mut Decoder<'_>,
    mut load: impl FnMut([u64; WORDS]) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut left = decoder.word()?;
    let mut buffer = [[[0; 8]; WORDS]; PIECE_ITEMS];
    while left > 0 {
        let piece = &mut buffer[..left.min(PIECE_ITEMS as u64) as usize];
        decoder.read(piece.as_flattened_mut().as_flattened_mut())?;
        piece.iter().try_for_each(|item| load(item.map(u64::from_le_bytes)))?;
        left -= piece.len() as u64;
    }
    Ok(())
}
