//! Repeats, overfill and turnover.

use super::*;

#[test]
fn one_key_a_million_times_takes_under_a_kilobyte() {
    let before = filled::<Filter>(100_000, 0.01, &random(0..100_000));
    let (mut filter, copies) = (before.clone(), vec![7; 1_000_000]);
    filter.insert_many(&copies);
    assert_eq!(filter.count(7), before.count(7) + 1_000_000);
    assert!(filter.memory_bytes() < before.memory_bytes() + 1024);
    assert_eq!(filter.remove_many(&copies), copies.len());
    assert!(filter.to_bytes() == before.to_bytes());
}

#[test]
fn every_key_five_times_takes_under_100_bits() {
    let keys = random(0..100_000);
    let mut filter = filled::<Filter>(100_000, 0.01, &keys.repeat(5));
    assert!(bits_per_key(&filter, 100_000) <= 100.0);
    assert!(keys.iter().all(|key| filter.count(key) >= 5) && !filter.health().over_capacity);
    assert_holds(hits(&filter, ABSENT..ABSENT + 500_000), 500_000, 0.01, "five times");

    assert_eq!(filter.remove_many(&keys.repeat(4)), 400_000);
    filter.shrink_to_fit();
    assert!(filter.to_bytes() == filled::<Filter>(100_000, 0.01, &keys).to_bytes());
}

#[test]
fn a_few_extra_keys_do_not_double_the_memory() {
    let filter = filled::<Filter>(100_000, 1e-6, &random(0..106_000));
    assert!(bits_per_key(&filter, 106_000) < 27.0);
}

#[test]
fn ten_times_the_capacity_loses_no_key() {
    let keys = random(0..200_000);
    for rate in [0.5, 0.1, 0.01, 1e-6] {
        let mut filter = filled::<Filter>(20_000, rate, &keys);
        let health = filter.health();
        assert_eq!(hits(&filter, &keys), 200_000);
        assert!(
            health.over_capacity && health.estimated_len.abs_diff(200_000) < 4000,
            "{health:?}"
        );
        assert_holds(hits(&filter, ABSENT..ABSENT + 200_000), 200_000, 10.0 * rate, rate);
        assert_eq!(filter.remove_many(&keys), keys.len());
        assert_eq!(filter, Filter::new(20_000, rate).unwrap());
    }
}

#[test]
fn with_every_fingerprint_taken_it_still_counts_and_reports() {
    let keys = random(0..100_000);
    for (capacity, rate) in [(10, 0.01), (3, 0.5), (1000, 0.999)] {
        let mut filter = filled::<Filter>(capacity, rate, &keys);
        let health = filter.health();
        assert_eq!((health.fill, health.current_rate, health.over_capacity), (1.0, 1.0, true));
        assert!((capacity..100_000).contains(&health.estimated_len), "{health:?}");
        assert_eq!(filter.remove_many(&keys), keys.len());
        assert_eq!(filter.estimated_len(), 0);
    }
}

#[test]
fn a_thousand_turnovers_leave_no_trace() {
    const KEYS: u64 = 10_000;
    for rate in [0.01, 1e-6] {
        let mut filter = filled::<Filter>(KEYS, rate, &random(0..KEYS));
        let at_first = filter.memory_bytes();
        for oldest in (0..1000 * KEYS).step_by(100) {
            assert_eq!(filter.remove_many(&random(oldest..oldest + 100)), 100);
            filter.insert_many(&random(oldest + KEYS..oldest + KEYS + 100));
        }
        assert!(filter.memory_bytes() < at_first + at_first / 30);
        let fresh = filled::<Filter>(KEYS, rate, &random(1000 * KEYS..1001 * KEYS));
        assert!(filter.to_bytes() == fresh.to_bytes());
    }
}

#[test]
fn an_insert_counts_even_if_the_key_tests_present() {
    let mut filter = filled::<Filter>(100, 0.01, &["a"]);
    let twin = (0..).find(|&key: &u64| filter.contains(key)).unwrap();
    assert!(!filter.insert(twin) && filter.remove("a") && filter.contains(twin));
}
