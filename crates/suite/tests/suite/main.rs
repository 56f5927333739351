//! One suite for all filters. The folders of tests are compiled once for each filter that they
//! apply to, with `Filter` as its name.

#![allow(clippy::duplicate_mod)]

#[path = "."]
mod blocked {
    type Filter = bloomlab::BlockedFilter;
    type L = bloomlab::Blocked;
    mod bitmaps;
    mod every;
}

#[path = "."]
mod classic {
    type Filter = bloomlab::ClassicFilter;
    type L = bloomlab::Classic;
    mod bitmaps;
    mod every;
}

#[path = "."]
mod counting {
    type Filter = bloomlab::CountingFilter;
    mod every;
}

mod any;
mod counters;
mod damage;
mod files;
mod keys;
mod oracle;
mod parameters;
mod paths;
mod rates;
mod support;
