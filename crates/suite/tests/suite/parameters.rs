//! Sizing, and what bad parameters get.

use bloomlab::{Bitmap, Builder};
use bloomlab_core::kit::Layout;

use crate::support::*;

#[test]
fn a_size_that_no_machine_has_is_still_named() {
    // An ideal filter at one half takes 1 / ln 2 bits a key.
    assert_error(ClassicFilter::new(1 << 62, 0.5), &["774541002.3 GiB"]);
    assert_error(ClassicFilter::new(1 << 30, 1e-12), &["out of reach"]);
}

/// Shards merge only if every platform and every release makes the same of the same arguments.
#[test]
fn sizing_does_not_drift() {
    fn sizes<L: Layout, F>(builder: fn() -> Builder<L, F>) -> [(u64, u32); 6] {
        let builders = [
            builder().capacity(100).rate(1e-6),
            builder().capacity(1_000_000).rate(0.01),
            builder().capacity(1_000_000_000).rate(1e-9),
            builder().capacity(1000).bits_per_key(64.0),
            builder().capacity(1_000_000).memory_bytes(1 << 16),
            builder().memory_bytes(1 << 30).rate(1e-4),
        ];
        builders.map(|builder| builder.plan().map(|plan| (plan.bits, plan.hashes)).unwrap())
    }
    assert_eq!(
        sizes(ClassicFilter::builder),
        [(2893, 19), (9616661, 6), (43371679812, 30), (64000, 43), (524288, 1), (8589934592, 13)]
    );
    assert_eq!(
        sizes(BlockedFilter::builder),
        [(3072, 24), (10099712, 8), (45634703360, 32), (64000, 48), (524288, 8), (8589934592, 16)]
    );
    assert_eq!(sizes(CountingFilter::builder)[3..], [(19456, 8), (56832, 8), (2685652992, 16)]);
}

#[test]
fn blocked_geometry_is_in_whole_lines() {
    assert_error(
        BlockedFilter::builder().exact(100, 8).build(),
        &["bits is 100", "multiple of 512"],
    );
    assert_error(BlockedFilter::builder().exact(512, 7).build(), &["hashes is 7", "multiple of 8"]);
}

#[test]
fn a_classic_filter_takes_exact_counts() {
    let error = ClassicFilter::builder().exact(0, 2).build().unwrap_err();
    assert_eq!(error.to_string(), "bits is 0, but must be at least 1");
    let mut filter = ClassicFilter::builder().exact(10, 2).build().unwrap();
    assert_eq!((filter.bits(), filter.hashes(), filter.capacity()), (10, 2, 3));
    filter.extend(0..100);
    assert!((0..10).all(|bit| filter.bitmap().get(bit) == Some(true)));
    assert_eq!((filter.bitmap().bits(), filter.health().fill), (10, 1.0));
}

#[test]
fn the_bitmap_checks_every_access() {
    let mut bitmap = Bitmap::new(700).unwrap();
    for bit in [0, 9, 9, 509, 511, 512, 699] {
        bitmap.set(bit).unwrap();
    }
    bitmap.clear(511).unwrap();
    bitmap.clear(510).unwrap();
    let set: Vec<_> = (0..700).filter(|&bit| bitmap.get(bit).unwrap()).collect();
    assert_eq!(set, [0, 9, 509, 512, 699]);
    assert_eq!(bitmap.get(700), None);
    assert_error(bitmap.set(700), &["index is 700", "below 700"]);
    assert_error(bitmap.clear(u64::MAX), &["below 700"]);
    assert_error(
        Bitmap::new(u64::MAX),
        &["cannot allocate the 2305843009213693952 bytes (2147483648.0 GiB)"],
    );
    assert_eq!(Bitmap::new(0).unwrap().get(0), None);
    assert_ne!(Bitmap::new(1).unwrap(), Bitmap::new(2).unwrap());
}
