//! One probe for each of eight keys: the unit of a batch.

use bloomlab_core::kit::{Answers, Eight, Group, Line, Locator, Prober, Targets};
use fearless_simd::{prelude::*, u64x8};

use crate::line::{self, POSITIONS};

/// [`line::locate`] for eight keys at a time. `L` is a [`Line`], or a `Cell` of one. A group's
/// picks are its probes' positions.
#[inline(always)]
pub(crate) fn locator<'a, S: Simd, L>(
    simd: S,
    prober: Prober,
    lines: &'a [L],
) -> Locator<'a, S, L, impl Fn(&mut Eight) -> Group<'a, L>> {
    let targets = Targets::<_, 0>::new(lines, prober.range);
    Locator {
        simd,
        seed: prober.seed,
        any_block: &lines[0],
        prefetch: !line::is_cached(prober),
        locate: {
            #[inline(always)]
            move |states: &mut Eight| {
                let picks = (u64x8::load_array(simd, *states) & POSITIONS).to_array();
                let (blocks, _) = targets.draw(simd, states);
                let stepped = u64x8::load_array(simd, *states);
                *states = (stepped << 32 | stepped >> 32).to_array();
                Group { blocks, picks }
            }
        },
    }
}

/// Which probes pass.
#[inline(always)]
pub(crate) fn test(simd: impl Simd, group: &Group<'_, Line>) -> Answers {
    let Group { blocks: lines, picks: positions } = group;
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = simd.level().as_avx512() {
        return Answers(crate::avx512::test_eight(avx512, lines, positions));
    } else if let Some(avx2) = simd.level().as_avx2() {
        return Answers(crate::avx2::test_eight(avx2, lines, positions));
    }
    Answers::from_fn(
        #[inline(always)]
        |i| line::test(simd, lines[i], positions[i]),
    )
}
