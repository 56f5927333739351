//! The filter whose kind is chosen at run time, and the trait that all filters have.

use bloomlab::AnyFilter;

use crate::files::{golden, golden_keys};
use crate::support::*;

fn kinds() -> impl Iterator<Item = Kind> {
    Kind::ALL.iter().copied()
}

fn of_keys(kind: Kind, keys: &[u64]) -> AnyFilter {
    let mut filter = AnyFilter::new(kind, 3000, 1e-6).unwrap();
    filter.insert_many(keys).unwrap();
    filter
}

#[test]
fn every_way_to_insert_and_ask_agrees() {
    let (keys, probes) = (random(0..3000), random(1500..4500));
    for kind in kinds() {
        let batch = of_keys(kind, &keys);
        let [mut single, mut reporting, mut parallel] = [(); 3].map(|()| of_keys(kind, &[]));
        assert!(keys.iter().all(|key| single.insert(key).unwrap()));
        assert_eq!(
            answers(3000, |new| reporting.insert_and_report(&keys, new).unwrap()),
            [true; 3000]
        );
        parallel.par_insert_many(&keys).unwrap();
        assert!([single, reporting, parallel].iter().all(|filter| *filter == batch));

        let present: Vec<_> = (0..3000).map(|i| i < 1500).collect();
        assert!(probes.iter().map(|key| batch.contains(key)).eq(present.iter().copied()));
        assert_eq!(answers(3000, |out| batch.contains_many(&probes, out)), present);
        assert_eq!(answers(3000, |out| batch.par_contains_many(&probes, out)), present);
        assert_eq!(hits(&batch, &probes), 1500);
        assert_eq!((batch.kind(), batch.capacity(), batch.rate()), (kind, 3000, 1e-6));
        assert!(batch.estimated_len().abs_diff(3000) < 100 && !batch.health().over_capacity);
    }
}

#[test]
fn it_reads_and_rewrites_the_golden_file_of_every_kind() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for kind in kinds() {
        let filter = AnyFilter::read_from(&golden(kind)[..]).unwrap();
        assert_eq!((filter.kind(), filter.seed()), (kind, 42));
        assert!(golden_keys().iter().all(|key| filter.contains(key)));
        assert!(filter.to_bytes() == golden(kind));
        filter.save(&file).unwrap();
        assert_eq!(AnyFilter::load(&file).unwrap(), filter);
        let json = serde_json::to_string(&filter).unwrap();
        assert_eq!(serde_json::from_str::<AnyFilter>(&json).unwrap(), filter);
        assert_error(AnyFilter::from_bytes(&golden(kind)[..100]), &["truncated"]);
    }
    assert_error(AnyFilter::from_bytes(b"ash\nelm\n"), &["not a bloomlab filter"]);
}

#[test]
fn what_a_kind_cannot_do_is_an_error_and_changes_nothing() {
    for kind in kinds() {
        let (mut filter, other) = (of_keys(kind, &[1]), of_keys(kind, &[2]));
        let stranger = if kind == Kind::Classic { Kind::Blocked } else { Kind::Classic };
        assert_error(filter.union(&of_keys(stranger, &[2])), &[&format!("found a {stranger}")]);
        if filter.grows() {
            assert_error(filter.union(&other), &[&format!("{kind} filters cannot be merged")]);
            assert_eq!(filter, of_keys(kind, &[1]));
        } else {
            filter.union(&other).unwrap();
            assert_eq!(filter, of_keys(kind, &[1, 2]));
        }
        if filter.deletes() {
            assert!(filter.remove(1).unwrap() && !filter.remove(1).unwrap());
            assert_eq!(filter, other);
        } else {
            assert_error(filter.remove(1), &["cannot remove keys"]);
            assert!(filter.contains(1));
        }
    }
}
