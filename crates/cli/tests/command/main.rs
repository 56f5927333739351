//! The built binary, end to end.

#[cfg(unix)]
mod cut_short;
mod dedup;
mod files;
mod filters;
mod records;
mod shell;
