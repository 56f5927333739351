//! The rate asked for is the rate delivered: no more, and not wastefully less.

use bloomlab::{Blocked, Classic, Filter};
use bloomlab_core::kit::Layout;

use crate::support::*;

#[test]
fn the_models_give_the_published_rates() {
    fn check<L: Layout>(bits_per_key: u64, hashes: u32, published: f64) {
        let builder =
            Filter::<L>::builder().capacity(512_000).exact(512_000 * bits_per_key, hashes);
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
    fn check<L: Layout>(budgets: [f64; 4]) {
        for (rate, budget) in [1e-2, 1e-3, 1e-4, 1e-6].into_iter().zip(budgets) {
            let bits = Filter::<L>::new(10_000_000, rate).unwrap().memory_bytes() as f64 * 8e-7;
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
