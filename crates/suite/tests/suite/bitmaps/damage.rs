//! Damaged and hostile files get an error from every loader.

use super::*;
use crate::damage::*;

#[test]
fn a_damaged_view_is_an_error() {
    for_each_damage(&sample::<Filter>(), |bytes, words| assert_error(Filter::view(bytes), words));
    let huge = forged(&sample::<Filter>(), 16, &(1u64 << 63).to_le_bytes());
    assert_error(Filter::view(&huge), &["truncated"]);
}

#[test]
fn a_damaged_growing_filter_is_an_error() {
    let mut filter = Growing::new(64, 0.01).unwrap();
    filter.insert_many(&random(0..100)).unwrap();
    let bytes = filter.to_bytes();
    for_each_damage(&bytes, |bytes, words| assert_error(Growing::from_bytes(bytes), words));
    for (at, value, words) in [
        (64, 0, "0 stages"),
        (64, 65, "65 stages"),
        (72, 65, "contradict"),
        (24, 1, "contradict"),
        (32, 65, "contradict"),
    ] {
        assert_error(Growing::from_bytes(&forged(&bytes, at, &[value])), &[words]);
    }

    // The second stage's header, with its own checksum made good too.
    let stage = bytes.windows(8).rposition(|magic| magic == b"BLOOMLAB").unwrap();
    let full = forged(&bytes, 72, &[0]);
    for (at, value) in [(24, 1), (32, 0), (32, 1000), (40, 0.01f64.to_bits())] {
        let header = forged(&full[stage..], at, &value.to_le_bytes());
        let outcome = Growing::from_bytes(&forged(&full, stage, &header[..64]));
        assert_error(outcome, &["contradict"]);
    }
}
