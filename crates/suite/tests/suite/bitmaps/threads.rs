//! Filters that threads share. The protocol itself is model-checked in the core.

use std::sync::Barrier;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use super::*;

#[test]
fn on_one_thread_it_is_the_plain_filter() {
    for (capacity, rate) in [(3000, 0.01), (3000, 1e-6), (300_000, 1e-6)] {
        let (keys, probes) = (random(0..1000).repeat(2), random(0..6001));
        let mut plain = Filter::builder().capacity(capacity).rate(rate).seed(5).build().unwrap();
        plain.insert(1);
        let shared = plain.clone().into_shared();
        assert_eq!(
            answers(2000, |new| shared.insert_and_report(&keys, new)),
            answers(2000, |new| plain.insert_and_report(&keys, new)),
        );
        assert!(random(500..2000).iter().all(|key| shared.insert(key) == plain.insert(key)));
        shared.insert_many(&random(2000..3000));
        plain.insert_many(&random(2000..3000));

        let present: Vec<_> = plain.contains_iter(&probes).collect();
        assert_eq!(answers(6001, |out| shared.contains_many(&probes, out)), present);
        assert!(probes.iter().map(|key| shared.contains(key)).eq(present));
        assert_eq!(
            (shared.health(), shared.memory_bytes()),
            (plain.health(), plain.memory_bytes())
        );
        assert_eq!((shared.capacity(), shared.rate(), shared.seed()), (capacity, rate, 5));
        assert_eq!(shared.estimated_len(), plain.estimated_len());
        let mut bytes = Vec::new();
        shared.write_to(&mut bytes).unwrap();
        assert!(bytes == plain.to_bytes() && bytes == shared.to_bytes());
        assert_eq!(shared.into_plain(), plain);
    }
}

#[test]
fn exactly_one_racer_is_told_new() {
    for round in 0..10 {
        let keys = random(round * 10_000..(round + 1) * 10_000);
        let (shared, start) = (Shared::new(10_000, 1e-9).unwrap(), Barrier::new(8));
        let race = |racer: usize| {
            start.wait();
            match racer % 2 {
                0 => keys.iter().map(|key| shared.insert(key)).collect(),
                _ => answers(keys.len(), |new| shared.insert_and_report(&keys, new)),
            }
        };
        let told: Vec<Vec<bool>> = thread::scope(|scope| {
            let racers: Vec<_> = (0..8).map(|racer| scope.spawn(move || race(racer))).collect();
            racers.into_iter().map(|racer| racer.join().unwrap()).collect()
        });
        assert!((0..keys.len()).all(|key| told.iter().filter(|new| new[key]).count() == 1));
        assert_eq!(shared.into_plain(), filled::<Filter>(10_000, 1e-9, &keys));
    }
}

#[test]
fn a_save_during_inserts_holds_all_that_finished() {
    let (shared, finished) = (Shared::new(1_000_000, 0.01).unwrap(), AtomicU64::new(0));
    let file = tempfile::NamedTempFile::new().unwrap();
    thread::scope(|scope| {
        scope.spawn(|| {
            for key in 0..1_000_000 {
                shared.insert(key);
                finished.store(key + 1, Ordering::Release);
            }
        });
        let mut count = 0;
        while count < 1_000_000 {
            count = finished.load(Ordering::Acquire);
            shared.save(&file).unwrap();
            assert_eq!(hits(&Filter::load(&file).unwrap(), 0..count), count);
        }
    });
}

#[test]
fn it_merges_clears_and_loads() {
    let of_keys = |keys| filled::<Filter>(3000, 0.01, &random(keys));
    let (shared, file) = (of_keys(0..1000).into_shared(), tempfile::NamedTempFile::new().unwrap());
    thread::scope(|scope| {
        scope.spawn(|| shared.insert_many(&random(1000..2000)));
        shared.union(&of_keys(2000..3000)).unwrap();
    });
    assert_error(shared.union(&Filter::new(10, 0.01).unwrap()), &["bits"]);
    assert_eq!(shared.to_plain(), of_keys(0..3000));
    shared.save(&file).unwrap();
    assert_eq!(Shared::load(&file).unwrap().into_plain(), of_keys(0..3000));
    shared.clear();
    assert_eq!(shared.into_plain(), of_keys(0..0));
}
