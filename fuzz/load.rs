//! Feeds every loader files whose checksums are made good, so that the checks behind them are
//! reached. Whatever loads has to save as the same bytes, and has to work.

#![no_main]

use bloomlab::{AnyFilter, BlockedFilter, ClassicFilter, Kind, QuotientFilter, VectorPath};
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

/// Spills, growth and shrinking all rely on the rules that the loader checks. After them, and with
/// the same keys taken out again, the filter has to be what it was.
fn resize(loaded: &QuotientFilter) {
    // A count that is already at its limit cannot record more.
    if KEYS.iter().any(|key| loaded.count(key) > u64::MAX - KEYS.len() as u64) {
        return;
    }
    for path in VectorPath::available() {
        let mut filter = loaded.clone();
        filter.set_vector_path(path);
        filter.insert_many(&KEYS);
        filter.shrink_to_fit();
        assert_eq!(filter.remove_many(&KEYS), KEYS.len());
        assert_eq!(&filter, loaded);
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let bytes = &with_checksums(data)[..];
    let (streamed, loaded) = (AnyFilter::read_from(bytes), AnyFilter::from_bytes(bytes));
    let kind = loaded.as_ref().ok().map(AnyFilter::kind);
    assert_eq!(BlockedFilter::view(bytes).is_ok(), kind == Some(Kind::Blocked));
    assert_eq!(ClassicFilter::view(bytes).is_ok(), kind == Some(Kind::Classic));
    let Ok(mut filter) = loaded else { return };

    assert!(filter.to_bytes() == bytes && streamed.unwrap() == filter);
    assert!((0.0..=1.0).contains(&filter.health().current_rate));
    if let AnyFilter::Quotient(filter) = &filter {
        resize(filter);
    }
    let _ = filter.union(&filter.clone());
    if filter.insert_many(&KEYS).is_ok() {
        assert!(filter.contains_iter(KEYS).all(|present| present));
    }
    assert_eq!(AnyFilter::from_bytes(&filter.to_bytes()).unwrap(), filter);
    if filter.remove_many(&KEYS).is_ok() {
        assert_eq!(AnyFilter::from_bytes(&filter.to_bytes()).unwrap(), filter);
    }
    if let AnyFilter::Counting(filter) = filter {
        assert_eq!(filter.count(0) > 0, filter.contains(0));
    }
});
