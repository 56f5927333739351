//! The built harness, end to end, on sizes that take seconds.

mod folder;
mod keys;
mod recommend;
mod report;
mod run;
#[cfg(unix)]
mod signals;
mod subjects;
mod support;
