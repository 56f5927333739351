//! Adding one filter's counts to another's.

use bloomlab_core::Error;
use bloomlab_core::kit::Line;

use crate::cost::overflows_per_plane;
use crate::counts::Counts;
use crate::kernels;

const SAMPLED_LINES: usize = 256;

/// Adds their counters to ours, or fails and changes nothing. Both have the same number of lines.
#[inline(always)]
pub(crate) fn add(
    present: &mut [Line],
    counts: &mut Counts,
    also_present: &[Line],
    added: &Counts,
) -> Result<(), Error> {
    if counts.bound() + added.bound() > u128::from(u64::MAX) {
        return Err(Error::CountOverflow);
    }
    counts.widen(added.planes.len())?;
    let mut wrapped = 0;
    for (line, (present, also_present)) in present.iter_mut().zip(also_present).enumerate() {
        let carried = kernels::add(present, also_present, &mut counts.planes, &added.planes, line);
        for bit in kernels::set_bits(carried, line) {
            counts.set_repeats(bit, counts.repeats(bit) + counts.most_in_planes() + 1);
            wrapped += 1;
        }
        // Keys spread evenly, so the first lines show whether the sums need another plane. Adding
        // it now spares the other lines a slow trip through the overflow.
        if line == SAMPLED_LINES
            && wrapped > overflows_per_plane((SAMPLED_LINES * size_of::<Line>()) as u64)
        {
            let _ = counts.widen((counts.planes.len() + 1).min(64));
        }
        counts.add_planes_if_smaller();
    }
    for (bit, overflow) in added.overflow.iter() {
        counts.set_repeats(bit, counts.repeats(bit) + overflow);
        counts.add_planes_if_smaller();
    }
    Ok(())
}
