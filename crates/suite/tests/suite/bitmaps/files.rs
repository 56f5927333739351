//! Saving, loading and viewing sound files.

use super::*;
use crate::files::{golden, golden_keys};

#[allow(unsafe_code)]
#[test]
fn views_answer_in_place() {
    let (filter, probes) = (filled::<Filter>(5000, 1e-4, &random(0..5000)), random(2500..7500));
    let present: Vec<_> = filter.contains_iter(&probes).collect();
    for offset in 0..3 {
        let shifted = [vec![0; offset], filter.to_bytes()].concat();
        let view = Filter::view(&shifted[offset..]).unwrap();
        assert_eq!(answers(5000, |out| view.contains_many(&probes, out)), present);
        assert!(probes.iter().map(|key| view.contains(key)).eq(present.iter().copied()));
        assert_eq!((view.health(), view.memory_bytes()), (filter.health(), filter.memory_bytes()));
    }

    let mut merged = Filter::new(5000, 1e-4).unwrap();
    merged.union(&Filter::view(&filter.to_bytes()).unwrap()).unwrap();
    assert_eq!(merged, filter);

    let file = tempfile::NamedTempFile::new().unwrap();
    filter.save(&file).unwrap();
    // SAFETY: the file is only ever replaced, never written to.
    let mapped = unsafe { Filter::map(&file) }.unwrap();
    Filter::new(1, 0.5).unwrap().save(&file).unwrap();
    assert_eq!(answers(5000, |out| mapped.contains_many(&probes, out)), present);
    assert_eq!((mapped.health(), mapped.memory_bytes()), (filter.health(), filter.memory_bytes()));
}

#[test]
fn the_growing_golden_file_reads_and_is_rewritten() {
    let mut built = Growing::with_seed(64, 1e-4, 42).unwrap();
    built.insert_many(&golden_keys()).unwrap();
    assert!(built.to_bytes() == golden(L::GROWING_KIND));
    assert_eq!(Growing::from_bytes(&golden(L::GROWING_KIND)).unwrap(), built);
}

#[test]
fn a_view_that_owns_its_bytes_copies_nothing_and_survives_an_owner_that_shrinks() {
    struct Fickle(Vec<u8>, std::cell::Cell<usize>);

    impl AsRef<[u8]> for Fickle {
        fn as_ref(&self) -> &[u8] {
            &self.0[..self.1.replace(128)]
        }
    }

    let keys = random(0..1000);
    let bytes = filled::<Filter>(1000, 0.01, &keys).to_bytes();
    let block: std::sync::Arc<[u8]> = bytes.clone().into();
    let view = Filter::view_owned(block.clone()).unwrap();
    assert_eq!((hits(&view, &keys), std::sync::Arc::strong_count(&block)), (1000, 2));
    assert_error(Filter::view_owned(bytes[..100].to_vec()), &["truncated"]);

    let view = Filter::view_owned(Fickle(bytes.clone(), bytes.len().into())).unwrap();
    let look_up = std::panic::AssertUnwindSafe(|| hits(&view, &keys));
    assert!(std::panic::catch_unwind(look_up).is_err());
}
