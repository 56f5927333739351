//! Adding one filter's counts to another's.

use bloomlab_core::Error;
use bloomlab_core::kit::Line;

use crate::counts::Counts;
use crate::kernels;

/// Adds their counters to ours, or fails and changes nothing. Both have the same number of lines.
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
    for (line, (present, also_present)) in present.iter_mut().zip(also_present).enumerate() {
        let carried = kernels::add(present, also_present, &mut counts.planes, &added.planes, line);
        for bit in kernels::set_bits(carried, line) {
            counts.set_repeats(bit, counts.repeats(bit) + counts.most_in_planes() + 1);
        }
        counts.review();
    }
    for (bit, overflow) in added.overflow.iter() {
        counts.set_repeats(bit, counts.repeats(bit) + overflow);
        counts.review();
    }
    Ok(())
}
