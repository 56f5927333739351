//! The subcommands: each is its flags, and a `run`.

pub mod add;
pub mod build;
pub mod check;
pub mod dedup;
pub mod info;
pub mod merge;
pub mod plan;
pub mod remove;
