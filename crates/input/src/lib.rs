//! What users hand to the `bloomlab` command and the harness: key files, numbers as people type
//! and read them, and Ctrl-C.
//!
//! ```
//! use bloomlab_input::{Batch, KeyReader, parse};
//!
//! let mut reader = KeyReader::new("list.txt", &b"ash\r\n\r\nelm"[..])?;
//! let (mut batch, mut keys) = (Batch::default(), Vec::new());
//! while reader.read(&mut batch)? {
//!     keys.extend(batch.keys().map(<[u8]>::to_vec));
//! }
//! assert_eq!(keys, [b"ash", b"elm"]);
//! assert_eq!(parse::count("1.5M")?, 1_500_000);
//! # Ok::<(), anyhow::Error>(())
//! ```

pub mod interrupt;
mod keys;
pub mod parse;
pub mod show;

pub use keys::{Batch, KeyReader, MAX_LINE_BYTES};
