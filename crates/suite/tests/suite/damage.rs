//! Damaged and hostile files get an error from every loader.

use std::error::Error as _;
use std::io::{self, Read};

use xxhash_rust::xxh3::xxh3_64;

use crate::support::*;

for_each!(variant:
    any_flip_or_cut_is_an_error,
    lying_headers_are_errors,
    a_failed_write_is_an_error,
    a_failed_read_is_an_error,
);
for_each!(layout: a_damaged_growing_filter_is_an_error, a_damaged_view_is_an_error);

fn sample<V: Variant>() -> Vec<u8> {
    filled::<V>(60, 0.01, &random(0..60)).to_bytes()
}

/// `bytes` with `field` written at `at`, and both checksums made good.
fn forged(bytes: &[u8], at: usize, field: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[at..][..field.len()].copy_from_slice(field);
    for end in [56, bytes.len() - 8] {
        let checksum = xxh3_64(&bytes[..end]);
        bytes[end..][..8].copy_from_slice(&checksum.to_le_bytes());
    }
    bytes
}

#[track_caller]
fn assert_all_refuse<V: Variant>(bytes: &[u8], words: &[&str]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    assert_error(Filter::<V>::load(&file), words);
    assert_error(Filter::<V>::from_bytes(bytes), words);
    assert_error(Filter::<V>::read_from(bytes), words);
    let error = serde_json::from_value::<Filter<V>>(bytes.into()).unwrap_err().to_string();
    assert!(words.iter().all(|word| error.contains(word)), "{error}");
}

fn for_each_damage(bytes: &[u8], check: impl Fn(&[u8], &[&str])) {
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

fn any_flip_or_cut_is_an_error<V: Variant>() {
    for_each_damage(&sample::<V>(), assert_all_refuse::<V>);
    assert_error(
        Filter::<V>::from_bytes(&[sample::<V>(), vec![0; 3]].concat()),
        &["3 stray bytes"],
    );
    assert_all_refuse::<V>(b"ash\nelm\n", &["not a bloomlab filter"]);
}

fn a_damaged_view_is_an_error<L: Layout>() {
    for_each_damage(&sample::<L>(), |bytes, words| assert_error(Filter::<L>::view(bytes), words));
    let huge = forged(&sample::<L>(), 16, &(1u64 << 63).to_le_bytes());
    assert_error(Filter::<L>::view(&huge), &["truncated"]);
}

fn lying_headers_are_errors<V: Variant>() {
    let refuse = |at, field: &[u8], words: &[&str]| {
        assert_all_refuse::<V>(&forged(&sample::<V>(), at, field), words);
    };
    refuse(8, &[2, 0], &["version 2", "newer"]);
    refuse(8, &[0, 0], &["corrupt", "version"]);
    refuse(10, &[5], &[&format!("expected a {} filter", V::KIND), "found a growing blocked"]);
    refuse(10, &[9], &["kind 9"]);
    refuse(11, &[2], &["corrupt", "hash"]);
    refuse(12, &0u32.to_le_bytes(), &["hashes is 0"]);
    refuse(12, &(1u32 << 31).to_le_bytes(), &["hashes is 2147483648"]);
    refuse(16, &0u64.to_le_bytes(), &["bits is 0"]);
    refuse(16, &(1u64 << 40).to_le_bytes(), &["truncated"]);
    refuse(16, &(u64::MAX - 511).to_le_bytes(), &["truncated"]);
    refuse(40, &f64::NAN.to_le_bytes(), &["rate is NaN"]);
    refuse(40, &0f64.to_le_bytes(), &["rate is 0"]);
    refuse(48, &[1], &["reserved"]);
}

#[test]
fn bits_past_the_end_are_an_error() {
    let bytes = ClassicFilter::builder().exact(100, 3).build().unwrap().to_bytes();
    assert!(ClassicFilter::from_bytes(&forged(&bytes, 64 + 12, &[0x08])).is_ok());
    for (at, byte) in [(64 + 12, 0x10), (64 + 63, 0x01)] {
        assert_all_refuse::<Classic>(&forged(&bytes, at, &[byte]), &["past the end"]);
        assert_error(ClassicFilter::view(&forged(&bytes, at, &[byte])), &["past the end"]);
    }
}

#[test]
fn counters_that_no_filter_has_are_errors() {
    // One line: its bits at 64, its depth of 1 at 128, and its one digit at 129.
    let bytes = filled::<Counting>(1, 0.01, &[7, 7]).to_bytes();
    assert_all_refuse::<Counting>(&forged(&bytes, 128, &[65]), &["more than 64 digits"]);
    assert_all_refuse::<Counting>(&forged(&bytes, 128, &[64]), &["truncated"]);
    assert_all_refuse::<Counting>(&forged(&bytes, 129, &[0; 64]), &["contradict"]);
    assert_all_refuse::<Counting>(&forged(&bytes, 64, &[0; 64]), &["contradict"]);
}

fn a_damaged_growing_filter_is_an_error<L: Layout>() {
    let mut filter = Growing::<L>::new(64, 0.01).unwrap();
    filter.insert_many(&random(0..100)).unwrap();
    let bytes = filter.to_bytes();
    for_each_damage(&bytes, |bytes, words| assert_error(Growing::<L>::from_bytes(bytes), words));
    for (at, value, words) in [
        (64, 0, "0 stages"),
        (64, 65, "65 stages"),
        (72, 65, "contradict"),
        (24, 1, "contradict"),
        (32, 65, "contradict"),
    ] {
        assert_error(Growing::<L>::from_bytes(&forged(&bytes, at, &[value])), &[words]);
    }

    // The second stage's header, with its own checksum made good too.
    let stage = bytes.windows(8).rposition(|magic| magic == b"BLOOMLAB").unwrap();
    let full = forged(&bytes, 72, &[0]);
    for (at, value) in [(24, 1), (32, 0), (32, 1000), (40, 0.01f64.to_bits())] {
        let header = forged(&full[stage..], at, &value.to_le_bytes());
        let outcome = Growing::<L>::from_bytes(&forged(&full, stage, &header[..64]));
        assert_error(outcome, &["contradict"]);
    }
}

fn a_failed_write_is_an_error<V: Variant>() {
    let filter = filled::<V>(1000, 0.01, &["a"]);
    assert!(matches!(filter.write_to(&mut [0; 500][..]), Err(Error::Io(_))));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("no/such");
    for error in [filter.save(&path).unwrap_err(), Filter::<V>::load(&path).unwrap_err()] {
        assert!(error.to_string().starts_with(&format!("{}: ", path.display())), "{error}");
        assert!(matches!(error, Error::Io(error) if error.kind() == io::ErrorKind::NotFound));
    }
}

fn a_failed_read_is_an_error<V: Variant>() {
    struct Broken;

    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            // An error with a cause of its own.
            Err(io::Error::other(
                std::ffi::CString::new([0xff]).unwrap().into_string().unwrap_err(),
            ))
        }
    }

    let error = Filter::<V>::read_from(sample::<V>()[..100].chain(Broken)).unwrap_err();
    assert!(matches!(error, Error::Io(_)) && error.source().is_some(), "{error:?}");
}
