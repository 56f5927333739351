//! What is particular to filters that count: unions, and one key inserted many times.

use bloomlab_counting::CountingFilter;
use bloomlab_input::show;
use bloomlab_quotient::QuotientFilter;
use criterion::Criterion;

use crate::support::{RATE, SIZES, bench, integers, slow_group, timed};

macro_rules! counts {
    ($criterion:ident, $name:literal, $filter:ty, $size:ident) => {
        let mut group =
            slow_group($criterion, format!("counts/{}/{}", $name, show::count($size)), $size);
        let holding = |keys: &[u64]| {
            let mut filter = <$filter>::new($size, RATE).unwrap();
            filter.insert_many(keys);
            filter
        };
        let halves = || [0..$size / 2, $size / 2..$size].map(|half| holding(&integers(half)));
        bench(&mut group, "union", halves, |[one, other]| {
            let mut target = one.clone();
            timed(|| target.union(other).unwrap())
        });
        bench(
            &mut group,
            "one repeated key",
            || vec![7; $size as usize],
            |keys| timed(|| holding(keys)),
        );
        bench(&mut group, "distinct keys", || integers(0..$size), |keys| timed(|| holding(keys)));
        group.finish();
    };
}

pub fn all(criterion: &mut Criterion) {
    for size in SIZES {
        counts!(criterion, "counting", CountingFilter, size);
        counts!(criterion, "quotient", QuotientFilter, size);
    }
}
