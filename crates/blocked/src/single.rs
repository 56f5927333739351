//! Single calls, which are inlined into callers that are built without vector instructions.
//!
//! On x86-64 the usual case, one probe, is a few lines of inline assembly. The other cases stay
//! out of the caller's loop, whose registers the usual case needs.

use bloomlab_core::kit::{Line, Probe, Prober};
use fearless_simd::dispatch;

#[cfg(target_arch = "x86_64")]
use crate::avx2;
use crate::line::{self, locate};

#[inline(always)]
pub(crate) fn contains(prober: &Prober, lines: &[Line], digest: u64) -> bool {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = prober.level().as_avx2()
        && let Some(probe) = prober.only_probe(digest, locate)
    {
        return avx2::test(avx2, &lines[probe.block], probe.positions);
    }
    contains_any_way(prober, lines, digest)
}

#[inline(always)]
pub(crate) fn insert(prober: &Prober, lines: &mut [Line], digest: u64) -> bool {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = prober.level().as_avx2()
        && let Some(probe) = prober.only_probe(digest, locate)
    {
        return avx2::set(avx2, &mut lines[probe.block], probe.positions);
    }
    insert_any_way(prober, lines, digest)
}

#[cfg_attr(target_arch = "x86_64", inline(never))]
#[cfg_attr(not(target_arch = "x86_64"), inline)]
fn contains_any_way(prober: &Prober, lines: &[Line], digest: u64) -> bool {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = prober.level().as_avx2() {
        let test = |probe: Probe| avx2::test(avx2, &lines[probe.block], probe.positions);
        return prober.all(digest, locate, test);
    }
    dispatch!(prober.level(), simd => prober.all(
        digest,
        locate,
        #[inline(always)]
        |probe: Probe| line::test(simd, &lines[probe.block], probe.positions),
    ))
}

#[cfg_attr(target_arch = "x86_64", inline(never))]
#[cfg_attr(not(target_arch = "x86_64"), inline)]
fn insert_any_way(prober: &Prober, lines: &mut [Line], digest: u64) -> bool {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = prober.level().as_avx2() {
        let set = |probe: Probe| avx2::set(avx2, &mut lines[probe.block], probe.positions);
        return prober.set_all(digest, locate, set);
    }
    dispatch!(prober.level(), simd => prober.set_all(
        digest,
        locate,
        #[inline(always)]
        |probe: Probe| line::set(simd, &mut lines[probe.block], probe.positions),
    ))
}
