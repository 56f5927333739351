//! The vector paths that this CPU has.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::support::*;

#[test]
fn the_paths_are_distinct_and_end_with_scalar() {
    let names: Vec<_> = VectorPath::available().iter().map(ToString::to_string).collect();
    assert_eq!(names[0], VectorPath::best().name());
    assert_eq!(names.last().unwrap(), "scalar");
    assert_eq!(names.iter().collect::<HashSet<_>>().len(), names.len());
    #[cfg(target_arch = "x86_64")]
    assert_eq!(names.contains(&"avx2".into()), is_x86_feature_detected!("avx2"));
    #[cfg(target_arch = "aarch64")]
    assert_eq!(names[0], "neon");
}

/// Large enough for a classic filter to sort its probes into bins.
#[test]
fn a_huge_classic_insert_sets_the_bits_that_small_ones_do() {
    let empty = || ClassicFilter::builder().exact((100 << 23) + 77, 30).build().unwrap();
    // The repeats fill a few bins many times over.
    let keys = [random(0..500_003), vec![7; 100_000]].concat();
    let mut expected = empty();
    keys.chunks(4096).for_each(|keys| expected.insert_many(keys));
    for path in VectorPath::available() {
        let mut filter = empty();
        filter.set_vector_path(path);
        filter.insert_many(&keys);
        assert_eq!(filter, expected);
    }
    for threads in [1, 3, 40] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut filter = empty();
        pool.install(|| filter.par_insert_many(&keys));
        assert_eq!(filter, expected);
    }
    let mut extended = empty();
    extended.extend(keys.iter().filter(|_| true));
    assert_eq!(extended, expected);

    // Text comes to the bins by a route of its own.
    let texts = Vec::from_iter(keys.iter().map(u64::to_string));
    let (mut at_once, mut in_chunks) = (empty(), empty());
    at_once.insert_many(&texts);
    texts.chunks(4096).for_each(|texts| in_chunks.insert_many(texts));
    assert_eq!(at_once, in_chunks);

    let mut cut_short = empty();
    let failing = (0..600_000).inspect(|&key| assert!(key < 500 * 1024, "the iterator fails"));
    assert!(catch_unwind(AssertUnwindSafe(|| cut_short.extend(failing))).is_err());
    assert_eq!(hits(&cut_short, 0..500 * 1024), 500 * 1024);
}
