//! The encodings of keys. Stored filters rest on every value here: none may ever change.

use std::borrow::Cow;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4};
use std::num::NonZero;
use std::path::Path;
use std::{rc::Rc, sync::Arc};

use bloomlab::Hashed;
use xxhash_rust::xxh3::xxh3_64;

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

#[test]
fn options_non_zeros_and_socket_addresses_are_made_of_their_parts() {
    assert_digests(5, &[&NonZero::new(5u8).unwrap(), &NonZero::new(5i128).unwrap()]);
    assert_digests((1, "a").digest(), &[&Some("a"), &Some(b"a")]);
    assert_digests((0,).digest(), &[&None::<u8>, &None::<&str>]);
    assert_ne!(Some(None::<u8>).digest(), None::<u8>.digest());
    let parse = |text: &str| text.parse::<SocketAddr>().unwrap();
    let (v4, mapped) = (parse("192.0.2.1:80"), parse("[::ffff:192.0.2.1]:80"));
    let v4_only = SocketAddrV4::new(Ipv4Addr::new(192, 0, 2, 1), 80);
    assert_digests((0xc000_0201u32, 80).digest(), &[&v4, &mapped, &v4_only]);
}

#[test]
fn a_hashed_value_chains_what_it_writes_whatever_the_widths() {
    #[derive(Hash)]
    struct Visit<User>(User, i8);

    let link = |so_far: u64, part: u64| xxh3_64(&[so_far, part].map(u64::to_le_bytes).concat());
    let expected = link(link(0, 7), u64::MAX);
    assert_digests(expected, &[&Hashed(Visit(7u8, -1)), &Hashed(&Visit(7usize, -1))]);
    // A slice writes its length, and then its bytes.
    assert_digests(link(link(0, 1), "a".digest()), &[&Hashed(&b"a"[..]), &Hashed(vec![97u8])]);
    assert_eq!(Hashed(Path::new("a//b/")).digest(), Hashed(Path::new("a/b")).digest());
}

#[test]
fn the_rate_holds_on_hashed_values() {
    let value = |i: u64| Hashed((i % 300, (i / 300) << 32, "page"));
    let filter: BlockedFilter = filled(50_000, 0.01, &(0..50_000).map(value).collect::<Vec<_>>());
    assert_holds(hits(&filter, (50_000..250_000).map(value)), 200_000, 0.01, "tuples");
}
