//! The user's own keys.

use std::ops::Range;

use crate::support::{Scratch, TINY, assert_has};

fn lines(numbers: Range<u32>, line: impl Fn(u32) -> String) -> String {
    numbers.map(|number| line(number) + "\n").collect()
}

fn plain(numbers: Range<u32>) -> String {
    lines(numbers, |number| format!("key{number}"))
}

/// The results of a run on a file with this `text`.
#[track_caller]
fn results(scratch: &Scratch, text: &str, flags: &str, words: &[&str]) -> String {
    scratch.write("keys", text);
    scratch.expect(format!("run --out out {TINY} --keys keys {flags}").trim_end(), 0, words);
    scratch.read("out/results.csv")
}

#[test]
fn the_same_keys_in_any_form_measure_the_same() {
    let scratch = Scratch::new();
    let clean = results(&scratch, &plain(0..2000), "", &["2,000 distinct keys, 0 repeats"]);
    let csv = "Id;Name\r\n".to_owned() + &lines(0..2000, |n| format!("{n};\"key{n}\"\r"));
    let json = lines(0..2000, |n| format!(r#"{{"a":{{"b":" KEY{n}"}}}}"#)) + "{}\n";
    for (text, flags, summary) in [
        (plain(1000..2000) + &plain(0..1500), "", "500 repeats left out"),
        (lines(0..2000, |n| format!("0.0.0.0 key{n}")), "--field 2", "2,000 distinct"),
        (csv, "--column name", "2,000 distinct"),
        (json, "--json a.b --lowercase --trim", "records without a key: 1"),
    ] {
        assert_eq!(results(&scratch, &text, flags, &[summary]), clean, "{flags}");
    }
}

#[test]
fn integers_are_measured_as_integers_and_reused_without_repeats() {
    let scratch = Scratch::new();
    scratch.write("ids", lines(0..1000, |n| n.to_string()));
    let flags = "--experiments throughput --subjects hash-set,classic --sizes 7000 --rates 1%";
    scratch.expect(&format!("run --out out {flags} --keys ids --integers"), 0, &[]);
    let rows = scratch.rows();
    // Text would take a slot of 16 bytes, and the key's own bytes besides.
    assert!(rows.iter().all(|row| row.estimate().is_some() && row.bytes < 7000 * 16), "{rows:?}");
    let rate = rows.iter().find(|row| row.subject == "classic" && row.mode.is_none()).unwrap();
    assert!(rate.estimate().unwrap().confirms(0.01), "{rate:?}");
}

#[cfg(unix)]
#[test]
fn a_files_name_stays_text() {
    let (scratch, name) = (Scratch::new(), "=<b>|*x*\u{1b}");
    scratch.write(name, plain(0..1000));
    let printed = scratch.expect(&format!("run --out out {TINY} --keys {name}"), 0, &[]);
    assert!(!printed.contains('\u{1b}'));
    assert_has(&scratch.read("out/report.html"), &["&lt;b&gt;|*x*"]);
    assert_has(&scratch.read("out/report.md"), &["&#60;b&#62;&#124;&#42;x"]);
    assert_has(&scratch.read("out/machine.csv"), &["Keys,\"file =<b>"]);
}

#[test]
fn too_few_keys_are_refused() {
    let scratch = Scratch::new();
    scratch.write("few", plain(0..10));
    scratch.expect("run --keys few", 1, &["few is too small to measure", "10 distinct"]);
    scratch.expect("recommend --capacity 5k --rate 1% --keys few --field 2", 1, &["few"]);
}

#[test]
fn the_length_of_keys_counts_against_memory() {
    let scratch = Scratch::new();
    scratch.write("long", lines(0..1000, |n| format!("{n:04000}")));
    let flags = "run --out out --keys long --experiments throughput --subjects hash-set --rates 1%";
    scratch.expect(&format!("{flags} --sizes 10G"), 1, &["need up to 37 TiB"]);
    scratch.expect(flags, 0, &[]);
    let most = scratch.rows().iter().map(|row| row.bytes).max().unwrap();
    assert!((10_000_000..500_000_000).contains(&most), "{most}");
}
