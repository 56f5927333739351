//! The counts as files hold them, which does not depend on how memory does.
//!
//! Each line of counters is written with just the digits that its most repeats need: its depth.
//! Lines go in groups, the depths first, so that a reader knows how much to ask for.

use alloc::vec::Vec;
use core::hint::select_unpredictable;
use core::ops::Range;

use bloomlab_core::Error;
use bloomlab_core::kit::{Decoder, Encoder, LINE_BITS, Line};

use crate::counts::{Counts, digits, read_bit, write_bit};
use crate::kernels::{is_empty, set_bits, to_words, zip};

const GROUP_LINES: usize = 512;
const EMPTY: Line = [0; 64];

/// One group of lines, as a file holds it. About half the lines of a full filter have a counter
/// that has overflowed, so a branch on that would be mispredicted. Each direction therefore makes
/// one pass for the planes, with no such branch, and another for the overflows.
#[derive(Default, PartialEq)]
struct Group {
    depths: Vec<u8>,
    digits: Vec<Line>,
}

/// The lines of each group.
fn groups(counts: &Counts) -> impl Iterator<Item = Range<usize>> + use<> {
    let lines = counts.planes[0].len();
    (0..lines).step_by(GROUP_LINES).map(move |first| first..lines.min(first + GROUP_LINES))
}

pub(crate) fn encode(counts: &Counts, encoder: &mut Encoder<'_>) -> Result<(), Error> {
    let mut group = Group::default();
    groups(counts).try_for_each(|lines| {
        group.fill_from(counts, lines);
        encoder.write(&group.depths)?;
        encoder.write(group.digits.as_flattened())
    })
}

pub(crate) fn decode(bitmap: &[Line], decoder: &mut Decoder<'_>) -> Result<Counts, Error> {
    let (mut counts, mut group) = (Counts::new(bitmap.len() as u64 * LINE_BITS)?, Group::default());
    for lines in groups(&counts) {
        group.depths.resize(lines.len(), 0);
        decoder.read(&mut group.depths)?;
        if group.depths.iter().max() > Some(&64) {
            return Err(Error::Corrupt("a counter has more than 64 digits".into()));
        }
        group.digits.resize(group.depths.iter().map(|&depth| usize::from(depth)).sum(), EMPTY);
        decoder.read(group.digits.as_flattened_mut())?;
        group.store_into(&mut counts, bitmap, lines)?;
    }
    Ok(counts)
}

impl Group {
    /// The index in `digits` of each line's first digit, and then the total.
    fn starts(&self) -> [usize; GROUP_LINES + 1] {
        let (mut starts, mut end) = ([0; GROUP_LINES + 1], 0);
        for (next_start, &depth) in starts[1..].iter_mut().zip(&self.depths) {
            end += usize::from(depth);
            *next_start = end;
        }
        starts
    }

    /// Fills the group from these `lines` of `counts`.
    fn fill_from(&mut self, counts: &Counts, lines: Range<usize>) {
        let (first, most) = (lines.start, counts.most_in_planes());
        let overflows =
            counts.overflow.in_lines(lines.clone(), |index| full_counters(counts, index));
        let overflowed = || {
            overflows.iter().map(|&(bit, overflow)| {
                ((bit / LINE_BITS) as usize - first, bit, overflow.saturating_add(most))
            })
        };
        self.depths.clear();
        self.depths.resize(lines.len(), 0);
        for (depth, plane) in (1..).zip(&counts.planes) {
            for (deepest, line) in self.depths.iter_mut().zip(&plane[lines.clone()]) {
                *deepest = select_unpredictable(is_empty(line), *deepest, depth);
            }
        }
        for (i, _, repeats) in overflowed() {
            self.depths[i] = self.depths[i].max(digits(repeats) as u8);
        }

        // Every plane is copied, the highest first. What is past a line's depth is empty, and is
        // overwritten by a lower digit of a later line.
        let starts = self.starts();
        self.digits.clear();
        self.digits.resize(starts[lines.len()] + counts.planes.len(), EMPTY);
        for (digit, plane) in counts.planes.iter().enumerate().rev() {
            for (start, line) in starts.iter().zip(&plane[lines.clone()]) {
                self.digits[start + digit] = *line;
            }
        }
        self.digits.truncate(starts[lines.len()]);
        for (i, bit, repeats) in overflowed() {
            for (digit, line) in self.digits[starts[i]..][..digits(repeats)].iter_mut().enumerate()
            {
                write_bit(line, bit, repeats >> digit & 1 == 1);
            }
        }
    }

    /// Checks the group against `bitmap`, and stores it in these `lines` of `counts`, which were zero.
    /// The *deep* lines, which have more digits than there are planes, wait for the second pass.
    fn store_into(
        &self,
        counts: &mut Counts,
        bitmap: &[Line],
        lines: Range<usize>,
    ) -> Result<(), Error> {
        let (starts, planes) = (self.starts(), counts.planes.len());
        let (mut deep, mut deep_count, mut is_sound) = ([0; GROUP_LINES], 0, true);
        for (i, index) in lines.clone().enumerate() {
            let digits = &self.digits[starts[i]..starts[i + 1]];
            let digit = |number: usize| {
                let line = self.digits.get(starts[i].wrapping_add(number)).unwrap_or(&EMPTY);
                select_unpredictable(number < digits.len(), line, &EMPTY)
            };
            let mut counted = EMPTY;
            for (number, plane) in counts.planes.iter_mut().enumerate() {
                plane[index] = *digit(number);
                counted = zip(&counted, digit(number), |a, b| a | b);
            }
            is_sound &= is_within(&counted, &bitmap[index]);
            is_sound &= digits.is_empty() | !is_empty(digit(digits.len().wrapping_sub(1)));
            deep[deep_count % GROUP_LINES] = i;
            deep_count += usize::from(digits.len() > planes);
        }
        for &i in &deep[..deep_count] {
            let (index, digits) = (lines.start + i, &self.digits[starts[i]..starts[i + 1]]);
            is_sound &= is_within(&union(&digits[planes..]), &bitmap[index]);
            store_deep_line(counts, index, digits)?;
            counts.add_planes_if_smaller();
        }
        if is_sound {
            Ok(())
        } else {
            Err(Error::Corrupt("its counters contradict its bitmap or their depth".into()))
        }
    }
}

/// The bits of line `index` whose counters fill the planes, as all that have overflowed do.
fn full_counters(counts: &Counts, index: usize) -> impl Iterator<Item = u64> {
    let digits = counts.planes.iter().map(|plane| &plane[index]);
    set_bits(to_words(&digits.fold([0xff; 64], |full, line| zip(&full, line, |a, b| a & b))), index)
}

fn store_deep_line(counts: &mut Counts, index: usize, digits: &[Line]) -> Result<(), Error> {
    let large = union(digits.get(counts.planes.len()..).unwrap_or_default());
    for (plane, line) in counts.planes.iter_mut().zip(digits) {
        plane[index] = zip(line, &large, |a, b| a | b);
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

fn is_within(bits: &Line, others: &Line) -> bool {
    is_empty(&zip(bits, others, |a, b| a & !b))
}

/// Compares the counts in the form that files hold, which is the same whatever the planes.
impl PartialEq for Counts {
    fn eq(&self, other: &Self) -> bool {
        let (mut ours, mut theirs) = (Group::default(), Group::default());
        groups(self).eq(groups(other))
            && groups(self).all(|lines| {
                ours.fill_from(self, lines.clone());
                theirs.fill_from(other, lines);
                ours == theirs
            })
    }
}

impl Eq for Counts {}
