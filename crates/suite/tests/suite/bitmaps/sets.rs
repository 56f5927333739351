//! Union, intersection and health.

use super::*;

#[test]
fn an_intersection_keeps_the_common_keys() {
    let mut filter = filled::<Filter>(2000, 1e-4, &random(0..2000));
    assert_error(filter.intersect(&Filter::new(10, 1e-4).unwrap()), &["bits"]);
    filter.intersect(&filled::<Filter>(2000, 1e-4, &random(1000..3000))).unwrap();
    assert_eq!(hits(&filter, random(1000..2000)), 1000);
    assert!(hits(&filter, random(0..1000)) + hits(&filter, random(2000..3000)) < 5);
}
