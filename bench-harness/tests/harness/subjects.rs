//! The catalog, and the subjects through the library.

use bench_harness::bench::Bench;
use bench_harness::keys::KeySource;
use bench_harness::subjects::{self, Library, Request, Role};

fn built() -> impl Iterator<Item = &'static subjects::Subject> {
    subjects::all().filter(|subject| subject.is_built())
}

#[test]
fn no_subject_is_given_a_request_that_makes_no_sense() {
    for subject in built() {
        for (capacity, rate) in
            [(1, f64::NAN), (1, 0.0), (1, 1.0), (1, -0.1), (0, 0.01), (u64::MAX, 0.01)]
        {
            let error = subject.make(Request::new(capacity, rate)).err().unwrap().to_string();
            assert!(error.contains("is not"), "{}: {error}", subject.name);
        }
    }
}

#[test]
fn each_subject_stays_within_the_memory_foreseen_for_it() {
    for source in [KeySource::Random(1), KeySource::Urls(1)] {
        for request in [Request::new(17_000, 0.01), Request::new(33_000, 1e-6)] {
            for subject in built() {
                let bytes =
                    Bench::full(subject, request, &source).unwrap().filter.memory_bytes() as u64;
                assert!(bytes <= subject.most_bytes(request, &source), "{}: {bytes}", subject.name);
            }
        }
    }
}

#[test]
fn growing_subjects_start_small_and_keep_their_rate() {
    let (request, source) = (Request::new(200_000, 0.01), KeySource::Random(1));
    for subject in built().filter(|it| it.job == subjects::Job::Growing && it.role == Role::Filter)
    {
        assert!(subject.make(request).unwrap().memory_bytes() < 20_000, "{}", subject.name);
        let rate = Bench::full(subject, request, &source).unwrap().rate(100_000).unwrap();
        assert!(rate.high < 0.011, "{}: {rate:?}", subject.name);
    }
}

#[test]
fn the_versions_in_reports_are_those_that_are_built() {
    let manifest = include_str!("../../Cargo.toml");
    for subject in subjects::all() {
        let Library::Crates([(name, version), ..]) = subject.library else { continue };
        let line = manifest.lines().find(|line| line.starts_with(&format!("{name} = "))).unwrap();
        assert!(line.contains(&format!("\"={version}\"")), "{line}");
    }
}

#[test]
fn names_and_colours_are_unique() {
    for (i, subject) in subjects::all().enumerate() {
        let is_alike = |other: &subjects::Subject| {
            other.name == subject.name || other.colour == subject.colour
        };
        assert!(!subjects::all().take(i).any(is_alike), "{}", subject.name);
    }
}

#[test]
fn a_panic_is_an_error() {
    let outcome: anyhow::Result<()> = bench_harness::stop::guard(|| panic!("size {}", 0));
    assert_eq!(outcome.unwrap_err().to_string(), "panicked: size 0");
}
