//! The rate asked for is the rate delivered: no more, and not wastefully less.

use bloomlab_core::variant::State;

use crate::support::*;

for_each!(variant:
    it_holds_and_is_not_wasted,
    it_holds_in_tiny_filters,
    it_holds_on_patterned_integers,
    it_holds_on_text_with_a_long_prefix,
    it_holds_on_every_lookup_path,
    the_lowest_rates_hold,
);
for_each!(layout: places_are_even_far_past_32_bits);

fn it_holds_and_is_not_wasted<V: Variant>() {
    for (keys, rate, probes) in [
        (200_000, 0.5, 50_000),
        (200_000, 0.1, 100_000),
        (200_000, 0.01, 500_000),
        (200_000, 1e-3, 2_000_000),
        (200_000, 1e-4, 5_000_000),
        (200_000, 1e-5, 20_000_000),
        (1_000_000, 1e-6, 10_000_000),
    ] {
        let filter = filled::<V>(keys, rate, &random(0..keys));
        assert_holds(hits(&filter, ABSENT..ABSENT + probes), probes, rate, (keys, rate));
        let ratio = filter.health().current_rate / rate;
        assert!((0.93..1.07).contains(&ratio), "{rate}: delivers {ratio} times the rate");
    }
}

fn it_holds_in_tiny_filters<V: Variant>() {
    for (rate, probes) in [(0.1, 20), (0.01, 200), (1e-4, 1000), (1e-6, 4000)] {
        for keys in [1, 2, 10, 100, 1000] {
            let total = (0..1000).map(|i| {
                let filter = filled::<V>(keys, rate, &random(i * keys..(i + 1) * keys));
                hits(&filter, ABSENT + i * probes..ABSENT + (i + 1) * probes)
            });
            assert_holds(total.sum(), 1000 * probes, rate, (keys, rate));
        }
    }
}

fn it_holds_on_patterned_integers<V: Variant>() {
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
                let filter =
                    filled::<V>(20_000, rate, &members.iter().map(|&i| key(i)).collect::<Vec<_>>());
                let absent = absent.iter().step_by(step).map(|&i| key(i));
                assert_holds(hits(&filter, absent), 400_000 / step as u64, rate, (case, rate));
            }
        }
    }
}

fn it_holds_on_text_with_a_long_prefix<V: Variant>() {
    let prefix = format!("https://example.org/{}", "a/".repeat(90));
    let url = |i| format!("{prefix}{i}");
    let filter = filled::<V>(50_000, 0.01, &(0..50_000).map(url).collect::<Vec<_>>());
    assert_holds(hits(&filter, (50_000..250_000).map(url)), 200_000, 0.01, "urls");
}

fn it_holds_on_every_lookup_path<V: Variant>() {
    for rate in [0.01, 1e-4] {
        let (mut filter, absent) =
            (filled::<V>(50_000, rate, &random(0..50_000)), random(50_000..250_000));
        for path in VectorPath::available() {
            filter.set_vector_path(path);
            let single = absent.iter().filter(|&key| filter.contains(key)).count() as u64;
            assert_holds(single, 200_000, rate, path);
            assert_eq!(hits(&filter, &absent), single);
        }
    }
}

/// No test can probe 10¹² keys, but the bits give the rate exactly.
fn the_lowest_rates_hold<V: Variant>() {
    for rate in [1e-9, 1e-12] {
        let filter = filled::<V>(2_000_000, rate, &random(0..2_000_000));
        let ratio = filter.health().current_rate / rate;
        assert!((0.95..1.05).contains(&ratio), "{rate}: delivers {ratio} times the rate");
        assert_eq!(hits(&filter, ABSENT..ABSENT + 2_000_000), 0);
    }
}

fn places_are_even_far_past_32_bits<L: Layout>() {
    let (bits, cell_bits) = (1u64 << 40, 64 * u64::from(L::WORDS));
    let (mut high, mut low) = ([0; 64], [0; 64]);
    if usize::try_from(bits).is_err() {
        return;
    }
    for word in random(0..64_000) {
        let cell = L::locate(&mut State(word), bits / L::GRAIN).cell as u64;
        high[(cell * cell_bits / (bits / 64)) as usize] += 1;
        low[cell as usize % 64] += 1;
    }
    assert!(high.iter().chain(&low).all(|count| (850..1150).contains(count)), "{high:?} {low:?}");
}

#[test]
fn the_models_give_the_published_rates() {
    fn check<V: Variant>(bits_per_key: u64, hashes: u32, published: f64) {
        let builder =
            Filter::<V>::builder().capacity(512_000).exact(512_000 * bits_per_key, hashes);
        let mut filter = builder.build().unwrap();
        filter.extend(0..512_000);
        assert!((filter.rate() / published - 1.0).abs() < 0.005, "{filter:?}");
        assert!((filter.health().current_rate / published - 1.0).abs() < 0.02, "{filter:?}");
    }
    check::<Classic>(8, 6, 0.0216);
    check::<Classic>(10, 7, 0.00819);
    check::<Classic>(12, 8, 0.00314);
    check::<Classic>(16, 11, 0.000459);
    check::<Classic>(20, 14, 6.71e-5);
    check::<Blocked>(12, 8, 0.00421);
}

#[test]
fn bits_a_key_stay_within_their_budgets() {
    fn check<V: Variant>(budgets: [f64; 4]) {
        for (rate, budget) in [1e-2, 1e-3, 1e-4, 1e-6].into_iter().zip(budgets) {
            let bits = Filter::<V>::new(10_000_000, rate).unwrap().memory_bytes() as f64 * 8e-7;
            assert!((budget - 0.5..=budget).contains(&bits), "{rate}: {bits} bits a key");
        }
    }
    check::<Classic>([9.7, 14.5, 19.4, 29.0]);
    check::<Blocked>([10.3, 16.0, 20.5, 30.7]);
}

#[test]
fn the_blocked_model_is_the_poisson_sum_at_every_load() {
    for keys in [1, 30, 790, 810, 5000, 20_000] {
        let load = keys as f64 / 100.0;
        let mut poisson = (-load).exp();
        let term = |i: i32| {
            poisson *= load / f64::from(i);
            poisson * (1.0 - (63.0f64 / 64.0).powi(i)).powi(8)
        };
        let expected = (1..600).map(term).sum::<f64>() + keys as f64 / 2f64.powi(63);
        let plan = BlockedFilter::builder().capacity(keys).exact(100 * 512, 8).plan().unwrap();
        assert!((plan.rate / expected - 1.0).abs() < 1e-6, "{plan:?} against {expected}");
    }
}
