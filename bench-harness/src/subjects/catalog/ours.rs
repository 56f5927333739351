//! bloomlab's filters.

use bloomlab_blocked::{BlockedFilter, GrowingBlockedFilter, SharedBlockedFilter};
use bloomlab_classic::{ClassicFilter, GrowingClassicFilter, SharedClassicFilter};
use bloomlab_counting::CountingFilter;
use bloomlab_quotient::QuotientFilter;

use crate::subjects::expiring::Expiring;
use crate::subjects::ours::growing_quotient;
use crate::subjects::request::Mode::{Batch, Parallel, Single};
use crate::subjects::subject::Library::Ours;
use crate::subjects::subject::{Job, Subject, USUAL, made_by};

const VARIANT: Subject =
    Subject { ours: true, saves: true, modes: &[Single, Batch, Parallel], ..USUAL };
const SHARED: Subject = Subject { job: Job::Sharing, saves: false, ..VARIANT };
const GROWING: Subject = Subject {
    job: Job::Growing,
    modes: &[Single, Batch],
    most_bits: |bound| 6.0 * (bound + 6.0),
    ..VARIANT
};

/// The catalog's `plan` for a filter that has a builder.
macro_rules! planned_by {
    ($filter:ty) => {
        Some(|it| Ok(<$filter>::builder().capacity(it.capacity).rate(it.rate).plan()?.memory_bytes))
    };
}

pub(super) static SUBJECTS: &[Subject] = &[
    Subject {
        name: "blocked",
        job: Job::Speed,
        colour: 0x0072d2,
        library: Ours("blocked"),
        constructor: "bloomlab_blocked::BlockedFilter::new({n}, {p})?",
        plan: planned_by!(BlockedFilter),
        make: made_by::<BlockedFilter>(),
        ..VARIANT
    },
    Subject {
        name: "classic",
        job: Job::Memory,
        colour: 0xe05a00,
        library: Ours("classic"),
        constructor: "bloomlab_classic::ClassicFilter::new({n}, {p})?",
        plan: planned_by!(ClassicFilter),
        make: made_by::<ClassicFilter>(),
        ..VARIANT
    },
    Subject {
        name: "counting",
        job: Job::Deleting,
        deletes: true,
        colour: 0x009e73,
        library: Ours("counting"),
        constructor: "bloomlab_counting::CountingFilter::new({n}, {p})?",
        plan: planned_by!(CountingFilter),
        most_bits: |bound| 5.0 * bound + 10.0,
        make: made_by::<CountingFilter>(),
        ..VARIANT
    },
    Subject {
        name: "quotient",
        job: Job::Deleting,
        deletes: true,
        colour: 0xd0268c,
        library: Ours("quotient"),
        constructor: "bloomlab_quotient::QuotientFilter::new({n}, {p})?",
        plan: planned_by!(QuotientFilter),
        most_bits: |bound| 1.2 * bound + 6.0,
        make: made_by::<QuotientFilter>(),
        ..VARIANT
    },
    Subject {
        name: "growing-blocked",
        colour: 0x2bb0e8,
        library: Ours("blocked"),
        constructor: "bloomlab_blocked::GrowingBlockedFilter::new(1000, {p})?",
        make: made_by::<GrowingBlockedFilter>(),
        ..GROWING
    },
    Subject {
        name: "growing-classic",
        minor: true,
        colour: 0xf58a4b,
        library: Ours("classic"),
        constructor: "bloomlab_classic::GrowingClassicFilter::new(1000, {p})?",
        make: made_by::<GrowingClassicFilter>(),
        ..GROWING
    },
    Subject {
        name: "growing-quotient",
        deletes: true,
        colour: 0xf07fc0,
        library: Ours("quotient"),
        constructor: "bloomlab_quotient::QuotientFilter::builder().capacity(10_000_000_000).rate({p}).initial_capacity(1000).build()?",
        make: Some(growing_quotient),
        ..GROWING
    },
    Subject {
        name: "shared-blocked",
        colour: 0x6a4fe0,
        library: Ours("blocked"),
        constructor: "bloomlab_blocked::SharedBlockedFilter::new({n}, {p})?",
        make: made_by::<SharedBlockedFilter>(),
        ..SHARED
    },
    Subject {
        name: "shared-classic",
        minor: true,
        colour: 0xc73a1d,
        library: Ours("classic"),
        constructor: "bloomlab_classic::SharedClassicFilter::new({n}, {p})?",
        make: made_by::<SharedClassicFilter>(),
        ..SHARED
    },
    Subject {
        name: "expiring-blocked",
        job: Job::Expiring,
        modes: &[Single, Batch],
        colour: 0xe0a100,
        library: Ours("blocked"),
        constructor: "bloomlab_blocked::ExpiringBlockedFilter::new({n} / 7 + 1, 7, {p})?  // call rotate() to start a generation",
        most_bits: |bound| 1.7 * (bound + 3.0) + 1.0,
        make: made_by::<Expiring>(),
        ..VARIANT
    },
];
