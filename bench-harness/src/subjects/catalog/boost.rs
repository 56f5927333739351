//! Boost.Bloom's filters. The multiblock ones are its smallest blocked settings, and the wide ones,
//! which read a single block at any rate, its fastest at low rates.

use crate::subjects::request::Mode::{Batch, Single};
use crate::subjects::subject::{Job, Library, Make, Subject, USUAL};

const BOOST: Subject =
    Subject { job: Job::Speed, modes: &[Single, Batch], library: Library::Boost, ..USUAL };
const WIDE: Subject =
    Subject { highest_rate: 1e-3, most_bits: |bound| 16.0 * (bound / 12.0).exp2(), ..BOOST };

/// `LAYOUT` is a value of the enum `Layout` in `boost.cpp`.
const fn layout<const LAYOUT: u32>() -> Option<Make> {
    #[cfg(feature = "boost")]
    return crate::subjects::subject::made_by::<crate::subjects::boost::Boost<LAYOUT>>();
    #[cfg(not(feature = "boost"))]
    None
}

pub(super) static SUBJECTS: &[Subject] = &[
    Subject {
        name: "boost-classic",
        job: Job::Memory,
        colour: 0xb08968,
        constructor: "boost::bloom::filter<Key, {k}>({n}, {p})",
        make: layout::<0>(),
        ..BOOST
    },
    Subject {
        name: "boost-multiblock32",
        colour: 0x7b6fa8,
        constructor: "boost::bloom::filter<Key, {k}, boost::bloom::fast_multiblock32<8>>({n}, {p})",
        make: layout::<1>(),
        ..BOOST
    },
    Subject {
        name: "boost-multiblock64",
        colour: 0xb07aa1,
        constructor: "boost::bloom::filter<Key, {k}, boost::bloom::fast_multiblock64<8>>({n}, {p})",
        make: layout::<2>(),
        ..BOOST
    },
    Subject {
        name: "boost-wide32",
        colour: 0x6b8e3d,
        constructor: "boost::bloom::filter<Key, 1, boost::bloom::fast_multiblock32<16>>({n}, {p})",
        make: layout::<3>(),
        ..WIDE
    },
    Subject {
        name: "boost-wide64",
        colour: 0xb8a030,
        constructor: "boost::bloom::filter<Key, 1, boost::bloom::fast_multiblock64<16>>({n}, {p})",
        make: layout::<4>(),
        ..WIDE
    },
];
