//! The other Rust libraries, and the floor. `Cargo.toml` pins the versions given here.

use crate::subjects::floor::Floor;
use crate::subjects::peers;
use crate::subjects::request::Mode::{Batch, Parallel, Single};
use crate::subjects::subject::Library::Crates;
use crate::subjects::subject::{Job, Role, Subject, USUAL, made_by};

const FASTBLOOM: (&str, &str) = ("fastbloom", "0.17.0");
const FOLDHASH: (&str, &str) = ("foldhash", "0.2");

/// Their tables are powers of two, so they may be half empty.
const TABLE: Subject =
    Subject { job: Job::Deleting, deletes: true, most_bits: |bound| 2.1 * (bound + 4.0), ..USUAL };
const QFILTER: Subject = Subject { library: Crates(&[("qfilter", "0.3.1")]), ..TABLE };
const GROWABLE: Subject = Subject {
    job: Job::Growing,
    library: Crates(&[("growable-bloom-filter", "2.1.1")]),
    most_bits: |bound| 6.0 * (bound + 6.0),
    ..USUAL
};
const HASH_SET: Subject = Subject {
    role: Role::Exact,
    sizes_by_rate: false,
    library: Crates(&[("hashbrown", "0.17.2")]),
    most_bits: |_| 165.0,
    ..TABLE
};

pub(super) static SUBJECTS: &[Subject] = &[
    Subject {
        name: "sbbf",
        job: Job::Speed,
        saves: true,
        sizes_by_rate: false,
        colour: 0x5f8f9c,
        library: Crates(&[("sbbf-rs-safe", "0.3.2")]),
        constructor: "sbbf_rs_safe::Filter::new(1, {bits})  // timed with insert_hash(xxh3_64(key))",
        most_bits: |bound| (2.4 * (bound / 4.0).exp2()).clamp(12.0, 1e4),
        make: made_by::<peers::Sbbf>(),
        ..USUAL
    },
    Subject {
        name: "fastbloom",
        minor: true,
        colour: 0xc9a27e,
        library: Crates(&[FASTBLOOM]),
        constructor: "fastbloom::BloomFilter::with_false_pos({p}).expected_items({n})",
        make: made_by::<fastbloom::BloomFilter>(),
        ..USUAL
    },
    Subject {
        name: "fastbloom-foldhash",
        colour: 0xa8645a,
        library: Crates(&[FASTBLOOM, FOLDHASH]),
        constructor: "fastbloom::BloomFilter::with_false_pos({p}).hasher(foldhash::fast::FixedState::default()).expected_items({n})",
        make: made_by::<fastbloom::BloomFilter<peers::Foldhash>>(),
        ..USUAL
    },
    Subject {
        name: "fastbloom-atomic",
        job: Job::Sharing,
        modes: &[Single, Parallel],
        colour: 0xc48b84,
        library: Crates(&[FASTBLOOM, FOLDHASH]),
        constructor: "fastbloom::AtomicBloomFilter::with_false_pos({p}).hasher(foldhash::fast::FixedState::default()).expected_items({n})",
        make: made_by::<fastbloom::AtomicBloomFilter<peers::Foldhash>>(),
        ..USUAL
    },
    Subject {
        name: "bloomfilter",
        minor: true,
        colour: 0xa9a45f,
        library: Crates(&[("bloomfilter", "3.0.2")]),
        constructor: "bloomfilter::Bloom::new_for_fp_rate({n}, {p})?",
        make: made_by::<peers::Bloomfilter>(),
        ..USUAL
    },
    Subject {
        name: "xorf",
        role: Role::Static,
        sizes_by_rate: false,
        minor: true,
        colour: 0x6f8f5c,
        library: Crates(&[("xorf", "0.13.0")]),
        constructor: "xorf::BinaryFuse8::try_from(&keys)?  // or 16 or 32, by the rate",
        // Building it takes far more than the filter itself.
        most_bits: |_| 300.0,
        make: made_by::<peers::Fuse>(),
        ..USUAL
    },
    Subject {
        name: "growable",
        colour: 0x9c8a5a,
        constructor: "growable_bloom_filter::GrowableBloom::new({p} * 0.15, 1000)",
        make: made_by::<peers::Growable<2>>(),
        ..GROWABLE
    },
    Subject {
        name: "growable-4x",
        colour: 0xb5776b,
        constructor: "growable_bloom_filter::GrowableBloomBuilder::new().desired_error_ratio({p} * 0.25).tightening_ratio(0.75).growth_factor(4).build()",
        make: made_by::<peers::Growable<4>>(),
        ..GROWABLE
    },
    Subject {
        name: "qfilter",
        colour: 0x6c7fb3,
        constructor: "qfilter::Filter::new({n}, {p})?  // timed with insert_fingerprint(true, xxh3_64(key)); its plain insert skips keys that test present",
        make: made_by::<peers::Qfilter<false>>(),
        ..QFILTER
    },
    Subject {
        name: "growing-qfilter",
        job: Job::Growing,
        colour: 0x93a1c7,
        constructor: "qfilter::Filter::new_resizeable(1000, 10_000_000_000, {p})?  // timed with insert_fingerprint(true, xxh3_64(key))",
        most_bits: |bound| 3.2 * (bound + 18.0),
        make: made_by::<peers::Qfilter<true>>(),
        ..QFILTER
    },
    Subject {
        name: "autoscale-cuckoo",
        colour: 0xb3894d,
        library: Crates(&[("autoscale_cuckoo_filter", "0.5.27"), FOLDHASH]),
        constructor: "autoscale_cuckoo_filter::CuckooFilter::<Key>::new({n} * 21 / 20, 2.0 * {p})  // timed with foldhash, without default features; it grows without bound on keys that are inserted many times",
        make: made_by::<peers::AutoscaleCuckoo>(),
        ..TABLE
    },
    Subject {
        name: "cuckoofilter",
        sizes_by_rate: false,
        minor: true,
        colour: 0xbfae7c,
        library: Crates(&[("cuckoofilter", "0.5.0"), FOLDHASH]),
        constructor: "cuckoofilter::CuckooFilter::<YourHasher>::with_capacity({n} * 21 / 20)  // timed with foldhash; it loses keys that are inserted many times",
        most_bits: |_| 17.0,
        make: made_by::<peers::Cuckoo>(),
        ..TABLE
    },
    Subject {
        name: "fastbloom-rs",
        minor: true,
        colour: 0xbd7f8f,
        library: Crates(&[("fastbloom-rs", "0.5.10")]),
        constructor: "fastbloom_rs::FilterBuilder::new({n}, {p}).build_counting_bloom_filter()  // it loses keys once a count passes 15",
        most_bits: |bound| 6.0 * bound,
        make: made_by::<fastbloom_rs::CountingBloomFilter>(),
        ..TABLE
    },
    Subject {
        name: "hash-set",
        colour: 0x77706a,
        constructor: "hashbrown::HashSet::with_capacity({n})",
        make: made_by::<peers::ExactSet<false>>(),
        ..HASH_SET
    },
    Subject {
        name: "growing-hash-set",
        job: Job::Growing,
        colour: 0x9a938c,
        constructor: "hashbrown::HashSet::new()",
        most_bits: |_| 250.0,
        make: made_by::<peers::ExactSet<true>>(),
        ..HASH_SET
    },
    Subject {
        name: "floor",
        job: Job::Speed,
        role: Role::Floor,
        sizes_by_rate: false,
        modes: &[Single, Batch],
        make: made_by::<Floor>(),
        ..USUAL
    },
];
