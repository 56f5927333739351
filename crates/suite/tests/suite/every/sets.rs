//! Union, intersection and health.

use super::*;

#[test]
fn a_union_is_the_filter_of_both_inputs() {
    // With repeats, the counting filters differ in their planes and both have an excess.
    for (our_copies, their_copies) in [(1, 1), (1, 9), (9, 1), (3, 3)] {
        let (ours, theirs) =
            (random(0..5000).repeat(our_copies), random(4000..9000).repeat(their_copies));
        let mut union = filled::<Filter>(9000, 0.01, &ours);
        union.union(&filled(9000, 0.01, &theirs)).unwrap();
        assert_eq!(union, filled(9000, 0.01, &[ours, theirs].concat()));
    }
}

#[test]
fn a_mismatch_is_named_and_changes_nothing() {
    let make = |bits, hashes, seed| {
        let mut filter = Filter::builder().exact(bits, hashes).seed(seed).build().unwrap();
        filter.insert(bits + seed + u64::from(hashes));
        filter
    };
    // These sizes are whole lines, and whole bins of a quotient filter.
    let mut filter = make(46080, 8, 0);
    assert_error(filter.union(&make(46080, 8, 1)), &["seed: 0 and 1"]);
    assert_error(filter.union(&make(23040, 8, 0)), &["bits: 46080 and 23040", "capacity"]);
    assert_error(filter.union(&make(46080, 16, 0)), &["hashes: 8 and 16"]);
    assert_eq!(filter, make(46080, 8, 0));
}

#[test]
fn the_estimate_is_within_one_percent() {
    for rate in [0.1, 0.01, 1e-6] {
        assert_eq!(Filter::new(100_000, rate).unwrap().estimated_len(), 0);
        assert_eq!(filled::<Filter>(100_000, rate, &[1, 2, 3, 3]).estimated_len(), 3);
        for keys in [10_000, 100_000, 200_000] {
            let estimate = filled::<Filter>(100_000, rate, &random(0..keys)).estimated_len();
            assert!(estimate.abs_diff(keys) < keys / 100, "{rate}: {estimate} for {keys}");
        }
    }
}

#[test]
fn capacity_is_never_over_capacity() {
    for rate in [0.9, 0.5, 0.01, 1e-9] {
        for keys in [0, 1, 2, 3, 5, 9, 20, 100, 1000] {
            for i in 0..300 {
                let health =
                    filled::<Filter>(keys, rate, &random(i * keys..(i + 1) * keys)).health();
                assert!(!health.over_capacity, "{keys} keys at {rate}: {health:?}");
            }
        }
    }
}

#[test]
fn overfill_is_reported() {
    for (capacity, keys) in
        [(1, 5), (10, 50), (100, 150), (1000, 1100), (100_000, 101_000), (1000, 5000)]
    {
        let health = filled::<Filter>(capacity, 0.01, &random(0..keys)).health();
        assert!(health.over_capacity, "{keys} in {capacity}: {health:?}");
    }
    let filter = filled::<Filter>(10_000, 0.01, &random(0..20_000));
    let measured = hits(&filter, ABSENT..ABSENT + 500_000) as f64 / 500_000.0;
    assert!((filter.health().current_rate / measured - 1.0).abs() < 0.02);
}
