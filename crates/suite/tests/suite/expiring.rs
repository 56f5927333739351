//! The filter that forgets by age.

use std::collections::HashMap;

use bloomlab::ExpiringBlockedFilter as Expiring;
use proptest::prelude::*;

use crate::damage::{for_each_damage, forged};
use crate::files::{golden, golden_keys};
use crate::support::*;

/// The rate is so low that the filter has to agree with a map of each key's age.
#[test]
fn a_key_lives_until_so_many_rotations_after_its_last_insert() {
    let steps = prop::collection::vec((0..6, prop::collection::vec(0..300u64, 0..70)), 0..30);
    let paths = prop::sample::select(VectorPath::available());
    let outcome = seeded_runner().run(&(1..5u32, paths, steps), |(generations, path, steps)| {
        let (mut filter, mut ages) =
            (Expiring::new(300, generations, 1e-9).unwrap(), HashMap::new());
        filter.set_vector_path(path);
        for (call, keys) in steps {
            let renew = |key: &u64| ages.insert(*key, 0).is_none();
            let new: Vec<_> = match call {
                0..3 => keys.iter().map(renew).collect(),
                3..5 => keys
                    .iter()
                    .map(|key| !ages.contains_key(key) && ages.insert(*key, 0).is_none())
                    .collect(),
                _ => Vec::new(),
            };
            let told = match call {
                0 => keys.iter().map(|key| filter.insert(key)).collect(),
                1 => answers(keys.len(), |new| filter.insert_and_report(&keys, new)),
                2 => {
                    filter.insert_many(&keys);
                    new.clone()
                }
                3 => keys.iter().map(|key| filter.insert_if_absent(key)).collect(),
                4 => answers(keys.len(), |new| filter.insert_absent_and_report(&keys, new)),
                _ => {
                    filter.rotate();
                    ages.values_mut().for_each(|age| *age += 1);
                    ages.retain(|_, age| *age < generations);
                    Vec::new()
                }
            };
            prop_assert_eq!(told, new);
            let all: Vec<u64> = (0..300).collect();
            let present: Vec<_> = all.iter().map(|key| ages.contains_key(key)).collect();
            prop_assert_eq!(&answers(300, |out| filter.contains_many(&all, out)), &present);
            prop_assert!(all.iter().map(|key| filter.contains(key)).eq(present));
        }
        prop_assert_eq!(Expiring::from_bytes(&filter.to_bytes()).unwrap(), filter);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn the_whole_keeps_its_rate_and_its_memory_on_an_endless_stream() {
    let mut filter = Expiring::new(20_000, 7, 0.01).unwrap();
    let memory = filter.memory_bytes();
    for day in 0..30 {
        filter.rotate();
        let keys = random(day * 20_000..(day + 1) * 20_000);
        let new = answers(keys.len(), |new| filter.insert_and_report(&keys, new));
        assert_holds(new.iter().filter(|&&new| !new).count() as u64, 20_000, 0.01, day);
    }
    assert_eq!(hits(&filter, random(460_000..600_000)), 140_000);
    assert_holds(hits(&filter, random(0..460_000)), 460_000, 0.01, "expired keys");
    let health = filter.health();
    assert!((0.009..0.0105).contains(&health.current_rate) && !health.over_capacity, "{health:?}");
    assert!(health.estimated_len.abs_diff(140_000) < 1400 && filter.memory_bytes() == memory);

    filter.extend(0..2000);
    assert!(filter.health().over_capacity);
    filter.clear();
    assert_eq!(filter, Expiring::new(20_000, 7, 0.01).unwrap());
}

#[test]
fn a_union_keeps_each_keys_age() {
    let of_days = |days: &[&[u64]]| {
        let mut filter = Expiring::new(100, 3, 1e-6).unwrap();
        for keys in days {
            filter.rotate();
            filter.insert_many(keys);
        }
        filter
    };
    let mut filter = of_days(&[&[1], &[2]]);
    filter.union(&of_days(&[&[3], &[4], &[5]])).unwrap();
    assert_error(filter.union(&Expiring::new(100, 4, 1e-6).unwrap()), &["generations: 3 and 4"]);
    assert_error(filter.union(&Expiring::with_seed(100, 3, 1e-6, 1).unwrap()), &["seed"]);
    assert_eq!(filter, of_days(&[&[3], &[1, 4], &[2, 5]]));
}

#[test]
fn bad_parameters_are_named() {
    assert_error(Expiring::new(10, 0, 0.01), &["generations is 0", "from 1 to 1024"]);
    assert_error(Expiring::new(10, 1025, 0.01), &["generations is 1025"]);
    assert_error(Expiring::new(10, 7, 2.0), &["rate is 2.0"]);
    assert_error(Expiring::new(2_000_000, 7, 1e-12), &["rate 1e-12", "capacity of 14000000"]);
    assert_error(Expiring::new(1 << 50, 7, 0.01), &["cannot allocate"]);
}

#[test]
fn the_golden_file_reads_and_is_rewritten_and_damage_is_an_error() {
    let (mut built, keys) = (Expiring::with_seed(250, 3, 1e-4, 42).unwrap(), golden_keys());
    built.insert_many(&keys[..100]);
    built.rotate();
    built.insert_many(&keys[100..]);
    let bytes = golden(Kind::ExpiringBlocked);
    assert!(built.to_bytes() == bytes);
    assert_eq!(Expiring::from_bytes(&bytes).unwrap(), built);

    for_each_damage(&bytes, |bytes, words| assert_error(Expiring::from_bytes(bytes), words));
    for (at, value, words) in [
        (64, 0, "0 generations"),
        (64, 1 << 40, "generations"),
        (64, 1024, "truncated"),
        (16, 100, "bits is 100"),
        (16, 1u64 << 40, "truncated"),
    ] {
        assert_error(Expiring::read_from(&forged(&bytes, at, &value.to_le_bytes())[..]), &[words]);
    }
}
