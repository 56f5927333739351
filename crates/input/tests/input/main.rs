//! Files as people save them, and numbers as they type them.

mod compressed;
mod csv;
mod json;
mod keys;
mod lines;
mod numbers;
mod support;
