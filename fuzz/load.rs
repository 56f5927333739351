//! Feeds every loader files whose checksums are made good, so that the checks behind them are
//! reached. Whatever loads has to save as the same bytes, and has to work.

#![no_main]

use bloomlab_blocked::Blocked;
use bloomlab_classic::Classic;
use bloomlab_core::variant::{Layout, Variant};
use bloomlab_core::{Filter, Growing};
use bloomlab_counting::Counting;
use xxhash_rust::xxh3::xxh3_64;

const KEYS: [u64; 130] = {
    let (mut keys, mut i) = ([0; 130], 0);
    while i < keys.len() {
        keys[i] = i as u64 % 100;
        i += 1;
    }
    keys
};

fn with_checksums(data: &[u8]) -> Vec<u8> {
    let mut bytes = data.to_vec();
    // A growing filter has a header for each stage.
    for at in (0..bytes.len().saturating_sub(63)).step_by(16) {
        if bytes[at..].starts_with(b"BLOOMLAB") {
            let checksum = xxh3_64(&bytes[at..at + 56]);
            bytes[at + 56..at + 64].copy_from_slice(&checksum.to_le_bytes());
        }
    }
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    bytes
}

fn fixed<V: Variant>(bytes: &[u8]) -> Option<Filter<V>> {
    let streamed = Filter::<V>::read_from(bytes);
    let mut filter = Filter::<V>::from_bytes(bytes).ok()?;
    assert!(filter.to_bytes() == bytes && streamed.unwrap() == filter);
    assert!((0.0..=1.0).contains(&filter.health().current_rate));
    let _ = filter.union(&filter.clone());
    filter.insert_many(&KEYS);
    assert!(filter.contains_iter(KEYS).all(|present| present));
    assert_eq!(Filter::from_bytes(&filter.to_bytes()).unwrap(), filter);
    Some(filter)
}

fn plain<L: Layout>(bytes: &[u8]) {
    assert_eq!(fixed::<L>(bytes).is_some(), Filter::<L>::view(bytes).is_ok());
    if let Ok(mut filter) = Growing::<L>::from_bytes(bytes) {
        assert!(filter.to_bytes() == bytes);
        assert!((0.0..=1.0).contains(&filter.health().current_rate));
        if filter.insert_many(&KEYS).is_ok() {
            assert!(KEYS.iter().all(|key| filter.contains(key)));
        }
        assert_eq!(Growing::from_bytes(&filter.to_bytes()).unwrap(), filter);
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let bytes = with_checksums(data);
    plain::<Classic>(&bytes);
    plain::<Blocked>(&bytes);
    if let Some(mut filter) = fixed::<Counting>(&bytes) {
        filter.remove_many(&KEYS);
        assert_eq!(filter.count(0) > 0, filter.contains(0));
        assert_eq!(Filter::from_bytes(&filter.to_bytes()).unwrap(), filter);
    }
});
