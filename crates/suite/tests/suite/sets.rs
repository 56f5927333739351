//! Union, intersection and health.

use crate::support::*;

for_each!(variant:
    a_union_is_the_filter_of_both_inputs,
    a_mismatch_is_named_and_changes_nothing,
    the_estimate_is_within_one_percent,
    capacity_is_never_over_capacity,
    overfill_is_reported,
    a_full_filter_has_usable_statistics,
);
for_each!(layout: an_intersection_keeps_the_common_keys);

fn a_union_is_the_filter_of_both_inputs<V: Variant>() {
    // With repeats, the counting filters differ in their planes and both have an excess.
    for (our_copies, their_copies) in [(1, 1), (1, 9), (9, 1), (3, 3)] {
        let (ours, theirs) =
            (random(0..5000).repeat(our_copies), random(4000..9000).repeat(their_copies));
        let mut union = filled::<V>(9000, 0.01, &ours);
        union.union(&filled(9000, 0.01, &theirs)).unwrap();
        assert_eq!(union, filled(9000, 0.01, &[ours, theirs].concat()));
    }
}

fn a_mismatch_is_named_and_changes_nothing<V: Variant>() {
    let make = |bits, hashes, seed| {
        let mut filter = Filter::<V>::builder().exact(bits, hashes).seed(seed).build().unwrap();
        filter.insert(bits + seed + u64::from(hashes));
        filter
    };
    let mut filter = make(1024, 8, 0);
    assert_error(filter.union(&make(1024, 8, 1)), &["seed: 0 and 1"]);
    assert_error(filter.union(&make(512, 8, 0)), &["bits: 1024 and 512", "capacity"]);
    assert_error(filter.union(&make(1024, 16, 0)), &["hashes: 8 and 16"]);
    assert_eq!(filter, make(1024, 8, 0));
}

fn an_intersection_keeps_the_common_keys<L: Layout>() {
    let mut filter = filled::<L>(2000, 1e-4, &random(0..2000));
    assert_error(filter.intersect(&Filter::<L>::new(10, 1e-4).unwrap()), &["bits"]);
    filter.intersect(&filled::<L>(2000, 1e-4, &random(1000..3000))).unwrap();
    assert_eq!(hits(&filter, random(1000..2000)), 1000);
    assert!(hits(&filter, random(0..1000)) + hits(&filter, random(2000..3000)) < 5);
}

fn the_estimate_is_within_one_percent<V: Variant>() {
    for rate in [0.1, 0.01, 1e-6] {
        assert_eq!(Filter::<V>::new(100_000, rate).unwrap().estimated_len(), 0);
        assert_eq!(filled::<V>(100_000, rate, &[1, 2, 3, 3]).estimated_len(), 3);
        for keys in [10_000, 100_000, 200_000] {
            let estimate = filled::<V>(100_000, rate, &random(0..keys)).estimated_len();
            assert!(estimate.abs_diff(keys) < keys / 100, "{rate}: {estimate} for {keys}");
        }
    }
}

fn capacity_is_never_over_capacity<V: Variant>() {
    for rate in [0.9, 0.5, 0.01, 1e-9] {
        for keys in [0, 1, 2, 3, 5, 9, 20, 100, 1000] {
            for i in 0..300 {
                let health = filled::<V>(keys, rate, &random(i * keys..(i + 1) * keys)).health();
                assert!(!health.over_capacity, "{keys} keys at {rate}: {health:?}");
            }
        }
    }
}

fn overfill_is_reported<V: Variant>() {
    for (capacity, keys) in
        [(1, 5), (10, 50), (100, 150), (1000, 1100), (100_000, 101_000), (1000, 5000)]
    {
        let health = filled::<V>(capacity, 0.01, &random(0..keys)).health();
        assert!(health.over_capacity, "{keys} in {capacity}: {health:?}");
    }
    let filter = filled::<V>(10_000, 0.01, &random(0..20_000));
    let measured = hits(&filter, ABSENT..ABSENT + 500_000) as f64 / 500_000.0;
    assert!((filter.health().current_rate / measured - 1.0).abs() < 0.02);
}

fn a_full_filter_has_usable_statistics<V: Variant>() {
    for (capacity, rate) in [(100, 0.01), (3, 0.5), (100, 0.8), (1000, 0.9), (1000, 0.999)] {
        let health = filled::<V>(capacity, rate, &random(0..100_000)).health();
        assert_eq!((health.fill, health.current_rate), (1.0, 1.0));
        assert!((1..100_000).contains(&health.estimated_len), "{health:?}");
        assert!(health.over_capacity || rate > 0.8, "{capacity} at {rate}: {health:?}");
    }
}
