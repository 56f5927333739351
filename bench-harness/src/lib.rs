//! Measures Bloom filters, records the figures and reports them. The `bench-harness` command and
//! the criterion benchmarks are both thin layers over this.
//!
//! [`subjects`] adapts each filter to one interface, and [`keys`] feeds them. [`rates`] and
//! [`timing`] measure. [`experiments`] turns their measurements into [`results`], and [`report`]
//! draws from those alone. [`recommend`] measures for one job and prints its advice.
//!
//! ```
//! use bench_harness::{keys::KeySource, rates, subjects};
//!
//! let blocked = subjects::find("blocked").unwrap();
//! let request = subjects::Request::new(10_000, 0.01);
//! let measured = rates::measure(blocked, request, &KeySource::Random(1), 200_000)?;
//! assert!(measured.rate.low < 0.01);
//! # Ok::<(), anyhow::Error>(())
//! ```

pub mod bench;
mod choice;
mod csv_file;
pub mod estimate;
pub mod experiments;
pub mod folder;
pub mod keys;
pub mod machine;
mod memory;
mod pages;
pub mod rates;
pub mod recommend;
pub mod report;
pub mod results;
pub mod stop;
pub mod subjects;
mod table;
pub mod terminal;
pub mod timing;
