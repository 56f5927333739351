//! The rate asked for is the rate delivered: no more, and not wastefully less.

use bloomlab_core::kit::State;

use super::*;

#[test]
fn places_are_even_far_past_32_bits() {
    let (bits, cell_bits) = (1u64 << 40, 64 * u64::from(L::WORDS));
    let (mut high, mut low) = ([0; 64], [0; 64]);
    if usize::try_from(bits).is_err() {
        return;
    }
    for word in random(0..64_000) {
        let cell = L::locate(&mut State(word), bits / L::UNIT_BITS).block as u64;
        high[(cell * cell_bits / (bits / 64)) as usize] += 1;
        low[cell as usize % 64] += 1;
    }
    assert!(high.iter().chain(&low).all(|count| (850..1150).contains(count)), "{high:?} {low:?}");
}
