//! Finds every newline in a buffer.

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

/// Replaces `positions` with those of the LFs in `text`.
///
/// It compares 64 bytes at a time, and reads the positions off the bits of the result. On short
/// lines that beats `memchr`, which starts a new search for each and has to wait for the last.
pub(crate) fn find(text: &[u8], positions: &mut Vec<usize>) {
    positions.clear();
    let (blocks, tail) = text.as_chunks::<64>();
    dispatch!(Level::new(), simd => {
        let newlines = u8x64::splat(simd, b'\n');
        for (index, block) in blocks.iter().enumerate() {
            let mut found = u8x64::from_slice(simd, block).simd_eq(newlines).to_bitmask();
            while found != 0 {
                positions.push(64 * index + found.trailing_zeros() as usize);
                found &= found - 1;
            }
        }
    });
    positions.extend(memchr::memchr_iter(b'\n', tail).map(|at| 64 * blocks.len() + at));
}
