//! The filters under test. A new one is an [`Adapter`] and an entry in the catalog.

mod adapter;
#[cfg(feature = "boost")]
mod boost;
mod catalog;
mod expiring;
mod floor;
mod ours;
mod peers;
mod request;
mod subject;

pub use adapter::{Adapter, DynAdapter};
#[cfg(feature = "boost")]
pub use boost::version as boost_version;
pub use catalog::{all, find};
pub use request::{BATCH, GROWTH_START, MOST_KEYS, Mode, Request};
pub use subject::{Job, Library, Role, Subject};
