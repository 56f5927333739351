//! The filter that grows.

use super::*;

#[test]
fn it_keeps_its_rate_and_its_memory_at_every_size() {
    for rate in [0.5, 0.01, 1e-4] {
        let (mut filter, mut held) = (Growing::new(1000, rate).unwrap(), 0);
        while held < 1_000_000 {
            // Up to the brim, where the rate is highest; then just over it, where the waste is.
            let capacity = filter.capacity();
            while filter.estimated_len() < capacity {
                let room = capacity - filter.estimated_len();
                filter.insert_many(&random(held..held + room)).unwrap();
                held += room;
            }
            let absent = random(ABSENT..ABSENT + 100_000);
            let present = answers(absent.len(), |out| filter.contains_many(&absent, out));
            let hits = present.iter().filter(|&&present| present).count() as u64;
            assert_holds(hits, 100_000, rate, (rate, held));
            let health = filter.health();
            assert_holds(hits, 100_000, health.current_rate, health);
            assert_holds((health.current_rate * 1e5) as u64, hits, 1.0, health);
            assert!(health.current_rate < rate && (0.35..0.7).contains(&health.fill), "{health:?}");

            while filter.capacity() == capacity {
                filter.insert(random(held..held + 1)[0]).unwrap();
                held += 1;
            }
            let growth = if capacity <= 256_000 { 4 } else { 2 };
            assert_eq!(filter.capacity(), growth * capacity);
            let ideal = Filter::builder().capacity(held).rate(rate).plan().unwrap().memory_bytes;
            let times = filter.memory_bytes() as f64 / ideal as f64;
            assert!(
                times > 1.9 && (times <= 2.25 * growth as f64 || rate > 0.01),
                "{rate}: {times}"
            );
        }
        assert!(random(0..held).iter().step_by(7).all(|key| filter.contains(key)));
    }
}

#[test]
fn batches_do_as_single_calls() {
    // Repeats near and far, through many growths within one batch.
    let keys: Vec<_> = random(0..30_000).iter().map(|key| key % 20_000).collect();
    let mut single = Growing::with_seed(0, 0.05, 3).unwrap();
    let mut batch = single.clone();
    let new: Vec<_> = keys.iter().map(|key| single.insert(key).unwrap()).collect();
    assert_eq!(answers(keys.len(), |out| batch.insert_and_report(&keys, out).unwrap()), new);
    assert_eq!(batch, single);
    assert_eq!(batch.estimated_len(), new.iter().filter(|&&new| new).count() as u64);
    assert_eq!((batch.rate(), batch.seed()), (0.05, 3));

    let probes: Vec<u64> = (10_000..30_000).collect();
    let present = answers(probes.len(), |out| batch.contains_many(&probes, out));
    assert!(probes.iter().map(|key| single.contains(key)).eq(present));
}

#[test]
fn it_goes_on_growing_after_a_load() {
    let mut filter = Growing::new(100, 1e-3).unwrap();
    let empty = Growing::from_bytes(&filter.to_bytes()).unwrap();
    assert_eq!(filter, empty);
    filter.insert_many(&random(0..1000)).unwrap();
    assert_ne!(filter, empty);
    let (file, mut stream) = (tempfile::NamedTempFile::new().unwrap(), Vec::new());
    filter.save(&file).unwrap();
    filter.write_to(&mut stream).unwrap();
    let copies = [
        Growing::load(&file).unwrap(),
        Growing::read_from(&stream[..]).unwrap(),
        serde_json::from_str(&serde_json::to_string(&filter).unwrap()).unwrap(),
    ];
    filter.insert_many(&random(1000..9000)).unwrap();
    for mut copy in copies {
        copy.insert_many(&random(1000..9000)).unwrap();
        assert_eq!(copy, filter);
    }
}

#[test]
fn at_the_floor_it_stops_with_an_error() {
    assert_error(Growing::new(10, 0.0), &["rate is 0"]);
    assert_error(Growing::new(10, 1e-30), &["out of reach"]);
    assert_error(Growing::new(100_000_000, 1e-12), &["of 100000000", "up to 1.22e-11"]);
    // Digests collide at 1e-15 from 9,223 keys on.
    let (mut filter, keys) = (Growing::new(100, 1e-15).unwrap(), random(0..10_000));
    let new =
        answers(keys.len(), |new| assert_error(filter.insert_and_report(&keys, new), &["digests"]));
    let held = filter.estimated_len() as usize;
    assert!((4500..9223).contains(&held), "{held}");
    assert!((0..keys.len()).all(|i| new[i] == (i < held) && filter.contains(keys[i]) == new[i]));
    assert!(!filter.insert(keys[0]).unwrap());
    assert_error(filter.insert(keys[held]), &["digests"]);
}

#[test]
fn repeats_do_not_make_it_grow() {
    for distinct in [999, 1000] {
        let mut filter = Growing::new(1000, 1e-9).unwrap();
        filter.insert_many(&random(0..distinct).repeat(20)).unwrap();
        assert_eq!((filter.capacity(), filter.estimated_len()), (1000, distinct));
    }
}

#[test]
fn a_hint_sizes_the_next_stage_only() {
    let mut filter = Growing::new(1000, 1e-9).unwrap();
    filter.expect_more(10_000);
    assert_eq!(filter, Growing::new(1000, 1e-9).unwrap());
    filter.insert_many(&random(0..10_000)).unwrap();
    assert_eq!(filter.capacity(), 10_000);
    filter.insert("one more").unwrap();
    assert_eq!(filter.capacity(), 40_000);

    let mut filter = Growing::new(1000, 0.01).unwrap();
    filter.expect_more(u64::MAX);
    filter.insert_many(&random(0..1500)).unwrap();
    assert_eq!(filter.capacity(), 2000);
}

#[test]
fn it_extends_on_every_path_and_clears() {
    let (empty, keys) = (Growing::new(100, 1e-3).unwrap(), random(0..10_000));
    let mut batch = empty.clone();
    batch.insert_many(&keys).unwrap();
    for path in VectorPath::available() {
        let mut filter = empty.clone();
        filter.set_vector_path(path);
        filter.try_extend(&keys).unwrap();
        assert_eq!((&filter, filter.vector_path(), hits(&filter, &keys)), (&batch, path, 10_000));
        filter.clear();
        assert_eq!((&filter, filter.memory_bytes()), (&empty, empty.memory_bytes()));
    }
    assert_error(Growing::new(100, 1e-15).unwrap().try_extend(&keys), &["digests"]);
}
