//! The rate asked for is the rate delivered: no more, and not wastefully less.

use super::*;

/// The least share of its rate that a filter delivers. A quotient filter's remainders are whole
/// bits, so where its slots set its size, it gets up to half the rate at no cost.
fn least_share(of_a_bloom_filter: f64) -> f64 {
    if Filter::KIND == Kind::Quotient { 0.55 } else { of_a_bloom_filter }
}

#[test]
fn it_holds_and_is_not_wasted() {
    for (keys, rate, probes) in [
        (200_000, 0.5, 50_000),
        (200_000, 0.1, 100_000),
        (200_000, 0.01, 500_000),
        (200_000, 1e-3, 2_000_000),
        (200_000, 1e-4, 5_000_000),
        (200_000, 1e-5, 20_000_000),
        (1_000_000, 1e-6, 10_000_000),
    ] {
        let filter = filled::<Filter>(keys, rate, &random(0..keys));
        assert_holds(hits(&filter, ABSENT..ABSENT + probes), probes, rate, (keys, rate));
        let ratio = filter.health().current_rate / rate;
        assert!(
            (least_share(0.93)..1.07).contains(&ratio),
            "{rate}: delivers {ratio} times the rate"
        );
    }
}

#[test]
fn it_holds_in_tiny_filters() {
    for (rate, probes) in [(0.1, 20), (0.01, 200), (1e-4, 1000), (1e-6, 4000)] {
        for keys in [1, 2, 10, 100, 1000] {
            let total = (0..1000).map(|i| {
                let filter = filled::<Filter>(keys, rate, &random(i * keys..(i + 1) * keys));
                hits(&filter, ABSENT + i * probes..ABSENT + (i + 1) * probes)
            });
            assert_holds(total.sum(), 1000 * probes, rate, (keys, rate));
        }
    }
}

#[test]
fn it_holds_on_patterned_integers() {
    let mut patterns: Vec<Box<dyn Fn(u64) -> u64>> = vec![
        Box::new(u64::swap_bytes),
        Box::new(u64::reverse_bits),
        Box::new(|i| (i % 1000) << 32 | (i / 1000)),
        Box::new(|i| (i as f64).to_bits()),
    ];
    for stride in [1, 3, 1000, 24_157_817, 1 << 8, 1 << 20, 1 << 32, 1 << 44, (1 << 32) + 1] {
        patterns.push(Box::new(move |i| i.wrapping_mul(stride)));
    }
    for (case, key) in patterns.iter().enumerate() {
        let interleaved = (0..420_000).partition(|i| i % 21 == 0);
        let consecutive = (0..420_000).partition(|&i| i < 20_000);
        for (members, absent) in [interleaved, consecutive] as [(Vec<_>, Vec<_>); 2] {
            // So few probes that the filter's own luck, about 2%, stays inside the bound.
            for (rate, step) in [(0.01, 5), (1e-4, 1)] {
                let filter = filled::<Filter>(
                    20_000,
                    rate,
                    &members.iter().map(|&i| key(i)).collect::<Vec<_>>(),
                );
                let absent = absent.iter().step_by(step).map(|&i| key(i));
                assert_holds(hits(&filter, absent), 400_000 / step as u64, rate, (case, rate));
            }
        }
    }
}

#[test]
fn it_holds_on_text_with_a_long_prefix() {
    let prefix = format!("https://example.org/{}", "a/".repeat(90));
    let url = |i| format!("{prefix}{i}");
    let filter = filled::<Filter>(50_000, 0.01, &(0..50_000).map(url).collect::<Vec<_>>());
    assert_holds(hits(&filter, (50_000..250_000).map(url)), 200_000, 0.01, "urls");
}

#[test]
fn it_holds_on_every_lookup_path() {
    for rate in [0.01, 1e-4] {
        let (mut filter, absent) =
            (filled::<Filter>(50_000, rate, &random(0..50_000)), random(50_000..250_000));
        for path in VectorPath::available() {
            filter.set_vector_path(path);
            let single = absent.iter().filter(|&key| filter.contains(key)).count() as u64;
            assert_holds(single, 200_000, rate, path);
            assert_eq!(hits(&filter, &absent), single);
        }
    }
}

/// No test can probe 10¹² keys, but the bits give the rate exactly.
#[test]
fn the_lowest_rates_hold() {
    for rate in [1e-9, 1e-12] {
        let filter = filled::<Filter>(2_000_000, rate, &random(0..2_000_000));
        let ratio = filter.health().current_rate / rate;
        assert!(
            (least_share(0.95)..1.05).contains(&ratio),
            "{rate}: delivers {ratio} times the rate"
        );
        assert_eq!(hits(&filter, ABSENT..ABSENT + 2_000_000), 0);
    }
}
