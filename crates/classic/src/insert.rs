//! Inserts.

use bloomlab_core::Key;
use bloomlab_core::kit::{Prefetcher, Prober, pipeline};

use crate::bits::{self, Word};

#[inline(always)]
pub(crate) fn one(prober: Prober, words: &mut [Word], key: impl Key) -> bool {
    prober.set_all(
        key,
        bits::locate,
        #[inline(always)]
        |probe| bits::set(words, probe),
    )
}

#[inline(always)]
pub(crate) fn many(
    prober: Prober,
    words: &mut [Word],
    keys: &[impl Key],
    new: &mut [impl From<bool>],
) {
    // In the cache, passing the probes through the ring costs more than it hides.
    if bits::are_cached(prober) {
        for (key, new) in keys.iter().zip(new) {
            *new = one(prober, words, key).into();
        }
        return;
    }
    let memory = Prefetcher::new(words);
    pipeline(
        prober,
        keys,
        new,
        bits::locate,
        |word| memory.fetch(word),
        #[inline(always)]
        |probes| {
            let mut new = false;
            for &probe in probes {
                new |= bits::set(words, probe);
            }
            new
        },
    );
}
