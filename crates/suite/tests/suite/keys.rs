//! The encodings of keys. Stored filters rest on every value here: none may ever change.

use std::borrow::Cow;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::{rc::Rc, sync::Arc};

use crate::support::*;

#[track_caller]
fn assert_digests(expected: u64, keys: &[&dyn Key]) {
    for (i, key) in keys.iter().enumerate() {
        assert_eq!(key.digest(), expected, "key number {i}");
    }
}

#[test]
fn text_and_bytes_are_their_xxh3() {
    assert_digests(0x2d06_8005_38d3_94c2, &[&"", &b"", &Vec::<u8>::new()]);
    assert_digests(0xe6c6_32b6_1e96_4e1f, &[&"a", &'a', b"a", &String::from("a"), &vec![97u8]]);
    let (boxed, rc, arc) =
        (Box::<str>::from("é"), Rc::<str>::from("é"), Arc::<[u8]>::from([0xc3, 0xa9]));
    assert_digests(0xf794_0a00_6cf1_0cb3, &[&'é', &boxed, &rc, &arc, &Cow::from("é"), &&mut "é"]);
}

#[test]
fn integers_are_their_value() {
    assert_digests(5, &[&5u8, &5u16, &5u32, &5u64, &5u128, &5usize]);
    assert_digests(5, &[&5i8, &5i16, &5i32, &5i64, &5i128, &5isize]);
    assert_digests(u64::MAX - 1, &[&-2i8, &-2i16, &-2i32, &-2i64, &-2i128, &-2isize]);
    assert_digests(1 << 63, &[&(1u128 << 63), &(1i128 << 63), &i64::MIN]);
    assert_digests(1, &[&true]);
    assert_digests(0x0cfb_aea7_4a8c_c0e5, &[&(1u128 << 64), &(1i128 << 64)]);
    assert_digests(0x2d30_09ac_d698_7c6f, &[&i128::MIN]);
}

#[test]
fn an_address_is_its_integer() {
    let (v4, v6) = (Ipv4Addr::new(192, 0, 2, 1), Ipv6Addr::new(0, 0, 0, 1, 0, 0, 0, 0));
    assert_digests(0xc000_0201, &[&v4, &IpAddr::V4(v4), &v4.to_ipv6_mapped()]);
    assert_digests(0x0cfb_aea7_4a8c_c0e5, &[&v6, &IpAddr::V6(v6)]);
}

#[test]
fn sequences_are_framed() {
    assert_digests(0x23d7_3d8c_cc15_4663, &[&("ab", "c"), &["ab", "c"], &vec!["ab", "c"]]);
    assert_digests(0xee83_a3aa_e03e_5b0a, &[&("a", "bc")]);
    assert_digests(0xa9dc_0caa_9e9f_779f, &[&(1, 2, 3, 4, 5, 6), &[1u16, 2, 3, 4, 5, 6]]);
    assert_digests(0x3b58_f3e9_9537_29ab, &[&((1, 2), 3)]);
    assert_digests(0x6ca7_f978_e158_28a6, &[&(1,)]);
}
