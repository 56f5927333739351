//! Criterion benchmarks, one module a job.
//!
//! `cargo bench -p bench-harness -- 'mixed/random/100 K'` runs some of them.

mod calls;
mod cold_keys;
mod corners;
mod counting;
mod files;
mod large;
mod small;
mod subjects;
mod support;

use std::time::Duration;

use criterion::Criterion;

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(400))
        .sample_size(20)
        .nresamples(10_000)
        .configure_from_args();
    subjects::all(&mut criterion);
    calls::all(&mut criterion);
    corners::all(&mut criterion);
    cold_keys::all(&mut criterion);
    counting::all(&mut criterion);
    files::all(&mut criterion);
    small::all(&mut criterion);
    large::all(&mut criterion);
    criterion.final_summary();
}
