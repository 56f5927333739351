//! The vector paths that this CPU has.

use std::collections::HashSet;

use crate::support::*;

#[test]
fn the_paths_are_distinct_and_end_with_scalar() {
    let names: Vec<_> = VectorPath::available().iter().map(ToString::to_string).collect();
    assert_eq!(names[0], VectorPath::best().name());
    assert_eq!(names.last().unwrap(), "scalar");
    assert_eq!(names.iter().collect::<HashSet<_>>().len(), names.len());
    #[cfg(target_arch = "x86_64")]
    assert_eq!(names.contains(&"avx2".into()), is_x86_feature_detected!("avx2"));
    #[cfg(target_arch = "aarch64")]
    assert_eq!(names[0], "neon");
}
