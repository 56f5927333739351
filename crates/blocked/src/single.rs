//! Single calls, which are inlined into callers that are built without vector instructions.
//!
//! On x86-64 a probe is a few lines of inline assembly. CPUs without AVX2 make a call instead, so
//! that their code stays out of the caller's loop.

use bloomlab_core::dispatch;
use bloomlab_core::kit::{Line, Probe, Prober};
use fearless_simd::Simd;

#[cfg(target_arch = "x86_64")]
use crate::assembly;
use crate::line::{self, locate};

#[inline(always)]
pub(crate) fn contains(prober: &Prober, lines: &[Line], digest: u64) -> bool {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = prober.level().as_avx2() {
        let test = |probe: Probe| assembly::test(avx2, &lines[probe.block], probe.positions);
        return all_pass(*prober, digest, test);
    }
    contains_portably(*prober, lines, digest)
}

#[inline(always)]
pub(crate) fn insert(prober: &Prober, lines: &mut [Line], digest: u64) -> bool {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = prober.level().as_avx2() {
        let set = |probe: Probe| assembly::set(avx2, &mut lines[probe.block], probe.positions);
        return prober.set_all(digest, locate, set);
    }
    insert_portably(*prober, lines, digest)
}

#[cfg_attr(target_arch = "x86_64", inline(never))]
#[cfg_attr(not(target_arch = "x86_64"), inline)]
fn contains_portably(prober: Prober, lines: &[Line], digest: u64) -> bool {
    dispatch!(prober.level(), simd => contains_with(simd, prober, lines, digest))
}

#[cfg_attr(target_arch = "x86_64", inline(never))]
#[cfg_attr(not(target_arch = "x86_64"), inline)]
fn insert_portably(prober: Prober, lines: &mut [Line], digest: u64) -> bool {
    dispatch!(prober.level(), simd => insert_with(simd, prober, lines, digest))
}

/// [`contains`], for a caller that is compiled for `simd`.
#[inline(always)]
pub(crate) fn contains_with(simd: impl Simd, prober: Prober, lines: &[Line], digest: u64) -> bool {
    all_pass(
        prober,
        digest,
        #[inline(always)]
        |probe| line::test(simd, &lines[probe.block], probe.positions),
    )
}

/// [`insert`], for a caller that is compiled for `simd`.
#[inline(always)]
pub(crate) fn insert_with(
    simd: impl Simd,
    prober: Prober,
    lines: &mut [Line],
    digest: u64,
) -> bool {
    prober.set_all(
        digest,
        locate,
        #[inline(always)]
        |probe| line::set(simd, &mut lines[probe.block], probe.positions),
    )
}

/// Past the cache, a failed probe spares the others their cache misses. In the cache, making every
/// probe costs less than a mispredicted branch.
#[inline(always)]
fn all_pass(prober: Prober, digest: u64, test: impl Fn(Probe) -> bool) -> bool {
    let mut state = prober.start(digest);
    let mut all = test(locate(&mut state, prober.range));
    if prober.probes > 1 && (line::is_cached(prober) || all) {
        for _ in 1..prober.probes {
            all &= test(locate(&mut state, prober.range));
        }
    }
    all
}
