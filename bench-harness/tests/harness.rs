//! The built harness, end to end, on sizes that take seconds.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use bench_harness::results::{self, Experiment, Metric};
use clap::ValueEnum;

/// The exit code, and all that was printed.
fn harness(folder: &Path, arguments: &str) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bench-harness"));
    let output = command.args(arguments.split(' ')).current_dir(folder).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), text)
}

#[track_caller]
fn expect(folder: &Path, arguments: &str, code: i32, words: &[&str]) {
    let (exited, text) = harness(folder, arguments);
    assert!(exited == code && words.iter().all(|word| text.contains(word)), "{arguments}: {text}");
}

const SPACE: &str = "run --out out --experiments space --subjects classic --sizes 500 --rates 10%";

#[test]
fn a_run_measures_everything_and_a_report_redraws_it() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out");
    expect(
        folder.path(),
        "run --out out --sizes 5000 --rates 2%",
        0,
        &["Fastest", "Smallest", "deletes"],
    );

    let rows = results::read(&out.join("results.csv")).unwrap();
    for experiment in Experiment::value_variants() {
        assert!(rows.iter().any(|row| row.experiment == *experiment), "{experiment:?}");
    }
    for row in rows.iter().filter(|row| row.subject().ours) {
        assert!(row.estimate().is_some(), "{row:?}");
        assert!(row.metric != Metric::Lost || row.value == Some(0.0), "{row:?}");
        assert!(row.experiment != Experiment::Sizing || row.value.unwrap() < 0.022, "{row:?}");
    }
    let refusal =
        rows.iter().find(|row| row.subject == "qfilter" && row.estimate().is_none()).unwrap();
    assert!(refusal.experiment == Experiment::Overfill && refusal.note.contains("refused"));

    let page = fs::read_to_string(out.join("report.html")).unwrap();
    assert!(!page.contains("src=") && !page.contains("href=") && !page.contains("NaN"));
    assert_eq!(page.matches("<svg").count(), fs::read_dir(out.join("charts")).unwrap().count());
    fs::remove_file(out.join("report.html")).unwrap();
    expect(folder.path(), "report out", 0, &["Fastest"]);
    assert!(fs::read_to_string(out.join("report.html")).unwrap() == page);

    expect(
        folder.path(),
        "run --out out --experiments deletion --subjects blocked",
        1,
        &["none of"],
    );
    assert_eq!(results::read(&out.join("results.csv")).unwrap(), rows);

    // A smaller run replaces the charts, and leaves other files alone.
    fs::write(out.join("charts/mine.svg"), "<svg/>").unwrap();
    expect(folder.path(), SPACE, 0, &[]);
    assert_eq!(fs::read_dir(out.join("charts")).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn repeats_change_nothing_and_a_files_name_stays_text() {
    let folder = tempfile::tempdir().unwrap();
    let keys =
        |range: std::ops::Range<u32>| range.map(|i| format!("key {i}\n")).collect::<String>();
    let run = |name: &str, text: String, words: &[&str]| {
        fs::write(folder.path().join(name), text).unwrap();
        expect(folder.path(), &format!("{SPACE} --keys {name}"), 0, words);
        fs::read_to_string(folder.path().join("out/results.csv")).unwrap()
    };
    let clean = run("clean", keys(0..2000), &["2,000 distinct keys, 0 repeats"]);
    assert_eq!(run("<b>|*x*", keys(1000..2000) + &keys(0..1500), &["500 repeats left out"]), clean);
    for (page, escaped) in
        [("report.html", "&lt;b&gt;|*x*"), ("report.md", "&#60;b&#62;&#124;&#42;x")]
    {
        assert!(
            fs::read_to_string(folder.path().join("out").join(page)).unwrap().contains(escaped)
        );
    }
    fs::write(folder.path().join("few"), keys(0..10)).unwrap();
    expect(folder.path(), "run --keys few", 1, &["few is too small to measure", "10 distinct"]);
}

#[test]
fn a_damaged_results_file_is_named_with_its_line() {
    let folder = tempfile::tempdir().unwrap();
    expect(folder.path(), SPACE, 0, &[]);
    let path = folder.path().join("out/results.csv");
    let sound = fs::read_to_string(&path).unwrap();
    for (from, to, cause) in [
        (",500,", ",many,", "capacity is \"many\""),
        ("classic", "other", "unknown subject"),
        (",500,", ",", "fields"),
        (",0.1,", ",NaN,", "rate NaN"),
    ] {
        let mut lines: Vec<_> = sound.lines().map(String::from).collect();
        lines[2] = lines[2].replacen(from, to, 1);
        fs::write(&path, lines.join("\n")).unwrap();
        expect(folder.path(), "report out", 1, &["results.csv, line 3", cause]);
    }
}

#[test]
fn a_panic_is_an_error() {
    let outcome: anyhow::Result<()> = bench_harness::stop::guard(|| panic!("size {}", 0));
    assert_eq!(outcome.unwrap_err().to_string(), "panicked: size 0");
}

#[test]
fn bad_flags_are_refused_at_once() {
    let folder = tempfile::tempdir().unwrap();
    expect(folder.path(), "run --subjects nobody", 2, &["the subjects are blocked"]);
    expect(folder.path(), "run --sizes 0", 2, &["from 1"]);
    expect(folder.path(), "run --rates 5", 2, &["below 1"]);
    expect(folder.path(), "report nowhere", 1, &["nowhere"]);
}

#[test]
fn recommend_names_what_fits_or_says_what_would() {
    let folder = tempfile::tempdir().unwrap();
    let recommend = |flags: &str, code, words: &[&str]| {
        expect(folder.path(), &format!("recommend --capacity 200k --rate 1% {flags}"), code, words);
    };
    // These answers do not depend on any timing.
    recommend(
        "--miss-cost 1000s",
        0,
        &["Take hash-set, which is not one of", "with_capacity(200_000)"],
    );
    recommend("--delete --max-memory 1MB", 0, &["counting", "Left out: hash-set: needs"]);
    recommend(
        "--max-memory 100KB",
        1,
        &["nothing fits in 97.7 KiB", "needs 234 KiB", "holds 83,000 keys"],
    );
}
