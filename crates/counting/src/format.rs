//! The counts as files hold them, which does not depend on how memory does.
//!
//! Each line of counters is written with just the digits that its most repeats need: its depth.
//! Lines go in groups, the depths first, so that a reader knows how much to ask for.

use alloc::vec::Vec;

use bloomlab_core::Error;
use bloomlab_core::kit::{Decoder, Encoder, LINE_BITS, Line};

use crate::counts::{Counts, digits, read_bit, write_bit};
use crate::kernels::{is_empty, set_bits, to_words, zip};

const GROUP_LINES: usize = 512;
const EMPTY: Line = [0; 64];

#[derive(PartialEq)]
struct Group {
    depths: Vec<u8>,
    digits: Vec<Line>,
}

fn groups(counts: &Counts) -> impl Iterator<Item = Group> {
    let lines = counts.planes[0].len();
    (0..lines).step_by(GROUP_LINES).map(move |first| {
        let lines_of_group = first..lines.min(first + GROUP_LINES);
        let mut all = Vec::with_capacity(lines_of_group.len() * (counts.planes.len() + 1));
        let depths = lines_of_group.map(|index| {
            let start = all.len();
            all.extend(counts.planes.iter().map(|plane| plane[index]));
            for (bit, repeats) in overflowed_repeats(counts, index) {
                all.resize(all.len().max(start + digits(repeats)), EMPTY);
                for (digit, line) in all[start..].iter_mut().enumerate() {
                    write_bit(line, bit, repeats >> digit & 1 == 1);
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

/// The counters of line `index` that have overflowed: each one's bit, and all its repeats.
fn overflowed_repeats(counts: &Counts, index: usize) -> impl Iterator<Item = (u64, u64)> {
    let start = if counts.overflow.any_in(index) { [0xff; 64] } else { EMPTY };
    let digits = counts.planes.iter().map(|plane| &plane[index]);
    let full = digits.fold(start, |full, line| zip(&full, line, |a, b| a & b));
    set_bits(to_words(&full), index).filter_map(|bit| {
        let overflow = counts.overflow.get(bit);
        (overflow > 0).then(|| (bit, overflow.saturating_add(counts.most_in_planes())))
    })
}

pub(crate) fn encode(counts: &Counts, encoder: &mut Encoder<'_>) -> Result<(), Error> {
    groups(counts).try_for_each(|group| {
        encoder.write(&group.depths)?;
        encoder.write(group.digits.as_flattened())
    })
}

pub(crate) fn decode(bitmap: &[Line], decoder: &mut Decoder<'_>) -> Result<Counts, Error> {
    let mut counts = Counts::new(bitmap.len() as u64 * LINE_BITS)?;
    let (mut depths, mut all) = ([0; GROUP_LINES], Vec::new());
    for (group, present) in bitmap.chunks(GROUP_LINES).enumerate() {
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
            counts.add_planes_if_smaller();
        }
    }
    Ok(counts)
}

fn store_line(counts: &mut Counts, index: usize, digits: &[Line]) -> Result<(), Error> {
    let large = union(digits.get(counts.planes.len()..).unwrap_or_default());
    for (plane, line) in counts.planes.iter_mut().zip(digits) {
        plane.as_mut()[index] = zip(line, &large, |a, b| a | b);
    }
    for bit in set_bits(to_words(&large), index) {
        let repeats =
            digits.iter().rev().fold(0, |sum, line| sum << 1 | u64::from(read_bit(line, bit)));
        counts.overflow.try_set(bit, repeats - counts.most_in_planes())?;
    }
    Ok(())
}

fn union(lines: &[Line]) -> Line {
    lines.iter().fold(EMPTY, |all, line| zip(&all, line, |a, b| a | b))
}

/// Compares the counts in the form that files hold, which is the same whatever the planes.
impl PartialEq for Counts {
    fn eq(&self, other: &Self) -> bool {
        groups(self).eq(groups(other))
    }
}

impl Eq for Counts {}
