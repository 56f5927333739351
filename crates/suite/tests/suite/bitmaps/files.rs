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
