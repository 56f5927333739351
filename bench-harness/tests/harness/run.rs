//! What a run measures, and what it says of it.

use std::fs;

use bench_harness::results::{Experiment, Metric};
use clap::ValueEnum;

use crate::support::{Scratch, assert_has};

#[test]
fn a_run_measures_everything_and_a_report_redraws_it() {
    let scratch = Scratch::new();
    let picks = [
        "For speed",
        "For least memory classic",
        "To delete keys",
        "For an unknown size",
        "To forget by age expiring-blocked",
    ];
    scratch.expect("run --out out --sizes 5000 --rates 2%", 0, &picks);

    let rows = scratch.rows();
    for experiment in Experiment::value_variants() {
        let has = |name| {
            rows.iter().any(|row| row.experiment == *experiment && row.subject.ends_with(name))
        };
        assert!(has("quotient"), "{experiment:?}");
        let is_for_others =
            matches!(experiment, Experiment::Growth | Experiment::Deletion | Experiment::Fill);
        assert!(is_for_others || has("expiring-blocked"), "{experiment:?}");
    }
    // Not every system has huge pages.
    for row in rows.iter().filter(|row| row.subject().ours && row.experiment != Experiment::Pages) {
        assert!(row.estimate().is_some(), "{row:?}");
        assert!(row.metric != Metric::Lost || row.value == Some(0.0), "{row:?}");
        assert!(row.experiment != Experiment::Sizing || row.value.unwrap() < 0.022, "{row:?}");
    }
    let note = |subject, experiment| {
        &rows
            .iter()
            .rfind(|row| (row.subject.as_str(), row.experiment) == (subject, experiment))
            .unwrap()
            .note
    };
    assert_has(note("qfilter", Experiment::Overfill), &["refused"]);
    assert_has(note("autoscale-cuckoo", Experiment::Deletion), &["so it was stopped"]);

    let page = scratch.read("out/report.html");
    assert!(!page.contains("src=") && !page.contains("NaN") && !page.contains("inf×"));
    assert_eq!(page.matches("href=").count(), page.matches("href=\"#").count());
    assert_eq!(
        page.matches("<svg").count(),
        fs::read_dir(scratch.path("out/charts")).unwrap().count()
    );
    let unfolded = page.split("<details>").map(|part| part.rsplit("</details>").next().unwrap());
    assert!((10..=15).contains(&unfolded.map(|part| part.matches("<svg").count()).sum::<usize>()));
    assert_has(&page, &["qfilter 0.3.1", " UTC", "Huge pages"]);

    fs::remove_file(scratch.path("out/report.html")).unwrap();
    scratch.expect("report out", 0, &picks);
    assert!(scratch.read("out/report.html") == page);
}

#[test]
fn a_subject_that_is_named_is_measured_or_the_run_says_why_not() {
    let scratch = Scratch::new();
    let named = ["blocked", "growing-blocked", "shared-blocked"];
    let flags = format!("run --out out --sizes 2000 --rates 1% --subjects {}", named.join(","));
    scratch.expect(&format!("{flags} --experiments throughput"), 0, &named);
    for name in &named {
        assert!(
            scratch.rows().iter().any(|row| row.subject == *name && row.metric == Metric::Mixed)
        );
    }

    let cause = "growing-blocked in the deletion experiment: it cannot delete";
    scratch.expect(&format!("{flags} --experiments space,deletion"), 0, &[cause]);
    assert_has(&scratch.read("out/report.html"), &[cause]);

    // A run with nothing to measure leaves the last one alone.
    let rows = scratch.rows();
    scratch.expect(&format!("{flags} --experiments deletion"), 1, &["none of these", cause]);
    assert_eq!(scratch.rows(), rows);
}

#[test]
fn a_rate_that_was_not_verified_is_not_claimed() {
    let flags = "--sizes 1000 --rates 1e-12 --experiments tradeoff --subjects classic,xorf";
    let scratch = Scratch::new();
    scratch.expect(
        &format!("run --out out {flags}"),
        0,
        &["< 7.7e-7", "too low to verify", "widest fingerprint"],
    );
    assert_has(&scratch.read("out/report.md"), &["measured below 7.7e-7, which does not verify"]);
}

#[test]
fn a_peer_that_misses_the_rate_is_no_rival() {
    let scratch = Scratch::new();
    let flags =
        "--sizes 124750 --rates 2% --experiments throughput --subjects counting,cuckoofilter";
    let printed = scratch.expect(&format!("run --out out {flags}"), 0, &["counting"]);
    assert!(!printed.contains("cuckoofilter"), "{printed}");
    assert_has(&scratch.read("out/report.md"), &["misses the rate"]);
}

#[test]
fn bad_flags_are_refused_at_once() {
    let scratch = Scratch::new();
    scratch.expect("run --subjects nobody", 2, &["the subjects are blocked"]);
    scratch.expect("run --sizes 0", 2, &["from 1"]);
    scratch.expect("run --rates 5", 2, &["below 1"]);
    scratch.expect("run --column url", 1, &["need --keys"]);
    scratch.expect("report nowhere", 1, &["nowhere"]);
    assert!(!scratch.path("reports").exists());
}
