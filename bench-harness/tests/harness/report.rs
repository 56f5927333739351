//! Reports drawn from saved results, whose figures are known.

use crate::support::{Scratch, TINY, assert_has};

const RESULTS: &str = include_str!("../release-0.1.0/results.csv");

/// A folder as release 0.1.0 left it, with these results.
fn old_run(results: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("out/results.csv", results);
    scratch.write("out/machine.csv", include_str!("../release-0.1.0/machine.csv"));
    scratch.write("out/report.md", "# Bloom filters, measured\n\n- Fastest");
    scratch.write("out/charts/old.svg", "<svg>\n<!-- Drawn by bench-harness -->");
    scratch
}

#[test]
fn results_of_release_0_1_0_still_open() {
    let scratch = old_run(RESULTS);
    scratch.expect(
        "report out",
        0,
        &["For speed blocked 241 M lookups a second, in 10.1 bits a key at 1%."],
    );
    assert!(!scratch.path("out/charts/old.svg").exists());
    assert_has(
        &scratch.read("out/report.md"),
        &[
            "| **blocked** | 1% | 1.00% | 10.1 | +52% | 241<br><sub>6.2× the 39 of sbbf</sub> |",
            // cuckoofilter is faster, but it measured above the rate.
            "of qfilter</sub>",
            "there is xorf: 9.0 bits a key, measured 0.39",
        ],
    );
    scratch.expect(&format!("run --out out {TINY}"), 0, &[]);
}

#[test]
fn the_map_goes_from_no_filter_to_an_exact_set() {
    let scratch = old_run(RESULTS);
    scratch.expect("report out", 0, &[]);
    let winners = |name| {
        let chart = scratch.read(name);
        let titles =
            chart.split("<title>").skip(1).map(|rest| rest.split('<').next().unwrap().trim());
        Vec::from_iter(titles).join(", ")
    };
    assert_eq!(winners("out/charts/winner-map.svg"), "no filter, blocked 1%, hash-set exact set");
    assert_eq!(
        winners("out/charts/winner-map-deleting.svg"),
        "no filter, counting 1%, hash-set exact set"
    );
}

#[test]
fn text_in_the_results_stays_text() {
    let scratch = old_run(&RESULTS.replace("random", "<i>&").replace("refused", "<script>"));
    scratch.expect("report out", 0, &[]);
    for name in ["out/report.html", "out/report.md", "out/charts/throughput-against-keys.svg"] {
        let text = scratch.read(name);
        assert!(!text.contains("<i>") && !text.contains("<script>"), "{name}");
        assert!(text.contains("&lt;i&gt;&amp;") || text.contains("&#60;i&#62;&#38;"), "{name}");
    }
}

#[test]
fn a_damaged_results_file_is_named_with_its_line() {
    for (from, to, cause) in [
        (",1000000,", ",many,", "capacity is \"many\""),
        ("space,", "space,other", "unknown subject"),
        (",1000000,", ",", "fields"),
        (",0.01,", ",NaN,", "rate NaN"),
    ] {
        let mut lines: Vec<_> = RESULTS.lines().map(String::from).collect();
        lines[2] = lines[2].replacen(from, to, 1);
        old_run(&lines.join("\n")).expect("report out", 1, &["results.csv, line 3", cause]);
    }
}
