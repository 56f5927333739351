//! Saving, loading and viewing sound files.

use std::io::{self, Read};

use super::*;
use crate::files::{golden, golden_keys};

/// Hands out a few bytes at a time, with interruptions, as a socket may.
struct Trickle<'a>(&'a [u8], bool);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1 = !self.1;
        if self.1 {
            Err(io::ErrorKind::Interrupted.into())
        } else {
            (&mut self.0).take(7).read(buffer)
        }
    }
}

#[test]
fn every_way_out_and_in_agrees() {
    let filter = filled::<Filter>(30_000, 0.01, &[random(0..30_000), vec![1; 300]].concat());
    let (folder, bytes) = (tempfile::tempdir().unwrap(), filter.to_bytes());
    let path = folder.path().join("filter");
    std::fs::write(&path, "an older file").unwrap();
    filter.save(&path).unwrap();
    assert!(std::fs::read(&path).unwrap() == bytes);
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
    assert_eq!(Kind::of(&bytes).unwrap(), Filter::KIND);

    assert_eq!(Filter::load(&path).unwrap(), filter);
    assert_eq!(Filter::from_bytes(&bytes).unwrap(), filter);
    let json = serde_json::to_string(&filter).unwrap();
    assert_eq!(serde_json::from_str::<Filter>(&json).unwrap(), filter);

    let mut stream = Vec::new();
    filter.write_to(&mut stream).unwrap();
    filter.write_to(&mut stream).unwrap();
    let mut reader = Trickle(&stream, false);
    assert_eq!(Filter::read_from(&mut reader).unwrap(), filter);
    assert!(reader.0 == bytes, "it reads one filter and no more");
}

#[test]
fn the_bytes_do_not_depend_on_order() {
    let mut keys = random(0..3000).repeat(6);
    let interleaved = filled::<Filter>(3000, 0.01, &keys).to_bytes();
    keys.sort();
    assert!(filled::<Filter>(3000, 0.01, &keys).to_bytes() == interleaved);
}

#[test]
fn a_large_filter_streams_in() {
    let filter = filled::<Filter>(8_000_000, 0.01, &random(0..100_000));
    assert_eq!(Filter::read_from(&filter.to_bytes()[..]).unwrap(), filter);
}

#[test]
fn the_golden_file_reads_and_is_rewritten() {
    let mut built = Filter::builder().capacity(250).rate(1e-4).seed(42).build().unwrap();
    built.extend(golden_keys());
    assert!(built.to_bytes() == golden(Filter::KIND));
    assert_eq!(Filter::from_bytes(&golden(Filter::KIND)).unwrap(), built);
}
