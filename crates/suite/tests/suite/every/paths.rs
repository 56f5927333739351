//! Every way in and out, on every vector path, against the oracle and an exact set.

use std::collections::HashSet;

use proptest::prelude::*;

use super::*;

/// Around the points where a batch changes its method, laps its ring or starts a chunk.
const LENGTHS: [usize; 28] = [
    0, 1, 3, 15, 16, 17, 23, 24, 31, 32, 33, 39, 40, 42, 43, 47, 48, 49, 120, 127, 128, 129, 131,
    257, 1023, 1024, 1025, 4099,
];

#[test]
fn all_calls_agree_with_the_oracle() {
    // In the cache and past it; with one probe, a few, and many.
    let shapes =
        [(3000, 0.5), (3000, 0.01), (3000, 1e-3), (2000, 1e-9), (500_000, 0.01), (200_000, 1e-6)];
    for (capacity, rate) in shapes {
        let empty = Filter::builder().capacity(capacity).rate(rate).seed(capacity).build().unwrap();
        let mut oracle = Oracle::like(&empty);
        let on_path = |path| {
            let mut filter = empty.clone();
            filter.set_vector_path(path);
            assert_eq!(filter.vector_path(), path);
            [filter.clone(), filter.clone(), filter.clone(), filter]
        };
        let mut paths: Vec<_> = VectorPath::available().into_iter().map(on_path).collect();

        for (round, length) in (0..).zip(LENGTHS) {
            let fresh = random(round * 10_000..round * 10_000 + 2 * length as u64);
            // Every third key repeats one just before it, which may still be in the ring.
            let keys: Vec<_> =
                (0..length).map(|i| fresh[i - 2 * usize::from(i % 3 == 2)]).collect();
            let new: Vec<_> = keys.iter().map(|&key| oracle.insert(key)).collect();
            let probes: Vec<_> = (0..length).map(|i| fresh[i + i % 2 * length]).collect();
            let present: Vec<_> = probes.iter().map(|&key| oracle.contains(key)).collect();

            for [single, batch, reporting, extended] in &mut paths {
                assert_eq!(keys.iter().map(|key| single.insert(key)).collect::<Vec<_>>(), new);
                assert_eq!(answers(length, |out| reporting.insert_and_report(&keys, out)), new);
                batch.insert_many(&keys);
                extended.extend(&keys);
                assert_eq!(
                    probes.iter().map(|key| batch.contains(key)).collect::<Vec<_>>(),
                    present
                );
                assert_eq!(answers(length, |out| single.contains_many(&probes, out)), present);
                assert_eq!(extended.contains_iter(&probes).collect::<Vec<_>>(), present);
            }
        }
        oracle.assert_same(&paths[0][0]);
        assert!(paths.iter().flatten().all(|filter| *filter == paths[0][0]), "{empty:?}");
    }
}

/// Text is hashed a chunk at a time, and short words out of order, but it has to be inserted and
/// answered in order.
#[test]
fn a_batch_of_text_does_as_single_calls() {
    let shapes = [
        (255, 4, 3000),
        (256, 4, 3000),
        (257, 4, 3000),
        (2048, 4, 3000),
        (2048, 0, 3000),
        (5001, 4, 3000),
        (5001, 60, 15_000_000),
    ];
    for (count, shortest, capacity) in shapes {
        let text = |n: &u64| format!("{:1$}", n % 3000, shortest + (n % 3000 % 11) as usize);
        let texts: Vec<_> = random(0..2 * count).iter().map(text).collect();
        let (keys, probes) = texts.split_at(count as usize);
        let [mut single, mut batch, mut reporting] =
            [(); 3].map(|()| Filter::new(capacity, 0.01).unwrap());
        batch.insert_many(keys);
        let new = answers(keys.len(), |new| reporting.insert_and_report(keys, new));
        assert!(keys.iter().map(|key| single.insert(key)).eq(new));
        assert!(batch == single && reporting == single);
        let present = answers(probes.len(), |present| batch.contains_many(probes, present));
        assert!(probes.iter().map(|key| single.contains(key)).eq(present));
    }
}

#[test]
fn no_key_is_lost_and_no_old_key_is_new() {
    let batches = prop::collection::vec(prop::collection::vec("[a-c]{0,6}", 0..80), 0..8);
    let outcome =
        seeded_runner().run(&(0..400u64, 1..30, batches), |(capacity, digits, batches)| {
            let mut filter = Filter::new(capacity, 0.5f64.powi(digits)).unwrap();
            let mut exact = HashSet::new();
            for keys in &batches {
                let new = answers(keys.len(), |out| filter.insert_and_report(keys, out));
                for (key, new) in keys.iter().zip(new) {
                    prop_assert!(exact.insert(key) || !new);
                }
                prop_assert_eq!(hits(&filter, &exact), exact.len() as u64);
            }
            Ok(())
        });
    outcome.unwrap();
}

#[test]
fn threads_build_the_serial_filter() {
    // A third are repeats, enough of them to make a counting filter add planes on the way.
    let keys = [random(0..140_000), random(0..7000).repeat(10)].concat();
    let probes = random(100_000..200_000);
    for (threads, capacity, rate) in [
        (2, 150_000, 0.01),
        (2, 15_000_000, 0.01),
        (3, 150_000, 1e-6),
        (3, 5_000_000, 1e-6),
        (4, 10, 0.01),
        (5, 15_000_000, 0.01),
        (7, 5_000_000, 1e-6),
    ] {
        let serial = filled::<Filter>(capacity, rate, &keys);
        let mut parallel = Filter::new(capacity, rate).unwrap();
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            parallel.par_insert_many(&keys[..10]);
            parallel.par_insert_many(&keys[10..]);
            let present = answers(probes.len(), |out| parallel.par_contains_many(&probes, out));
            assert!(present.into_iter().eq(serial.contains_iter(&probes)));
        });
        assert_eq!(parallel, serial);
    }
}

#[test]
fn it_is_a_well_behaved_value() {
    fn is_send_and_sync(_: &(impl Send + Sync)) {}
    let empty = Filter::new(1000, 0.01).unwrap();
    let mut filter = empty.clone();
    filter.extend((0..100).cycle().take(5000));
    is_send_and_sync(&filter);
    assert_ne!(filter, empty);
    assert_eq!(filter.clone(), filter);
    assert_ne!(empty, Filter::builder().capacity(1000).rate(0.01).seed(1).build().unwrap());
    let debug = format!("{filter:?}");
    assert!(debug.len() < 120 && debug.contains("capacity: 1000"), "{debug}");

    filter.clear();
    assert_eq!((&filter, filter.memory_bytes()), (&empty, empty.memory_bytes()));
}

#[test]
fn unequal_slices_panic_and_change_nothing() {
    use std::panic::{AssertUnwindSafe, catch_unwind};
    let mut filter = Filter::new(10, 0.01).unwrap();
    assert!(
        catch_unwind(AssertUnwindSafe(|| filter.contains_many(&[1, 2], &mut [false]))).is_err()
    );
    assert!(catch_unwind(AssertUnwindSafe(|| filter.insert_and_report(&[1], &mut []))).is_err());
    assert!(!filter.contains(1));
}
