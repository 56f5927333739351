//! Damaged and hostile files get an error from every loader.

use std::error::Error as _;
use std::io::{self, Read};

use super::*;
use crate::damage::*;

#[test]
fn any_flip_or_cut_is_an_error() {
    for_each_damage(&sample::<Filter>(), assert_all_refuse::<Filter>);
    assert_error(
        Filter::from_bytes(&[sample::<Filter>(), vec![0; 3]].concat()),
        &["3 stray bytes"],
    );
    assert_all_refuse::<Filter>(b"ash\nelm\n", &["not a bloomlab filter"]);
}

#[test]
fn lying_headers_are_errors() {
    let refuse = |at, field: &[u8], words: &[&str]| {
        assert_all_refuse::<Filter>(&forged(&sample::<Filter>(), at, field), words);
    };
    refuse(8, &[3, 0], &["version 3", "newer"]);
    let other_version = if Filter::KIND == Kind::Quotient { 1 } else { 2 };
    refuse(8, &[other_version, 0], &["corrupt", "version"]);
    refuse(8, &[0, 0], &["corrupt", "version"]);
    refuse(
        8,
        &[1, 0, 5],
        &[&format!("expected a {} filter", Filter::KIND), "found a growing blocked"],
    );
    refuse(10, &[9], &["kind 9"]);
    refuse(11, &[2], &["corrupt", "hash"]);
    refuse(12, &0u32.to_le_bytes(), &["hashes is 0"]);
    refuse(12, &(1u32 << 31).to_le_bytes(), &["hashes is 2147483648"]);
    refuse(16, &0u64.to_le_bytes(), &["bits is 0"]);
    refuse(16, &(1u64 << 40).to_le_bytes(), &["truncated"]);
    refuse(16, &(u64::MAX - 511).to_le_bytes(), &["the filter is"]);
    refuse(40, &f64::NAN.to_le_bytes(), &["rate is NaN"]);
    refuse(40, &0f64.to_le_bytes(), &["rate is 0"]);
    refuse(48, &[1], &["reserved"]);
}

#[test]
fn a_failed_write_is_an_error() {
    let filter = filled::<Filter>(1000, 0.01, &["a"]);
    assert!(matches!(filter.write_to(&mut [0; 500][..]), Err(Error::Io(_))));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("no/such");
    for error in [filter.save(&path).unwrap_err(), Filter::load(&path).unwrap_err()] {
        assert!(error.to_string().starts_with(&format!("{}: ", path.display())), "{error}");
        assert!(matches!(error, Error::Io(error) if error.kind() == io::ErrorKind::NotFound));
    }
}

#[test]
fn a_failed_read_is_an_error() {
    struct Broken;

    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            // An error with a cause of its own.
            Err(io::Error::other(
                std::ffi::CString::new([0xff]).unwrap().into_string().unwrap_err(),
            ))
        }
    }

    let error = Filter::read_from(sample::<Filter>()[..100].chain(Broken)).unwrap_err();
    assert!(matches!(error, Error::Io(_)) && error.source().is_some(), "{error:?}");
}
