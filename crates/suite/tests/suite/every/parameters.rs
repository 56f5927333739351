//! Sizing, and what bad parameters get.

use super::*;

#[test]
fn bad_rates_are_named() {
    for rate in [0.0, 1.0, 2.0, -0.1, f64::NAN, f64::INFINITY] {
        assert_error(Filter::new(10, rate), &[&format!("rate is {rate:?}"), "above 0 and below 1"]);
    }
    assert_error(Filter::new(10, 5e-324), &["5e-324", "capacity of 10:"]);
    assert_error(Filter::new(10_000_000, 1e-12), &["1e-12", "out of reach"]);
}

#[test]
fn bad_sizes_are_named() {
    let builder = Filter::builder;
    assert_error(builder().exact(0, 8).build(), &["bits is 0"]);
    assert_error(builder().exact(512, 0).build(), &["hashes is 0"]);
    assert_error(builder().exact(512, 136).build(), &["hashes is 136"]);
    assert_error(builder().exact(5 << 55, 8).build(), &["cannot allocate"]);
    assert_error(builder().capacity(10).memory_bytes(63).build(), &["memory is 63", "at least"]);
    assert_error(builder().rate(0.01).memory_bytes(0).build(), &["memory is 0", "at least"]);
    assert_error(builder().capacity(10).bits_per_key(1e300).build(), &["cannot allocate"]);
    for bits in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert_error(builder().capacity(10).bits_per_key(bits).build(), &["bits per key is"]);
    }
    for capacity in [1 << 50, 1_000_000_000_000_000_000, u64::MAX] {
        assert_error(Filter::new(capacity, 0.01), &["cannot allocate", "GiB"]);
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
fn odd_but_valid_parameters_work() {
    let builder = Filter::builder;
    for builder in [
        builder().capacity(0).rate(0.01),
        builder().capacity(3).rate(0.999999),
        builder().capacity(1).rate(3e-19),
        builder().capacity(0).bits_per_key(0.1),
        builder().capacity(1).memory_bytes(1 << 20),
    ] {
        assert_works(builder.build().unwrap());
    }
}

#[test]
fn a_budget_is_kept() {
    for (keys, bits_per_key) in
        [(1000, 40), (100_000, 12), (100_000, 20), (100_000, 34), (100_000, 90)]
    {
        let builder = Filter::builder().capacity(keys).bits_per_key(bits_per_key as f64);
        let (plan, mut filter) = (builder.plan().unwrap(), builder.build().unwrap());
        filter.extend(0..keys);
        assert_eq!(
            (plan.bits, plan.hashes, plan.rate),
            (filter.bits(), filter.hashes(), filter.rate())
        );
        let (held, budget) = (filter.memory_bytes() as u64, keys * bits_per_key / 8);
        assert!(held <= plan.memory_bytes && plan.memory_bytes < budget + 64, "{plan:?}: {held}");
        // A quotient filter has no use for more bits than a key's hash has.
        let has_enough = Filter::KIND == Kind::Quotient && bits_per_key > 64;
        assert!(held > budget * 3 / 4 || has_enough, "{plan:?}: {held}");
    }
}
