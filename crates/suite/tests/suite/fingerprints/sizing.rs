//! Plans, and the memory that is really held.

use super::super::every::assert_works;
use super::*;

const MOST_BITS_PER_KEY: [(f64, f64); 4] = [(0.01, 12.7), (1e-3, 15.0), (1e-6, 27.0), (1e-9, 39.0)];

#[test]
fn it_is_small_at_any_capacity() {
    for (rate, most) in MOST_BITS_PER_KEY {
        // Past a billion keys, collisions of 64-bit hashes take much of a rate of 1e-9.
        for keys in (0..926).map(|step| (1e5 * 1.01f64.powi(step)) as u64) {
            let plan = Filter::builder().capacity(keys).rate(rate).plan().unwrap();
            assert!(plan.memory_bytes as f64 * 8.0 <= most * keys as f64, "{plan:?}");
        }
        for (keys, seed) in [(100_000, 0), (100_001, 1), (131_073, 2), (700_000, 3)] {
            let builder = Filter::builder().capacity(keys).rate(rate).seed(seed);
            let mut filter = builder.build().unwrap();
            filter.extend(0..keys);
            assert!(filter.memory_bytes() as u64 <= builder.plan().unwrap().memory_bytes);
        }
    }
}

#[test]
fn any_two_give_the_third() {
    let builder = Filter::builder;
    for (capacity, rate) in [(100_000, 0.1), (1_000_000, 0.01), (1 << 36, 1e-6), (999_999, 1e-12)] {
        let plan = builder().capacity(capacity).rate(rate).plan().unwrap();
        for sized in
            [builder().memory_bytes(plan.memory_bytes), builder().exact(plan.bits, plan.hashes)]
        {
            let most = sized.clone().rate(rate).plan().unwrap();
            assert!((capacity..capacity + capacity / 200).contains(&most.capacity), "{most:?}");
            let least = sized.capacity(capacity).plan().unwrap();
            assert!(least.rate <= rate && least.memory_bytes <= plan.memory_bytes, "{least:?}");
        }
    }
}

#[test]
fn the_limits_of_its_bins_are_named() {
    let builder = Filter::builder;
    assert_error(builder().exact(512, 58).build(), &["hashes is 58", "from 1 to 57"]);
    assert_error(builder().exact(1000, 6).build(), &["bits is 1000", "a multiple of 512"]);
    assert_error(builder().exact(2 * 64 * 59, 57).build(), &["bits is 7552", "to 3776"]);
    assert_error(builder().exact(512, 6).rate(1e-4).build(), &["bits is 512", "for one key"]);
    assert_error(builder().exact(512, 6).capacity(55).build(), &["capacity is 55", "at most 54"]);
    assert_error(
        builder().capacity(9999).bits_per_key(3.0).build(),
        &["key is 3.0", "at least 4."],
    );
    assert_error(builder().capacity(u64::MAX).memory_bytes(1 << 16).build(), &["cannot allocate"]);
}

#[test]
fn the_narrowest_and_widest_bins_work() {
    assert_works(Filter::builder().exact(64 * 3, 1).build().unwrap());
    assert_works(Filter::builder().exact(64 * 59, 57).build().unwrap());
    assert_works(growing(1 << 50, 0.01));
}

/// Keys reach every bin of a filter far past 2³² bits, which is seen here without allocating one.
#[test]
fn fingerprints_spread_over_a_vast_range() {
    let mut filter = growing(1 << 40, 0.01);
    let mut oracle = Oracle::like(&filter);
    filter.extend(0..64_000);
    (0..64_000).for_each(|key| _ = oracle.insert(key));
    oracle.assert_same(&filter);

    let (mut by_top, mut by_bottom) = ([0u64; 64], [0u64; 64]);
    for fingerprint in oracle.counts.keys() {
        by_top[(fingerprint / oracle.range.div_ceil(64)) as usize] += 1;
        by_bottom[(fingerprint % 64) as usize] += 1;
    }
    assert!(by_top.iter().chain(&by_bottom).all(|keys| keys.abs_diff(1000) < 150));
}
