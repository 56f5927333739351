//! Every subject, in the order of charts and tables.
//!
//! Colours are from the Okabe-Ito and Tol palettes, which stay apart under colour blindness.

use bloomlab_blocked::Blocked;
use bloomlab_classic::Classic;
use bloomlab_core::{Filter, Growing, Shared};
use bloomlab_counting::CountingFilter;

use super::{Family, Role, Subject, floor, make, peers};
use crate::results::Mode::{Batch, Parallel, Single};

const PEER: Subject = Subject {
    name: "",
    family: Family::Classic,
    role: Role::Filter,
    ours: false,
    sizes_by_rate: true,
    least_rate: 0.0,
    slow: false,
    modes: &[Single],
    colour: 0x888888,
    dependency: "",
    constructor: "",
    make: None,
};
const OURS: Subject = Subject { ours: true, modes: &[Single, Batch, Parallel], ..PEER };
const BOOST: Subject =
    Subject { modes: &[Single, Batch], dependency: "#include <boost/bloom.hpp>  // C++", ..PEER };

#[cfg(feature = "boost")]
const fn boost<const LAYOUT: u32>() -> Option<super::Make> {
    Some(make::<super::boost::Boost<LAYOUT>>)
}

#[cfg(not(feature = "boost"))]
const fn boost<const LAYOUT: u32>() -> Option<super::Make> {
    None
}

/// Every subject, those left out of this build too: their results can still be drawn.
pub static ALL: &[Subject] = &[
    Subject {
        name: "blocked",
        family: Family::Blocked,
        colour: 0x1482d2,
        dependency: r#"bloomlab-blocked = { path = "../bloomlab/crates/blocked" }"#,
        constructor: "bloomlab_blocked::BlockedFilter::new({n}, {p})?",
        make: Some(make::<Filter<Blocked>>),
        ..OURS
    },
    Subject {
        name: "classic",
        colour: 0xd55e00,
        dependency: r#"bloomlab-classic = { path = "../bloomlab/crates/classic" }"#,
        constructor: "bloomlab_classic::ClassicFilter::new({n}, {p})?",
        make: Some(make::<Filter<Classic>>),
        ..OURS
    },
    Subject {
        name: "counting",
        family: Family::Counting,
        colour: 0x009e73,
        dependency: r#"bloomlab-counting = { path = "../bloomlab/crates/counting" }"#,
        constructor: "bloomlab_counting::CountingFilter::new({n}, {p})?",
        make: Some(make::<CountingFilter>),
        ..OURS
    },
    Subject {
        name: "growing-blocked",
        family: Family::Blocked,
        role: Role::Growing,
        modes: &[Single, Batch],
        colour: 0x56b4e9,
        make: Some(make::<Growing<Blocked>>),
        ..OURS
    },
    Subject {
        name: "growing-classic",
        role: Role::Growing,
        modes: &[Single, Batch],
        colour: 0xee8866,
        make: Some(make::<Growing<Classic>>),
        ..OURS
    },
    Subject {
        name: "shared-blocked",
        family: Family::Blocked,
        role: Role::Shared,
        colour: 0x33bbee,
        make: Some(make::<Shared<Blocked>>),
        ..OURS
    },
    Subject {
        name: "shared-classic",
        role: Role::Shared,
        slow: true,
        colour: 0xf2b134,
        make: Some(make::<Shared<Classic>>),
        ..OURS
    },
    Subject {
        name: "sbbf",
        family: Family::Blocked,
        sizes_by_rate: false,
        colour: 0xe69f00,
        dependency: "sbbf-rs-safe = \"0.3\"\nxxhash-rust = { version = \"0.8\", features = [\"xxh3\"] }",
        constructor: "sbbf_rs_safe::Filter::new(1, {bits})  // insert_hash(xxh3_64(key))",
        make: Some(make::<peers::Sbbf>),
        ..PEER
    },
    Subject {
        name: "boost-multiblock32",
        family: Family::Blocked,
        colour: 0xaa4499,
        constructor: "boost::bloom::filter<Key, {k}, boost::bloom::fast_multiblock32<8>>({n}, {p})",
        make: boost::<32>(),
        ..BOOST
    },
    Subject {
        name: "boost-multiblock64",
        family: Family::Blocked,
        colour: 0x999933,
        constructor: "boost::bloom::filter<Key, {k}, boost::bloom::fast_multiblock64<8>>({n}, {p})",
        make: boost::<64>(),
        ..BOOST
    },
    Subject {
        name: "boost-classic",
        colour: 0x8866dd,
        constructor: "boost::bloom::filter<Key, {k}>({n}, {p})",
        make: boost::<1>(),
        ..BOOST
    },
    Subject {
        name: "fastbloom",
        slow: true,
        colour: 0x77aadd,
        dependency: r#"fastbloom = "0.17""#,
        constructor: "fastbloom::BloomFilter::with_false_pos({p}).expected_items({n})",
        make: Some(make::<fastbloom::BloomFilter>),
        ..PEER
    },
    Subject {
        name: "fastbloom-foldhash",
        colour: 0x44aa99,
        dependency: "fastbloom = \"0.17\"\nfoldhash = \"0.2\"",
        constructor: "fastbloom::BloomFilter::with_false_pos({p}).hasher(foldhash::fast::FixedState::default()).expected_items({n})",
        make: Some(make::<fastbloom::BloomFilter<peers::Foldhash>>),
        ..PEER
    },
    Subject {
        name: "fastbloom-atomic",
        role: Role::Shared,
        modes: &[Single, Parallel],
        colour: 0xaa4466,
        make: Some(make::<fastbloom::AtomicBloomFilter<peers::Foldhash>>),
        ..PEER
    },
    Subject {
        name: "bloomfilter",
        slow: true,
        colour: 0xccbb44,
        dependency: r#"bloomfilter = "3""#,
        constructor: "bloomfilter::Bloom::new_for_fp_rate({n}, {p})?",
        make: Some(make::<peers::Bloomfilter>),
        ..PEER
    },
    Subject {
        name: "xorf",
        role: Role::Static,
        sizes_by_rate: false,
        slow: true,
        least_rate: 2.4e-10,
        colour: 0xcc79a7,
        make: Some(make::<peers::Fuse>),
        ..PEER
    },
    Subject {
        name: "fastbloom-rs",
        family: Family::Counting,
        slow: true,
        colour: 0xee6677,
        dependency: r#"fastbloom-rs = "0.5""#,
        constructor: "fastbloom_rs::FilterBuilder::new({n}, {p}).build_counting_bloom_filter()  // it loses keys once a count passes 15",
        make: Some(make::<fastbloom_rs::CountingBloomFilter>),
        ..PEER
    },
    Subject {
        name: "qfilter",
        family: Family::Counting,
        slow: true,
        colour: 0x6677dd,
        dependency: r#"qfilter = "0.3""#,
        constructor: "qfilter::Filter::new({n}, {p})?  // timed with insert_fingerprint(true, xxh3_64(key)); its plain insert skips keys that test present",
        make: Some(make::<qfilter::Filter>),
        ..PEER
    },
    Subject {
        name: "cuckoofilter",
        family: Family::Counting,
        sizes_by_rate: false,
        slow: true,
        least_rate: 0.015,
        colour: 0xddaa33,
        dependency: r#"cuckoofilter = "0.5""#,
        constructor: "cuckoofilter::CuckooFilter::<YourHasher>::with_capacity({n} * 21 / 20)  // timed with foldhash; it loses keys that are inserted many times",
        make: Some(make::<peers::Cuckoo>),
        ..PEER
    },
    Subject {
        name: "hash-set",
        family: Family::Counting,
        role: Role::Exact,
        sizes_by_rate: false,
        slow: true,
        colour: 0xaa7755,
        dependency: r#"hashbrown = "0.17""#,
        constructor: "hashbrown::HashSet::with_capacity({n})",
        make: Some(make::<peers::ExactSet>),
        ..PEER
    },
    Subject {
        name: "floor",
        family: Family::Blocked,
        role: Role::Floor,
        sizes_by_rate: false,
        modes: &[Batch],
        make: Some(make::<floor::Floor>),
        ..PEER
    },
];
