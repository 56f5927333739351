//! One suite for all filters. The folders of tests are compiled once for each filter that they
//! apply to, with `Filter` as its name.

#![allow(clippy::duplicate_mod)]

#[path = "."]
mod blocked {
    type Filter = bloomlab::BlockedFilter;
    type Oracle = crate::oracle::Oracle;
    type L = bloomlab::Blocked;
    mod bitmaps;
    mod bloom;
    mod every;
}

#[path = "."]
mod classic {
    type Filter = bloomlab::ClassicFilter;
    type Oracle = crate::oracle::Oracle;
    type L = bloomlab::Classic;
    mod bitmaps;
    mod bloom;
    mod every;
}

#[path = "."]
mod counting {
    type Filter = bloomlab::CountingFilter;
    type Oracle = crate::oracle::Oracle;
    mod bloom;
    mod every;
}

#[path = "."]
mod quotient {
    type Filter = bloomlab::QuotientFilter;
    type Oracle = fingerprints::Oracle;
    mod every;
    mod fingerprints;
}

mod any;
mod counters;
mod damage;
mod expiring;
mod files;
mod keys;
mod oracle;
mod parameters;
mod paths;
mod rates;
mod support;
