//! Keys of different types.

use super::*;

#[test]
fn one_value_is_one_key_whatever_its_type() {
    let mut filter = Filter::new(10, 1e-9).unwrap();
    assert!(filter.insert(5u8) && filter.insert("a"));
    assert!(filter.contains(5u64) && filter.contains(b"a") && !filter.contains(97));
}
