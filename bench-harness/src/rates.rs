//! Measuring a false-positive rate.

use anyhow::Result;

use crate::bench::Bench;
use crate::estimate::Estimate;
use crate::keys::{KeyId, KeySource};
use crate::subjects::{Request, Subject};

/// Filters smaller than this vary, so several are built: as many as hold this many keys.
pub const STEADY_FROM: u64 = 100_000;
const MOST_FILTERS: u64 = 400;

/// What a full filter came to.
#[derive(Clone, Copy, Debug)]
pub struct Measured {
    /// Its false-positive rate.
    pub rate: Estimate,
    /// The memory that it held.
    pub bytes: usize,
}

/// Enough probes to see a thousand hits at `rate`, and more where that is cheap, but at most `most`.
pub fn probes_for(rate: f64, most: u64) -> u64 {
    ((1000.0 / rate) as u64).max(400_000).min(most)
}

/// Fills filters to their capacity, checks that they lost nothing, and probes them with absent
/// keys, `probes` in all.
pub fn measure(
    subject: &'static Subject,
    request: Request,
    source: &KeySource,
    probes: u64,
) -> Result<Measured> {
    let capacity = request.capacity;
    let filters = (STEADY_FROM / capacity.max(1)).clamp(1, MOST_FILTERS);
    let each = probes.div_ceil(filters);
    let (mut hits, mut bytes) = (Vec::new(), 0);
    for i in 0..filters {
        let mut bench = Bench::new(subject, request, source)?;
        let members = i * capacity..(i + 1) * capacity;
        bench.fill(members.clone())?;
        bench.check_members(members)?;
        hits.push(bench.hits(i * each..(i + 1) * each, KeyId::Absent)?);
        bytes += bench.filter.memory_bytes();
    }
    Ok(Measured { rate: Estimate::rate(&hits, each), bytes: bytes / filters as usize })
}
