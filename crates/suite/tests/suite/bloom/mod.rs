//! Tests that hold for the Bloom filters of fixed capacity, but not for the quotient filter.

use super::Filter;
use super::every::assert_works;
use crate::support::*;

#[test]
fn the_limits_of_a_bitmap_are_named() {
    assert_error(Filter::new(10, 5e-324), &["1.08e-18"]);
    assert_error(Filter::new(10_000_000, 1e-12), &["1.08e-12"]);
    assert_error(Filter::builder().exact(0, 8).build(), &["at least"]);
    assert_error(Filter::builder().exact(512, 0).build(), &["to 128"]);
    assert_error(Filter::builder().exact(512, 8).rate(1e-15).build(), &["bits is 512", "one key"]);
    assert_error(Filter::builder().exact(1 << 63, 8).build(), &["cannot allocate"]);
}

#[test]
fn the_most_extreme_bitmaps_work() {
    let builder = Filter::builder;
    for builder in [
        builder().capacity(1).rate(2e-19),
        builder().capacity(u64::MAX).memory_bytes(1 << 16),
        builder().exact(512, 128),
    ] {
        assert_works(builder.build().unwrap());
    }
}

#[test]
fn any_two_give_the_third() {
    let builder = Filter::builder;
    for (capacity, rate) in [(100_000, 0.1), (1_000_000, 0.01), (1 << 36, 1e-6), (1_000_000, 1e-12)]
    {
        let plan = builder().capacity(capacity).rate(rate).plan().unwrap();
        assert_eq!((plan.capacity, plan.rate), (capacity, rate));
        let most = builder().memory_bytes(plan.memory_bytes).rate(rate).plan().unwrap();
        assert!(
            (capacity..capacity + capacity / 200).contains(&most.capacity),
            "{plan:?} {most:?}"
        );
        let exact = builder().exact(plan.bits, plan.hashes).rate(rate).plan().unwrap();
        assert!((capacity..capacity + capacity / 200).contains(&exact.capacity), "{exact:?}");
        let least = builder().memory_bytes(plan.memory_bytes).capacity(capacity).plan().unwrap();
        // A counting filter is planned with its map at its largest, which a sparser bitmap avoids.
        let lowest = if Filter::KIND == Kind::Counting { 0.2 } else { 0.85 };
        assert!((lowest..1.01).contains(&(least.rate / rate)), "{plan:?} {least:?}");
    }
}

#[test]
fn a_full_filter_has_usable_statistics() {
    for (capacity, rate) in [(100, 0.01), (3, 0.5), (100, 0.8), (1000, 0.9), (1000, 0.999)] {
        let health = filled::<Filter>(capacity, rate, &random(0..100_000)).health();
        assert_eq!((health.fill, health.current_rate), (1.0, 1.0));
        assert!((1..100_000).contains(&health.estimated_len), "{health:?}");
        assert!(health.over_capacity || rate > 0.8, "{capacity} at {rate}: {health:?}");
    }
}
