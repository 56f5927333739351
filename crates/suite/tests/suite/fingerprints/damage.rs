//! Files with good checksums that break one of the filter's rules.

use super::oracle::{Body, bin_of};
use super::*;
use crate::damage::{assert_all_refuse, forged};

/// Three bins of six planes, stored at half that size: two bins of seven planes, of which
/// fingerprints reach only the lower half of the second.
const RANGE: u64 = 3 * 64 * 64;
const WIDTH: u64 = 7;
const SECOND_BIN: u64 = 64 << WIDTH;

/// The first bin is full, with ten copies of 0 and the multiples of 100; 5700 to 6000 have spilled.
fn sound() -> Body {
    let mut oracle = Oracle::like(&Filter::builder().exact(3 * 512, 6).build().unwrap());
    oracle.counts = (1..=60).map(|i| (100 * i, 1)).chain([(0, 10), (SECOND_BIN, 9)]).collect();
    oracle.body(WIDTH)
}

fn file(body: &Body) -> Vec<u8> {
    let empty = Filter::builder().exact(3 * 512, 6).build().unwrap().to_bytes();
    forged(&[&empty[..64], &body.to_bytes(), &[0; 8]].concat(), 0, &[])
}

#[track_caller]
fn refuse(damage: impl FnOnce(&mut Body), cause: &str) {
    let mut body = sound();
    damage(&mut body);
    assert_all_refuse::<Filter>(&file(&body), &["corrupt", cause]);
}

#[test]
fn the_undamaged_file_loads() {
    assert!(Filter::from_bytes(&file(&sound())).unwrap().to_bytes() == file(&sound()));
}

#[test]
fn bins_that_break_a_rule_are_errors() {
    let second = |fingerprints: &[u64]| {
        let bin = bin_of(fingerprints, WIDTH);
        |body: &mut Body| body.bins[1] = bin
    };
    refuse(|body| body.bins[0][0] ^= 1 << 63, "bin 0 has more or fewer runs");
    refuse(|body| body.bins[1][1] = 0, "bin 1 has more or fewer runs");
    refuse(|body| body.bins[1][8] |= 1 << 8, "empty slot");
    refuse(second(&[SECOND_BIN + 64, SECOND_BIN + 63]), "out of order");
    refuse(second(&[SECOND_BIN; 9]), "too many copies");
    refuse(second(&[RANGE]), "out of range");
    refuse(|body| body.bins.push(vec![1]), "past its last bin");
    refuse(|body| body.width = 9, "9 bits are too wide");
    refuse(|body| body.width = 1 << 32 | WIDTH, "too wide");
}

#[test]
fn a_spare_that_breaks_a_rule_is_an_error() {
    refuse(|body| body.spare.swap(0, 1), "spare is out of order");
    refuse(|body| body.spare[0] = 5599, "belongs in bin 0");
    refuse(|body| body.spare.push(SECOND_BIN + 1), "belongs in bin 1");
    refuse(|body| body.spare.push(RANGE), "out of range");
    refuse(|body| body.spare = vec![5600; 8], "too many copies");
}

#[test]
fn counts_that_break_a_rule_are_errors() {
    refuse(|body| body.counts.swap(0, 1), "counts are out of order");
    refuse(|body| body.counts[1][0] = 0, "counts are out of order");
    refuse(|body| body.counts[0][0] = 100, "needs none");
    refuse(|body| body.counts[1][0] = u64::MAX, "needs none");
    refuse(|body| body.counts[0][1] = 0, "count of 0");
    refuse(|body| body.counts[0][1] = u64::MAX - 7, "out of range");
}

#[test]
fn no_length_is_trusted() {
    let bytes = Filter::new(10, 0.01).unwrap().to_bytes();
    for list in [bytes.len() - 24, bytes.len() - 16] {
        let lying = forged(&bytes, list, &(1u64 << 60).to_le_bytes());
        assert_all_refuse::<Filter>(&lying, &["truncated"]);
    }
    // A small file of a vast filter, which claims to be at its largest.
    let lying = forged(&growing(1 << 45, 0.01).to_bytes(), 64, &[0]);
    assert_all_refuse::<Filter>(&lying, &["truncated"]);
}
