//! The parts that bloomlab's filter crates are built from. They can change in any release.
//!
//! A filter that is a plain bitmap implements [`Layout`], and is then a [`Filter`](crate::Filter).
//! Any other is a struct of its own, which takes memory, batches and files from here. Each needs a
//! [`Kind`](crate::Kind), so filters are added in bloomlab's workspace.

pub use crate::batch::adapters::in_batches;
pub use crate::batch::eight::{Answers, Eight, eight, multiplies_well, start_eight};
pub use crate::batch::groups::{Group, Locator};
pub use crate::batch::ring::pipeline;
pub use crate::batch::rounds::{Candidates, contains_key_by_key};
pub use crate::batch::targets::Targets;
pub use crate::batch::text::prefetch_text_after;
pub use crate::batch::{assert_same_length, is_unread, singly_or_batched, unread};
pub use crate::builder::{Size, builder_over, plan, too_little};
pub use crate::cpu::{CACHED_BYTES, Prefetcher, is_avx512, is_scalar, level_of};
pub use crate::error::{corrupt, mismatch, out_of_range};
pub use crate::filter::files::{decode_bitmap, encode_bitmap};
pub use crate::filter::{parts, parts_mut};
pub use crate::format::decoder::Decoder;
pub use crate::format::encoder::Encoder;
pub use crate::format::persist::Persist;
#[cfg(feature = "serde")]
pub use crate::format::serde::{deserialize, serialize};
pub use crate::hash::{MixedSeed, State, floor};
pub use crate::health::health;
pub use crate::layout::{Layout, words};
pub use crate::lines::{LINE_BITS, Line, Lines};
pub use crate::membership::contains_iter;
#[cfg(feature = "rayon")]
pub use crate::parallel::{
    par_contains_many, par_digests, par_probes, probes::Probes, region_blocks,
};
pub use crate::prober::{Probe, Prober};
pub use crate::several::{Pending, any_contains, any_contains_many, joint_health};
pub use crate::sizing::{MAX_BITS, budget, check_rate, greatest, least};
pub use crate::spec::{Geometry, MAX_HASHES, Spec};
