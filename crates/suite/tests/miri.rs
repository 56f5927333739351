//! The `unsafe` code, on filters small enough for Miri: see `.ci/cross`. Miri runs the scalar path,
//! and cannot run inline assembly or map a file.

use bloomlab::{AnyFilter, BlockedFilter, ClassicFilter, Kind, SharedBlockedFilter};

fn assert_all_present(filter: &impl bloomlab::Membership, keys: &[u64]) {
    let mut present = vec![false; keys.len()];
    filter.contains_many(keys, &mut present);
    assert!(present.iter().all(|&present| present) && filter.contains(keys[0]));
}

#[test]
fn every_kind_fills_clones_and_reloads() {
    let keys: Vec<u64> = (0..150).map(|key| key % 100).collect();
    for (&kind, rate) in Kind::ALL.iter().flat_map(|kind| [(kind, 0.01), (kind, 1e-6)]) {
        let mut filter = AnyFilter::new(kind, 90, rate).unwrap();
        filter.insert_many(&keys).unwrap();
        assert_all_present(&filter.clone(), &keys);
        assert_eq!(AnyFilter::from_bytes(&filter.to_bytes()).unwrap(), filter);
    }
}

#[test]
fn mapped_memory_is_filled_through_the_ring() {
    let keys: Vec<u64> = (0..300).collect();
    let mut blocked = BlockedFilter::builder().exact(17 << 20, 16).build().unwrap();
    let mut classic = ClassicFilter::builder().exact((17 << 20) + 1, 3).build().unwrap();
    blocked.insert_many(&keys);
    classic.insert_many(&keys);
    assert_all_present(&blocked, &keys);
    assert_all_present(&classic, &keys);
}

#[test]
fn a_view_reads_bytes_at_any_alignment() {
    let (mut filter, keys) = (BlockedFilter::new(100, 0.01).unwrap(), Vec::from_iter(0..100));
    filter.insert_many(&keys);
    let shifted = [vec![0], filter.to_bytes()].concat();
    assert_all_present(&BlockedFilter::view(&shifted[1..]).unwrap(), &keys);
}

#[test]
fn threads_share_a_filter() {
    let (shared, keys) = (SharedBlockedFilter::new(50, 0.01).unwrap(), Vec::from_iter(0..50));
    std::thread::scope(|scope| {
        scope.spawn(|| shared.insert_many(&keys));
        scope.spawn(|| keys.iter().for_each(|key| _ = shared.insert(key)));
    });
    assert_all_present(&shared.into_plain(), &keys);
}
