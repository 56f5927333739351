//! Deleting is exact.

use std::collections::HashMap;

use proptest::prelude::*;

use crate::oracle::Oracle;
use crate::support::*;

/// Inserts and removes `extra` in a filter of 10,000 other keys, by each call on each path.
fn assert_undone(extra: &[u64], rate: f64) {
    let before: CountingFilter = filled(10_000, rate, &random(0..10_000));
    for path in VectorPath::available() {
        let mut filter = before.clone();
        filter.set_vector_path(path);
        filter.insert_many(extra);
        assert_ne!(filter, before);
        assert!(extra.iter().all(|key| filter.remove(key)));
        assert_eq!(filter, before);

        extra.iter().for_each(|key| _ = filter.insert(key));
        assert_eq!(filter.remove_many(extra), extra.len());
        assert!(filter.to_bytes() == before.to_bytes());
    }
}

#[test]
fn one_key_many_times_is_undone() {
    assert_undone(&[7; 20], 0.01);
    assert_undone(&vec![7; 70_000], 0.01);
    assert_undone(&vec![7; 70_000], 1e-6);
}

#[test]
fn tenfold_overfill_is_undone() {
    assert_undone(&random(ABSENT..ABSENT + 90_000), 0.01);
}

#[test]
fn a_thousand_turnovers_leave_no_trace() {
    let generation = |i: u64| random(i * 2000..(i + 1) * 2000);
    let mut filter: CountingFilter = filled(2000, 0.01, &generation(0));
    for i in 0..1000 {
        for (old, new) in generation(i).chunks(100).zip(generation(i + 1).chunks(100)) {
            assert_eq!(filter.remove_many(old), 100);
            filter.insert_many(new);
        }
    }
    let fresh: CountingFilter = filled(2000, 0.01, &generation(1000));
    assert_eq!(filter, fresh);
    assert!(filter.memory_bytes() < fresh.memory_bytes() * 3 / 2);
}

#[test]
fn an_insert_counts_even_if_the_key_tested_present() {
    let members = random(0..100);
    let mut filter: CountingFilter = filled(100, 0.1, &members);
    let lookalike = (ABSENT..).find(|key| filter.contains(key)).unwrap();
    assert!(!filter.insert(lookalike));
    filter.remove_many(&members);
    assert_eq!(filter.count(lookalike), 1);
}

#[test]
fn filters_with_the_same_bits_differ_by_their_counts() {
    let of_copies = |copies| filled::<CountingFilter>(1000, 0.01, &vec![7; copies]);
    for copies in [1, 4, 5, 200] {
        assert_ne!(of_copies(copies), of_copies(copies + 1));
    }
}

#[test]
fn removing_an_absent_key_changes_nothing() {
    let before: CountingFilter = filled(1000, 1e-4, &random(0..1000));
    let absent: Vec<_> = (ABSENT..ABSENT + 5000).filter(|key| !before.contains(key)).collect();
    let mut filter = before.clone();
    assert!(!filter.remove(absent[0]));
    assert_eq!((filter.remove_many(&absent), filter.count(absent[0])), (0, 0));
    assert_eq!(filter, before);
}

/// Few keys in few lines, so that counts run high, lines coincide and removals go wrong.
#[test]
fn any_history_agrees_with_the_oracle() {
    let steps =
        prop::collection::vec((any::<bool>(), prop::collection::vec(0..150u64, 0..200)), 0..12);
    let paths = prop::sample::select(VectorPath::available());
    let outcome =
        seeded_runner().run(&(1..20u64, 1..4u32, paths, steps), |(lines, probes, path, steps)| {
            let mut filter =
                CountingFilter::builder().exact(512 * lines, 8 * probes).build().unwrap();
            filter.set_vector_path(path);
            let mut oracle = Oracle::like(&filter);
            for (insert, keys) in steps {
                if insert {
                    filter.insert_many(&keys);
                    keys.iter().for_each(|&key| _ = oracle.insert(key));
                } else {
                    let removed = keys.iter().filter(|&&key| oracle.remove(key)).count();
                    prop_assert_eq!(filter.remove_many(&keys), removed);
                }
                oracle.assert_same(&filter);
                prop_assert!((0..150).all(|key| filter.count(key) == oracle.count(key)));
            }
            prop_assert_eq!(CountingFilter::from_bytes(&filter.to_bytes()).unwrap(), filter);
            Ok(())
        });
    outcome.unwrap();
}

#[test]
fn it_bounds_an_exact_multiset() {
    let steps = prop::collection::vec((prop::bool::weighted(0.6), 0..60u64), 0..600);
    let outcome = seeded_runner().run(&(1..100u64, steps), |(capacity, steps)| {
        let mut filter = CountingFilter::new(capacity, 1e-4).unwrap();
        let mut exact = HashMap::<u64, u64>::new();
        for (insert, key) in steps {
            let count = exact.entry(key).or_default();
            if insert {
                filter.insert(key);
                *count += 1;
            } else if *count > 0 {
                prop_assert!(filter.remove(key));
                *count -= 1;
            }
        }
        prop_assert!(exact.iter().all(|(key, &count)| filter.count(key) >= count));
        let held: Vec<_> =
            exact.iter().flat_map(|(&key, &count)| vec![key; count as usize]).collect();
        prop_assert_eq!(filter, filled(capacity, 1e-4, &held));
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn it_exports_the_blocked_filter_of_its_keys() {
    let mut filter: CountingFilter = filled(5000, 1e-4, &random(0..6000));
    filter.remove_many(&random(5000..6000));
    assert_eq!(filter.to_blocked(), filled::<BlockedFilter>(5000, 1e-4, &random(0..5000)));
}

#[test]
fn memory_stays_within_its_budget() {
    let bits = |filter: &CountingFilter| filter.memory_bytes() as f64 * 8e-6;
    let keys = random(0..1_000_000);
    let mut filter: CountingFilter = filled(1_000_000, 0.01, &keys);
    assert!((31.0..=34.5).contains(&bits(&filter)), "{}", bits(&filter));
    (1..5).for_each(|_| filter.insert_many(&keys));
    assert!(bits(&filter) <= 75.0, "{}", bits(&filter));

    filter.clear();
    let mut fresh = CountingFilter::new(1_000_000, 0.01).unwrap();
    for filter in [&mut filter, &mut fresh] {
        filter.extend(keys.iter().flat_map(|key| [key; 5]));
    }
    assert!(bits(&filter) <= 75.0, "{}", bits(&filter));
    assert_eq!(filter.memory_bytes(), fresh.memory_bytes());
}

#[test]
fn a_few_hot_keys_do_not_cost_planes() {
    let mut filter: CountingFilter = filled(100_000, 0.01, &random(0..100_000));
    let before = filter.memory_bytes();
    filter.extend((0..10).cycle().take(100_000));
    assert!(filter.memory_bytes() < before * 9 / 8);
}

#[test]
fn hot_keys_cost_only_their_entries_in_the_map() {
    let mut filter = CountingFilter::new(100_000, 0.01).unwrap();
    let before = filter.memory_bytes();
    filter.extend((0..10).cycle().take(100_000));
    assert!((before + 1..before * 9 / 8).contains(&filter.memory_bytes()));
    // Enough of them to weigh planes against the map, which is still the cheaper.
    filter.extend((0..1000).flat_map(|key| [key; 1000]));
    assert!(filter.memory_bytes() < before * 2);
}

#[test]
fn a_budget_is_kept_even_with_hundreds_of_keys_a_counter() {
    for bytes in (10..40).map(|kib| kib << 10) {
        let builder = CountingFilter::builder().capacity(1_000_000).memory_bytes(bytes);
        let mut filter = builder.build().unwrap();
        filter.extend(0..1_000_000);
        assert!(filter.memory_bytes() as u64 <= bytes, "{filter:?}: {}", filter.memory_bytes());
    }
}

#[test]
fn counts_double_exactly_until_a_union_would_overflow() {
    let mut filter: CountingFilter = filled(1000, 0.01, &[7]);
    for power in 1..=62 {
        filter.union(&filter.clone()).unwrap();
        assert_eq!(filter.count(7), 1 << power);
    }
    assert_eq!(CountingFilter::from_bytes(&filter.to_bytes()).unwrap(), filter);
    filter.union(&filter.clone()).unwrap();
    let before = filter.clone();
    assert_error(filter.union(&before), &["past 2^64"]);
    assert_eq!(filter, before);
}
