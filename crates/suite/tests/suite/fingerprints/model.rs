//! Any mix of calls leaves exactly the oracle's multiset, through spills, counts and resizes.

use proptest::prelude::*;

use super::*;

#[derive(Clone, Debug)]
enum Call {
    Insert(Vec<usize>),
    InsertMany(Vec<usize>),
    Remove(Vec<usize>),
    RemoveMany(Vec<usize>),
    Union(Vec<usize>),
    Shrink,
    Reload,
}

const POOL: usize = 600;

/// Keys are places in a pool. The first few are drawn often enough to need counts.
fn calls() -> impl Strategy<Value = Vec<Call>> {
    let keys = || prop::collection::vec(prop_oneof![0..4usize, 0..60usize, 0..POOL], 0..300);
    let call = prop_oneof![
        2 => keys().prop_map(Call::Insert),
        2 => keys().prop_map(Call::InsertMany),
        2 => keys().prop_map(Call::Remove),
        2 => keys().prop_map(Call::RemoveMany),
        1 => keys().prop_map(Call::Union),
        1 => Just(Call::Shrink),
        1 => Just(Call::Reload),
    ];
    prop::collection::vec(call, 0..24)
}

/// Keys whose fingerprints are in the lowest `1 / crowding` of the range, so that bins spill.
fn pool(oracle: &Oracle, crowding: u64) -> Vec<u64> {
    (0..).filter(|&key| oracle.fingerprint(key) < oracle.range / crowding).take(POOL).collect()
}

fn play(empty: &Filter, path: VectorPath, crowding: u64, calls: &[Call]) {
    let (mut filter, mut oracle) = (empty.clone(), Oracle::like(empty));
    let pool = pool(&oracle, crowding);
    let keys = |places: &[usize]| places.iter().map(|&place| pool[place]).collect::<Vec<_>>();
    for call in calls {
        filter.set_vector_path(path);
        match call {
            Call::Insert(places) => {
                keys(places)
                    .iter()
                    .for_each(|&key| assert_eq!(filter.insert(key), oracle.insert(key)));
            }
            Call::InsertMany(places) => {
                let new = answers(places.len(), |new| filter.insert_and_report(&keys(places), new));
                assert!(keys(places).into_iter().map(|key| oracle.insert(key)).eq(new));
            }
            Call::Remove(places) => {
                keys(places)
                    .iter()
                    .for_each(|&key| assert_eq!(filter.remove(key), oracle.remove(key)));
            }
            Call::RemoveMany(places) => {
                let removed = keys(places).into_iter().filter(|&key| oracle.remove(key)).count();
                assert_eq!(filter.remove_many(&keys(places)), removed);
            }
            Call::Union(places) => {
                let mut other = empty.clone();
                other.insert_many(&keys(places));
                filter.union(&other).unwrap();
                keys(places).into_iter().for_each(|key| _ = oracle.insert(key));
            }
            Call::Shrink => filter.shrink_to_fit(),
            Call::Reload => filter = Filter::from_bytes(&filter.to_bytes()).unwrap(),
        }
        oracle.assert_same(&filter);
        for (&key, present) in pool.iter().zip(filter.contains_iter(&pool)) {
            let count = oracle.count(key);
            assert_eq!(
                (filter.count(key), filter.contains(key), present),
                (count, count > 0, count > 0)
            );
        }
        let share = oracle.counts.len() as f64 / oracle.range as f64;
        assert!((filter.health().current_rate - share).abs() < 2e-19 * POOL as f64 + 1e-9 * share);
    }
}

#[test]
fn every_width_on_every_path_holds_the_exact_multiset() {
    // Bins of under a vector, of exactly one, of one and a word, and so on up to the widest.
    for hashes in [1, 3, 6, 7, 10, 14, 15, 20, 23, 30, 31, 45, 54] {
        let strategy = (1..8u64, 0..500u64, prop::sample::select(&[1, 3, 40][..]), calls());
        let outcome = seeded_runner().run(&strategy, |(bins, initial, crowding, calls)| {
            let builder = Filter::builder().exact(bins * 64 * (u64::from(hashes) + 2), hashes);
            let empty = builder.initial_capacity(initial).seed(initial).build().unwrap();
            for path in VectorPath::available() {
                play(&empty, path, crowding, &calls);
            }
            Ok(())
        });
        outcome.unwrap();
    }
}
