//! What the tests share.

use std::ops::Range;

pub use bloomlab_blocked::{Blocked, BlockedFilter};
pub use bloomlab_classic::{Classic, ClassicFilter};
pub use bloomlab_core::variant::{Layout, Variant};
pub use bloomlab_core::{Error, Filter, Growing, Key, Kind, VectorPath};
pub use bloomlab_counting::{Counting, CountingFilter};
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// Absent keys are numbered from here.
pub const ABSENT: u64 = 1 << 40;

/// Distinct, random-looking integers.
pub fn random(numbers: Range<u64>) -> Vec<u64> {
    numbers.map(|n| xxhash_rust::xxh3::xxh3_64(&n.to_le_bytes())).collect()
}

pub fn filled<V: Variant>(capacity: u64, rate: f64, keys: &[impl Key]) -> Filter<V> {
    let mut filter = Filter::new(capacity, rate).unwrap();
    filter.insert_many(keys);
    filter
}

pub fn hits<V: Variant>(filter: &Filter<V>, keys: impl IntoIterator<Item: Key>) -> u64 {
    filter.contains_iter(keys).filter(|&present| present).count() as u64
}

/// What a batch call writes, into answers that start out wrong as often as right.
pub fn answers(count: usize, call: impl FnOnce(&mut [bool])) -> Vec<bool> {
    let mut answers: Vec<_> = (0..count).map(|i| i % 2 == 0).collect();
    call(&mut answers);
    answers
}

/// A rate holds if the hits are within 4.5 standard deviations of what it predicts.
#[track_caller]
pub fn assert_holds(hits: u64, probes: u64, rate: f64, case: impl std::fmt::Debug) {
    let expected = probes as f64 * rate;
    let most = expected + 4.5 * expected.sqrt() + 3.0;
    assert!(hits as f64 <= most, "{case:?}: {hits} hits, where {rate:e} allows {most:.0}");
}

#[track_caller]
pub fn assert_error<T: std::fmt::Debug>(outcome: Result<T, Error>, words: &[&str]) {
    let message = outcome.unwrap_err().to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
}

pub fn seeded_runner() -> TestRunner {
    let config = Config { cases: 64, failure_persistence: None, ..Config::default() };
    TestRunner::new(Config { rng_seed: RngSeed::Fixed(7), ..config })
}
