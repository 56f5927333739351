//! A run replaces only what a run wrote.

use std::fs;

use crate::support::{Scratch, TINY};

#[test]
fn the_users_own_files_are_never_replaced() {
    for name in ["report.md", "report.html", "results.csv", "machine.csv"] {
        let scratch = Scratch::new();
        scratch.write(name, "mine");
        scratch.expect(&format!("run --out . {TINY}"), 1, &[name, "not written by the harness"]);
        assert_eq!(scratch.read(name), "mine");
        assert_eq!(fs::read_dir(scratch.path(".")).unwrap().count(), 1);
    }
}

#[test]
fn nor_are_they_when_a_report_is_redrawn() {
    for name in ["out/report.md", "out/charts/rate-against-bits.svg"] {
        let scratch = Scratch::new();
        scratch.expect(&format!("run --out out {TINY}"), 0, &[]);
        scratch.write(name, "mine");
        scratch.expect("report out", 1, &["not written by the harness"]);
        assert_eq!(scratch.read(name), "mine");
        assert!(scratch.path("out/report.html").exists());
    }
}

#[test]
fn a_run_replaces_an_earlier_run_and_its_charts() {
    let scratch = Scratch::new();
    scratch.write("out/charts/mine.svg", "<svg/>");
    scratch.expect(&format!("run --out out {}", TINY.replace("space", "overfill")), 0, &[]);
    assert!(scratch.path("out/charts/overfill-inserting.svg").exists());
    scratch.expect(&format!("run --out out {TINY}"), 0, &[]);
    assert!(!scratch.path("out/charts/overfill-inserting.svg").exists());
    assert_eq!(scratch.read("out/charts/mine.svg"), "<svg/>");
}

#[test]
fn results_without_their_record_do_not_pass_for_a_whole_run() {
    let scratch = Scratch::new();
    scratch.expect(&format!("run --out out {TINY}"), 0, &[]);
    fs::remove_file(scratch.path("out/machine.csv")).unwrap();
    scratch.expect("report out", 0, &["may not have finished"]);
}
