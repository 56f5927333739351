//! One probe for each of eight keys: the unit of a batch.

use bloomlab_core::kit::{Answers, Eight, Group, Locator, Prober, Targets, eight};
use fearless_simd::{prelude::*, u64x8};

use crate::bits::{self, Word};

/// The bitmap as words of 2⁶ bits.
pub(crate) type Words<'a, W> = Targets<'a, W, 6>;

/// [`bits::locate`] for eight keys at a time. `W` is a [`Word`], or a `Cell` of one. Each of a
/// group's picks has just its probe's bit set.
#[inline(always)]
pub(crate) fn locator<'a, S: Simd, W>(
    simd: S,
    prober: Prober,
    words: &'a [W],
) -> Locator<'a, S, W, impl Fn(&mut Eight) -> Group<'a, W>> {
    let targets = Words::new(words, prober.range);
    Locator {
        simd,
        seed: prober.seed,
        any_block: &words[0],
        prefetch: !bits::are_cached(prober),
        locate: {
            #[inline(always)]
            move |states: &mut Eight| {
                let (blocks, bits) = targets.draw(simd, states);
                Group { blocks, picks: eight(|i| 1 << (bits[i] % 64)) }
            }
        },
    }
}

/// Which probes pass.
#[inline(always)]
pub(crate) fn test(simd: impl Simd, group: &Group<'_, Word>) -> Answers {
    let words = u64x8::load_array(simd, eight(|i| u64::from_le_bytes(*group.blocks[i])));
    let picks = u64x8::load_array(simd, group.picks);
    Answers((words & picks).simd_eq(picks).to_bitmask() as u8)
}
