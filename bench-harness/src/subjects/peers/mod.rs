//! Adapters for the other Rust libraries, each at its best settings.

mod classic;
mod deleting;
mod exact;
mod fuse;
mod sbbf;

pub(crate) use self::classic::{Bloomfilter, Foldhash, Growable};
pub(crate) use self::deleting::{AutoscaleCuckoo, Cuckoo, Qfilter};
pub(crate) use self::exact::ExactSet;
pub(crate) use self::fuse::Fuse;
pub(crate) use self::sbbf::Sbbf;
