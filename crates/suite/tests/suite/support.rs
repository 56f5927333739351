//! What the tests share.

use std::ops::Range;

pub use bloomlab::{
    BlockedFilter, ClassicFilter, CountingFilter, Error, Key, Kind, Membership, QuotientFilter,
    VectorPath,
};
use bloomlab_core::kit;
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// Absent keys are numbered from here.
pub const ABSENT: u64 = 1 << 40;

/// Distinct, random-looking integers.
pub fn random(numbers: Range<u64>) -> Vec<u64> {
    numbers.map(|n| xxhash_rust::xxh3::xxh3_64(&n.to_le_bytes())).collect()
}

/// What the tests' own helpers need of a filter of fixed capacity.
pub trait Fixed: Membership + kit::Persist + serde::de::DeserializeOwned + std::fmt::Debug {
    const KIND: Kind;
    fn filled(capacity: u64, rate: f64, keys: &[impl Key]) -> Self;
}

macro_rules! fixed {
    ($($type:ty: $kind:ident),*) => {$(
        impl Fixed for $type {
            const KIND: Kind = Kind::$kind;

            fn filled(capacity: u64, rate: f64, keys: &[impl Key]) -> Self {
                let mut filter = Self::new(capacity, rate).unwrap();
                filter.insert_many(keys);
                filter
            }
        }
    )*};
}

fixed!(BlockedFilter: Blocked, ClassicFilter: Classic, CountingFilter: Counting, QuotientFilter: Quotient);

pub fn filled<F: Fixed>(capacity: u64, rate: f64, keys: &[impl Key]) -> F {
    F::filled(capacity, rate, keys)
}

pub fn hits(filter: &impl Membership, keys: impl IntoIterator<Item: Key>) -> u64 {
    kit::contains_iter(filter, keys).filter(|&present| present).count() as u64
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
