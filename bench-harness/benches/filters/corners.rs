//! The blocked filters where they are most easily slow: short words, low rates, and a size just
//! past one huge page.

use std::io::Write;
use std::sync::Arc;

use bench_harness::keys::{KeyFile, KeySource, scramble};
use bench_harness::results::{Metric, Name};
use bench_harness::subjects::{Job, Request, Subject};
use bloomlab_input::{KeyFlags, show};
use criterion::Criterion;

use crate::subjects::compare;
use crate::support::{RATE, SIZES};

/// At 1%, the blocked filter takes 2.2 MiB for this many keys.
const JUST_PAST_A_HUGE_PAGE: u64 = 1_830_000;
const WORDS: u64 = 50_000;

pub fn all(criterion: &mut Criterion) {
    let (words, integers) = (short_words(), KeySource::Random(1));
    let is_blocked = |it: &Subject| it.job == Job::Speed;
    for metric in [Metric::Insert, Metric::Mixed] {
        let mut add = |name: &str, source, request| {
            compare(
                criterion,
                &format!("{name}/{}", Name(metric)),
                metric,
                source,
                request,
                is_blocked,
            );
        };
        add("short words", &words, Request::new(WORDS, RATE));
        add("2.2 MiB", &integers, Request::new(JUST_PAST_A_HUGE_PAGE, RATE));
        for size in SIZES {
            for rate in [1e-4, 1e-6, 1e-9] {
                add(
                    &format!("low rates/{rate:e}/{}", show::count(size)),
                    &integers,
                    Request::new(size, rate),
                );
            }
        }
    }
}

/// Words of 3 to 12 letters, enough that none is used twice.
fn short_words() -> KeySource {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    let word = |random: u64| {
        let letters = (0..3 + random % 10).map(move |i| b'a' + (scramble(random ^ i) % 26) as u8);
        letters.chain([b'\n'])
    };
    file.write_all(&Vec::from_iter((1..4 * WORDS).map(scramble).flat_map(word))).unwrap();
    KeySource::File(Arc::new(KeyFile::read(file.path(), KeyFlags::default(), 1).unwrap()))
}
