//! Every way to call our variants, short batches included.

use std::hint::black_box;

use bench_harness::keys::scramble;
use bench_harness::subjects::BATCH;
use bloomlab_input::show;
use criterion::Criterion;

use crate::support::{RATE, SIZES, bench, group, timed};

/// A batch should cost no more than as many single calls do, in the same loop of the caller's.
const BATCH_SIZES: [usize; 7] = [1, 2, 3, 4, 8, 64, BATCH];

/// The variants have the same calls, but no trait has them all.
macro_rules! calls {
    ($criterion:ident, $name:literal, $filter:ty, $size:ident) => {
        let mut group =
            group($criterion, format!("calls/{}/{}", $name, show::count($size)), BATCH as u64);
        let mut add = |name: &str, call: &dyn Fn(&mut $filter, &[u64], &mut [bool])| {
            let inserts = name.starts_with("insert");
            let prepare = || {
                let mut filter = <$filter>::new($size, RATE).unwrap();
                filter.extend((0..if inserts { 0 } else { $size }).map(scramble));
                (filter, 0)
            };
            bench(&mut group, name, prepare, |(filter, next): &mut ($filter, u64)| {
                if inserts && *next >= $size {
                    filter.clear();
                    *next = 0;
                }
                // Lookups draw from twice the members, so half of them hit.
                let key = |n| scramble(if inserts { n } else { scramble(!n) % (2 * $size) });
                let keys: Vec<_> = (*next..*next + BATCH as u64).map(key).collect();
                *next += BATCH as u64;
                let mut answers = [false; BATCH];
                timed(|| call(filter, &keys, black_box(&mut answers)))
            });
        };
        add("insert/single", &|filter, keys, _| keys.iter().for_each(|key| _ = filter.insert(key)));
        add("insert/extend", &|filter, keys, _| filter.extend(keys));
        add("insert/report", &|filter, keys, new| filter.insert_and_report(keys, new));
        add("insert/repeated", &|filter, keys, _| {
            filter.extend(keys.iter().map(|key| key % ($size / 50)))
        });
        add("lookup/single", &|filter, keys, present| {
            keys.iter().zip(present).for_each(|(key, present)| *present = filter.contains(key));
        });
        add("lookup/iterator", &|filter, keys, _| {
            black_box(filter.contains_iter(keys).filter(|&present| present).count());
        });
        for batch in BATCH_SIZES {
            add(&format!("insert/singles by {batch}"), &|filter, keys, _| {
                for keys in keys.chunks(batch) {
                    keys.iter().for_each(|key| _ = filter.insert(key));
                }
            });
            add(&format!("insert/batch of {batch}"), &|filter, keys, _| {
                keys.chunks(batch).for_each(|keys| filter.insert_many(keys));
            });
            add(&format!("lookup/singles by {batch}"), &|filter, keys, present| {
                for (keys, present) in keys.chunks(batch).zip(present.chunks_mut(batch)) {
                    keys.iter().zip(present).for_each(|(key, it)| *it = filter.contains(key));
                }
            });
            add(&format!("lookup/batch of {batch}"), &|filter, keys, present| {
                let batches = keys.chunks(batch).zip(present.chunks_mut(batch));
                batches.for_each(|(keys, present)| filter.contains_many(keys, present));
            });
        }
        group.finish();
    };
}

pub fn all(criterion: &mut Criterion) {
    for size in SIZES {
        calls!(criterion, "blocked", bloomlab_blocked::BlockedFilter, size);
        calls!(criterion, "classic", bloomlab_classic::ClassicFilter, size);
        calls!(criterion, "counting", bloomlab_counting::CountingFilter, size);
        calls!(criterion, "quotient", bloomlab_quotient::QuotientFilter, size);
    }
}
