//! `bloomlab._native`: the Rust half of the Python package.
//!
//! [`keys`] turns Python objects and columns into digests, [`run`] feeds them to a filter in
//! batches, and [`filter`] is the class that Python sees.

mod bounded;
mod direct_add;
mod errors;
mod filter;
mod foreign;
mod keys;
mod lock;
mod open;
mod run;
mod shards;
mod store;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::direct_add::bind_add;
    #[pymodule_export]
    use crate::errors::CapacityError;
    #[pymodule_export]
    use crate::filter::{Filter, Health};
    #[pymodule_export]
    use crate::open::{blocked_bytes, create, from_bytes, load, map};
    #[pymodule_export]
    use crate::shards::{digests, shards_of};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
