//! Lookups whose keys are not in the cache: a large column, and strings scattered over the heap.

use bench_harness::bench::Bench;
use bench_harness::keys::{KeyId, KeySource, Keys, scramble};
use bench_harness::subjects::{self, Job, Request, Role, Subject};
use criterion::Criterion;

use crate::support::{RATE, bench, integers, slow_group, timed};

const KEYS: u64 = 8_000_000;
const CAPACITY: u64 = 1_000_000;

pub fn all(criterion: &mut Criterion) {
    let takes_part = |it: &&Subject| {
        it.job == Job::Speed && it.role == Role::Filter && it.is_built() && RATE <= it.highest_rate
    };
    let mut group = slow_group(criterion, "cold keys", KEYS);
    for subject in subjects::all().filter(takes_part) {
        let full = |source| Bench::full(subject, Request::new(CAPACITY, RATE), &source).unwrap();
        let look_up = |bench: &Bench, keys: Keys<'_>| {
            let mut present = vec![true; KEYS as usize];
            timed(|| bench.filter.contains(keys, &mut present, subject.quick_mode()))
        };
        let prepare = || (full(KeySource::Random(1)), integers(0..KEYS));
        bench(&mut group, format!("integers/{}", subject.name), prepare, |(bench, keys)| {
            look_up(bench, Keys::Ints(keys))
        });
        let prepare = || (full(KeySource::Urls(1)), scattered_urls());
        bench(&mut group, format!("scattered URLs/{}", subject.name), prepare, |(bench, urls)| {
            look_up(bench, Keys::Text(&Vec::from_iter(urls.iter().map(Vec::as_slice))))
        });
    }
}

/// Each is an allocation of its own, and they come in another order than they were made in.
fn scattered_urls() -> Vec<Vec<u8>> {
    let mut urls: Vec<_> =
        KeySource::Urls(1).with((0..KEYS).map(KeyId::Member), |keys| match keys {
            Keys::Text(urls) => urls.iter().map(|url| url.to_vec()).collect(),
            Keys::Ints(_) => unreachable!("URLs are text"),
        });
    urls.sort_unstable_by_key(|url: &Vec<u8>| scramble(url.as_ptr().addr() as u64));
    urls
}
