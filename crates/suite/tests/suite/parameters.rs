//! Sizing, and what bad parameters get.

use bloomlab_classic::Bitmap;

use crate::support::*;

for_each!(variant:
    bad_rates_are_named,
    bad_sizes_are_named,
    odd_but_valid_parameters_work,
    any_two_give_the_third,
    a_budget_is_kept,
);

fn bad_rates_are_named<V: Variant>() {
    for rate in [0.0, 1.0, 2.0, -0.1, f64::NAN, f64::INFINITY] {
        assert_error(
            Filter::<V>::new(10, rate),
            &[&format!("rate is {rate:?}"), "above 0 and below 1"],
        );
    }
    assert_error(Filter::<V>::new(10, 5e-324), &["5e-324", "capacity of 10:", "1.08e-18"]);
    assert_error(Filter::<V>::new(10_000_000, 1e-12), &["1e-12", "1.08e-12"]);
}

fn bad_sizes_are_named<V: Variant>() {
    let builder = Filter::<V>::builder;
    assert_error(builder().exact(0, 8).build(), &["bits is 0", "at least"]);
    assert_error(builder().exact(512, 0).build(), &["hashes is 0", "to 128"]);
    assert_error(builder().exact(512, 136).build(), &["hashes is 136"]);
    assert_error(builder().exact(512, 8).rate(1e-15).build(), &["bits is 512", "for one key"]);
    assert_error(builder().exact(1 << 63, 8).build(), &["cannot allocate"]);
    assert_error(builder().capacity(10).memory_bytes(63).build(), &["memory is 63", "at least"]);
    assert_error(builder().rate(0.01).memory_bytes(0).build(), &["memory is 0", "at least"]);
    assert_error(builder().capacity(10).bits_per_key(1e300).build(), &["cannot allocate"]);
    for bits in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert_error(builder().capacity(10).bits_per_key(bits).build(), &["bits per key is"]);
    }
    for capacity in [1 << 50, 1_000_000_000_000_000_000, u64::MAX] {
        assert_error(Filter::<V>::new(capacity, 0.01), &["cannot allocate", "GiB"]);
    }
    for builder in [
        builder(),
        builder().capacity(1),
        builder().rate(0.1).bits_per_key(8.0),
        builder().capacity(1).rate(0.1).memory_bytes(4096),
    ] {
        assert_error(builder.build(), &["give two of"]);
    }
}

#[test]
fn a_size_that_no_machine_has_is_still_named() {
    // An ideal filter at one half takes 1 / ln 2 bits a key.
    assert_error(ClassicFilter::new(1 << 62, 0.5), &["774541002.3 GiB"]);
    assert_error(ClassicFilter::new(1 << 30, 1e-12), &["out of reach"]);
}

/// Shards merge only if every platform and every release makes the same of the same arguments.
#[test]
fn sizing_does_not_drift() {
    fn sizes<V: Variant>() -> [(u64, u32); 6] {
        let builder = Filter::<V>::builder;
        let builders = [
            builder().capacity(100).rate(1e-6),
            builder().capacity(1_000_000).rate(0.01),
            builder().capacity(1_000_000_000).rate(1e-9),
            builder().capacity(1000).bits_per_key(64.0),
            builder().capacity(1_000_000).memory_bytes(1 << 16),
            builder().memory_bytes(1 << 30).rate(1e-4),
        ];
        builders.map(|builder| builder.plan().map(|plan| (plan.bits, plan.hashes)).unwrap())
    }
    assert_eq!(
        sizes::<Classic>(),
        [(2893, 19), (9616661, 6), (43371679812, 30), (64000, 43), (524288, 1), (8589934592, 13)]
    );
    assert_eq!(
        sizes::<Blocked>(),
        [(3072, 24), (10099712, 8), (45634703360, 32), (64000, 48), (524288, 8), (8589934592, 16)]
    );
    assert_eq!(sizes::<Counting>()[3..], [(19456, 8), (56832, 8), (2685652992, 16)]);
}

#[test]
fn blocked_geometry_is_in_whole_lines() {
    assert_error(
        BlockedFilter::builder().exact(100, 8).build(),
        &["bits is 100", "multiple of 512"],
    );
    assert_error(BlockedFilter::builder().exact(512, 7).build(), &["hashes is 7", "multiple of 8"]);
}

fn odd_but_valid_parameters_work<V: Variant>() {
    let builder = Filter::<V>::builder;
    for builder in [
        builder().capacity(0).rate(0.01),
        builder().capacity(3).rate(0.999999),
        builder().capacity(1).rate(2e-19),
        builder().capacity(0).bits_per_key(0.1),
        builder().capacity(1).memory_bytes(1 << 20),
        builder().capacity(u64::MAX).memory_bytes(1 << 16),
        builder().exact(512, 128),
    ] {
        let mut filter = builder.build().unwrap();
        assert!(filter.insert("a") && filter.contains("a"), "{builder:?}");
        filter.insert_many(&random(0..100));
        assert!((0.0..=1.0).contains(&filter.health().current_rate), "{builder:?}");
        assert_eq!(Filter::from_bytes(&filter.to_bytes()).unwrap(), filter);
    }
}

fn any_two_give_the_third<V: Variant>() {
    let builder = Filter::<V>::builder;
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
        let lowest = if V::KIND == Kind::Counting { 0.2 } else { 0.85 };
        assert!((lowest..1.01).contains(&(least.rate / rate)), "{plan:?} {least:?}");
    }
}

fn a_budget_is_kept<V: Variant>() {
    for (keys, bits_per_key) in
        [(1000, 40), (100_000, 12), (100_000, 20), (100_000, 34), (100_000, 90)]
    {
        let builder = Filter::<V>::builder().capacity(keys).bits_per_key(bits_per_key as f64);
        let (plan, mut filter) = (builder.plan().unwrap(), builder.build().unwrap());
        filter.extend(0..keys);
        assert_eq!(
            (plan.bits, plan.hashes, plan.rate),
            (filter.bits(), filter.hashes(), filter.rate())
        );
        let (held, budget) = (filter.memory_bytes() as u64, keys * bits_per_key / 8);
        assert!(held <= plan.memory_bytes && plan.memory_bytes < budget + 64, "{plan:?}: {held}");
        assert!(held > budget * 3 / 4, "{plan:?}: {held}");
    }
}

#[test]
fn a_classic_filter_takes_exact_counts() {
    let error = ClassicFilter::builder().exact(0, 2).build().unwrap_err();
    assert_eq!(error.to_string(), "bits is 0, but must be at least 1");
    let mut filter = ClassicFilter::builder().exact(10, 2).build().unwrap();
    assert_eq!((filter.bits(), filter.hashes(), filter.capacity()), (10, 2, 3));
    filter.extend(0..100);
    assert!((0..10).all(|bit| filter.bitmap().get(bit) == Some(true)));
    assert_eq!((filter.bitmap().bits(), filter.health().fill), (10, 1.0));
}

#[test]
fn the_bitmap_checks_every_access() {
    let mut bitmap = Bitmap::new(700).unwrap();
    for bit in [0, 9, 9, 509, 511, 512, 699] {
        bitmap.set(bit).unwrap();
    }
    bitmap.clear(511).unwrap();
    bitmap.clear(510).unwrap();
    let set: Vec<_> = (0..700).filter(|&bit| bitmap.get(bit).unwrap()).collect();
    assert_eq!(set, [0, 9, 509, 512, 699]);
    assert_eq!(bitmap.get(700), None);
    assert_error(bitmap.set(700), &["index is 700", "below 700"]);
    assert_error(bitmap.clear(u64::MAX), &["below 700"]);
    assert_error(
        Bitmap::new(u64::MAX),
        &["cannot allocate the 2305843009213693952 bytes (2147483648.0 GiB)"],
    );
    assert_eq!(Bitmap::new(0).unwrap().get(0), None);
    assert_ne!(Bitmap::new(1).unwrap(), Bitmap::new(2).unwrap());
}
