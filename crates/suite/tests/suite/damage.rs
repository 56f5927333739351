//! Damaged and hostile files get an error from every loader.

use xxhash_rust::xxh3::xxh3_64;

use crate::support::*;

pub fn sample<F: Fixed>() -> Vec<u8> {
    filled::<F>(60, 0.01, &random(0..60)).encode_to_vec()
}

/// `bytes` with `field` written at `at`, and both checksums made good.
pub fn forged(bytes: &[u8], at: usize, field: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[at..][..field.len()].copy_from_slice(field);
    for end in [56, bytes.len() - 8] {
        let checksum = xxh3_64(&bytes[..end]);
        bytes[end..][..8].copy_from_slice(&checksum.to_le_bytes());
    }
    bytes
}

#[track_caller]
pub fn assert_all_refuse<F: Fixed>(bytes: &[u8], words: &[&str]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    assert_error(F::decode_file(file.path()), words);
    assert_error(F::decode_bytes(bytes), words);
    assert_error(F::decode_reader(bytes), words);
    let error = serde_json::from_value::<F>(bytes.into()).unwrap_err().to_string();
    assert!(words.iter().all(|word| error.contains(word)), "{error}");
}

pub fn for_each_damage(bytes: &[u8], check: impl Fn(&[u8], &[&str])) {
    for bit in 0..8 * bytes.len() {
        let mut flipped = bytes.to_vec();
        flipped[bit / 8] ^= 1 << (bit % 8);
        check(
            &flipped,
            match bit / 8 {
                0..8 => &["not a bloomlab filter"],
                8..64 => &["corrupt", "header"],
                // A flipped length can also read as a cut.
                _ => &["the filter is"],
            },
        );
    }
    (1..bytes.len()).for_each(|length| check(&bytes[..length], &["truncated"]));
    check(&[], &["not a bloomlab filter"]);
}

#[test]
fn bits_past_the_end_are_an_error() {
    let bytes = ClassicFilter::builder().exact(100, 3).build().unwrap().to_bytes();
    assert!(ClassicFilter::from_bytes(&forged(&bytes, 64 + 12, &[0x08])).is_ok());
    for (at, byte) in [(64 + 12, 0x10), (64 + 63, 0x01)] {
        assert_all_refuse::<ClassicFilter>(&forged(&bytes, at, &[byte]), &["past the end"]);
        assert_error(ClassicFilter::view(&forged(&bytes, at, &[byte])), &["past the end"]);
    }
}

#[test]
fn counters_that_no_filter_has_are_errors() {
    // One line: its bits at 64, its depth of 1 at 128, and its one digit at 129.
    let bytes = filled::<CountingFilter>(1, 0.01, &[7, 7]).to_bytes();
    assert_all_refuse::<CountingFilter>(&forged(&bytes, 128, &[65]), &["more than 64 digits"]);
    assert_all_refuse::<CountingFilter>(&forged(&bytes, 128, &[64]), &["truncated"]);
    assert_all_refuse::<CountingFilter>(&forged(&bytes, 129, &[0; 64]), &["contradict"]);
    assert_all_refuse::<CountingFilter>(&forged(&bytes, 64, &[0; 64]), &["contradict"]);
}
