//! What users hand to the `bloomlab` command and the harness: lists of keys, numbers as people type
//! and read them, and Ctrl-C.
//!
//! Flatten [`KeyFlags`] into a clap command, and give it to a [`RecordReader`]:
//!
//! ```
//! use bloomlab_input::{Key, KeyFlags, RecordReader, Records};
//!
//! let flags = KeyFlags { column: Some("tree".into()), ..KeyFlags::default() };
//! let mut reader = RecordReader::new("trees.csv", &b"Height;Tree\r\n35;ash\r\n"[..], flags)?;
//! let mut records = Records::default();
//! while reader.read(&mut records)? {
//!     assert!(records.keys().eq([Key::Text(b"ash")]));
//! }
//! # Ok::<(), anyhow::Error>(())
//! ```

mod csv;
mod flags;
pub mod interrupt;
mod json;
mod key;
mod keyless;
mod lines;
mod newlines;
mod open_file;
pub mod parse;
mod part;
mod reader;
mod records;
pub mod show;
mod unpack;

pub use flags::KeyFlags;
pub use key::Key;
pub use lines::MAX_LINE_BYTES;
pub use open_file::{input_name, is_standard_input};
pub use reader::RecordReader;
pub use records::{Record, Records};
