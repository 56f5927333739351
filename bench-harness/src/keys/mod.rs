//! The keys that subjects are measured on.

mod file;
mod options;
mod source;
mod types;

pub use file::KeyFile;
pub use options::KeyOptions;
pub use source::{KeyId, KeySource, below, runs, scramble};
pub use types::{AnyKey, KeyValue, Keys};
