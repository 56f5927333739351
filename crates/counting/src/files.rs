//! The counts as files hold them, which does not depend on how memory does.
//!
//! Each line of counters is written with just the digits that its largest extra needs: its depth.
//! Lines go in groups, the depths first, so that a reader knows how much to ask for.

use alloc::vec::Vec;

use bloomlab_core::variant::{Bits, BitsMut, Counters, Decoder, Encoder, Line};
use bloomlab_core::{Bitmap, Error};

use crate::counts::{Counts, digits, read_bit, write_bit};
use crate::kernels::{is_empty, set_bits, to_words, zip};

const GROUP_LINES: usize = 512;
const EMPTY: Line = [0; 64];

#[derive(PartialEq)]
pub(crate) struct Group {
    depths: Vec<u8>,
    digits: Vec<Line>,
}

pub(crate) fn groups(counts: &Counts) -> impl Iterator<Item = Group> {
    let lines = counts.planes[0].lines().len();
    (0..lines).step_by(GROUP_LINES).map(move |first| {
        let cells = first..lines.min(first + GROUP_LINES);
        let mut all = Vec::with_capacity(cells.len() * (counts.planes.len() + 1));
        let depths = cells.map(|cell| {
            let start = all.len();
            all.extend(counts.planes.iter().map(|plane| plane.lines()[cell]));
            for (bit, extra) in large_extras(counts, cell) {
                all.resize(all.len().max(start + digits(extra)), EMPTY);
                for (digit, line) in all[start..].iter_mut().enumerate() {
                    write_bit(line, bit, extra >> digit & 1 == 1);
                }
            }
            while all.len() > start && all.last().is_some_and(is_empty) {
                all.pop();
            }
            (all.len() - start) as u8
        });
        Group { depths: depths.collect(), digits: all }
    })
}

/// The extras of line `cell` that have an excess, with their bits.
fn large_extras(counts: &Counts, cell: usize) -> impl Iterator<Item = (u64, u64)> {
    let start = if counts.excess.any_in(cell) { [0xff; 64] } else { EMPTY };
    let digits = counts.planes.iter().map(|plane| &plane.lines()[cell]);
    let full = digits.fold(start, |full, line| zip(&full, line, |a, b| a & b));
    set_bits(to_words(&full), cell).filter_map(|bit| {
        let excess = counts.excess.get(bit);
        (excess > 0).then(|| (bit, excess.saturating_add(counts.most_in_planes())))
    })
}

pub(crate) fn encode(counts: &Counts, encoder: &mut Encoder<'_>) -> Result<(), Error> {
    groups(counts).try_for_each(|group| {
        encoder.write(&group.depths)?;
        encoder.write(group.digits.as_flattened())
    })
}

pub(crate) fn decode(bitmap: &Bitmap, decoder: &mut Decoder<'_>) -> Result<Counts, Error> {
    let mut counts = Counts::new(bitmap.bits())?;
    let (mut depths, mut all) = ([0; GROUP_LINES], Vec::new());
    for (group, present) in bitmap.lines().chunks(GROUP_LINES).enumerate() {
        let depths = &mut depths[..present.len()];
        decoder.read(depths)?;
        if depths.iter().any(|&depth| depth > 64) {
            return Err(Error::Corrupt("a counter has more than 64 digits".into()));
        }
        all.resize(depths.iter().map(|&depth| usize::from(depth)).sum(), EMPTY);
        decoder.read(all.as_flattened_mut())?;

        let mut rest = &all[..];
        for (i, (present, &depth)) in present.iter().zip(&*depths).enumerate() {
            let digits;
            (digits, rest) = rest.split_at(depth.into());
            let uncounted = zip(&union(digits), present, |a, b| a & !b);
            if digits.last().is_some_and(is_empty) || !is_empty(&uncounted) {
                return Err(Error::Corrupt(
                    "its counters contradict its bitmap or their depth".into(),
                ));
            }
            store_line(&mut counts, group * GROUP_LINES + i, digits)?;
            counts.review();
        }
    }
    Ok(counts)
}

fn store_line(counts: &mut Counts, cell: usize, digits: &[Line]) -> Result<(), Error> {
    let large = union(digits.get(counts.planes.len()..).unwrap_or_default());
    for (plane, line) in counts.planes.iter_mut().zip(digits) {
        plane.lines_mut()[cell] = zip(line, &large, |a, b| a | b);
    }
    for bit in set_bits(to_words(&large), cell) {
        let extra =
            digits.iter().rev().fold(0, |sum, line| sum << 1 | u64::from(read_bit(line, bit)));
        counts.excess.try_set(bit, extra - counts.most_in_planes())?;
    }
    Ok(())
}

fn union(lines: &[Line]) -> Line {
    lines.iter().fold(EMPTY, |all, line| zip(&all, line, |a, b| a | b))
}
