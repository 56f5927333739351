//! The built binary, end to end.

#[cfg(target_os = "linux")]
mod cut_short;
mod dedup;
mod files;
mod filters;
mod records;
mod shell;
