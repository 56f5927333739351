//! Growing, shrinking, and merging across sizes.

use super::*;

#[test]
fn it_starts_small_and_holds_its_rate_as_it_grows() {
    let builder = Filter::builder().capacity(10_000_000_000).rate(1e-6);
    let mut vast = builder.initial_capacity(1000).build().unwrap();
    let at_first = vast.memory_bytes();
    vast.extend(0..1000);
    assert!(at_first < 64_000 && vast.memory_bytes() < at_first + at_first / 10);

    let (mut filter, mut held) = (growing(300_000, 0.01), 0);
    for keys in [10, 1000, 30_000, 150_000, 300_000] {
        filter.insert_many(&random(held..keys));
        held = keys;
        assert_eq!(hits(&filter, random(0..keys)), keys);
        let rate = 0.01 * keys as f64 / 299_000.0;
        assert_holds(hits(&filter, ABSENT..ABSENT + 500_000), 500_000, rate, keys);
        assert!(keys < 1000 || bits_per_key(&filter, keys) < 45.0, "{keys}");
    }
}

#[test]
fn a_grown_filter_is_the_one_sized_in_advance() {
    let keys = random(0..77_777);
    for rate in [0.5, 0.01, 1e-3, 1e-6, 1e-12] {
        let (mut batched, mut singly) = (growing(77_777, rate), growing(77_777, rate));
        batched.insert_many(&keys);
        keys.iter().for_each(|key| _ = singly.insert(key));
        let sized = filled::<Filter>(77_777, rate, &keys).to_bytes();
        assert!(batched.to_bytes() == sized && singly.to_bytes() == sized, "{rate}");
    }
}

#[test]
fn shrinking_gives_memory_back_and_changes_no_answer() {
    let mut filter = filled::<Filter>(200_000, 0.01, &random(0..200_000));
    filter.remove_many(&random(2000..200_000));
    let before = filter.clone();
    filter.shrink_to_fit();
    assert!(filter.memory_bytes() < before.memory_bytes() / 20);
    assert!(filter.contains_iter(0..200_000).eq(before.contains_iter(0..200_000)));
    assert_eq!(filter, before);

    let mut grown = growing(200_000, 0.01);
    grown.insert_many(&random(0..2000));
    assert!(filter.to_bytes() == grown.to_bytes());
    grown.remove(random(0..1)[0]);
    grown.insert("another");
    assert_ne!(grown, before);
}

#[test]
fn filters_of_any_sizes_merge_exactly() {
    let of = |keys: &[u64]| {
        let mut filter = growing(1_000_000, 1e-4);
        filter.insert_many(keys);
        filter
    };
    let inputs = [vec![], random(0..10).repeat(20), random(0..3000).repeat(5), random(5..90_000)];
    for (ours, theirs) in inputs.iter().flat_map(|a| inputs.iter().map(move |b| (a, b))) {
        let mut union = of(ours);
        union.union(&of(theirs)).unwrap();
        assert_eq!(union, of(&[&ours[..], theirs].concat()));
    }
}

#[test]
fn a_union_that_would_overflow_a_count_changes_nothing() {
    let mut filter = filled::<Filter>(100, 0.01, &["a"]);
    (0..63).for_each(|_| filter.union(&filter.clone()).unwrap());
    filter.insert("b");
    let before = filter.clone();
    assert!(matches!(filter.union(&before), Err(Error::CountOverflow)));
    assert_eq!((filter.count("a"), &filter), (1 << 63, &before));
}
