//! The most memory that growing, saving and loading take. It is the only test in its process,
//! since it reads the process's own peak. The filter's other tests are in `crates/suite`.

// An emulator cannot tell the guest's memory from its own.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use std::fs::{self, File};
use std::path::Path;

use bloomlab_quotient::QuotientFilter;

fn status_bytes(field: &str) -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let kilobytes = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
    kilobytes.trim_matches(|c: char| !c.is_ascii_digit()).parse::<f64>().unwrap() * 1024.0
}

/// The peak of `make`, and of saving what it makes, over the memory of that filter.
fn peak_ratio(path: &Path, make: impl FnOnce() -> QuotientFilter) -> f64 {
    // This sets the recorded peak back to the present size.
    fs::write("/proc/self/clear_refs", "5").unwrap();
    let before = status_bytes("VmRSS");
    let filter = make();
    filter.save(path).unwrap();
    (status_bytes("VmHWM") - before) / filter.memory_bytes() as f64
}

#[test]
fn growing_and_loading_peak_near_the_final_size() {
    const KEYS: u64 = 20_000_000;
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("peak-memory.bloom");
    let growing = QuotientFilter::builder().capacity(KEYS).rate(1e-6).initial_capacity(1000);
    let grown = peak_ratio(&path, || {
        let mut filter = growing.build().unwrap();
        filter.extend(0..KEYS);
        filter
    });
    let loaded = peak_ratio(&path, || QuotientFilter::load(&path).unwrap());
    let stream = File::open(&path).unwrap();
    let streamed = peak_ratio(&path, || QuotientFilter::read_from(stream).unwrap());
    fs::remove_file(&path).unwrap();
    println!("growing {grown:.3}, loading {loaded:.3}, streaming {streamed:.3}");
    assert!((1.0..=1.6).contains(&grown) && loaded <= 1.1 && streamed <= 1.1);
}
