//! Runs that are stopped, killed or hung up on.

use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use crate::support::{HARNESS, Scratch, TINY, assert_has};

/// Its first rows come at once, and the rest take many seconds.
const LONG: &str = "--experiments space,sizing,overfill --subjects classic --rates 10% --sizes 50M";

/// Starts a run from a shell that first does `prelude`, and waits for its first row.
fn start(scratch: &Scratch, prelude: &str, flags: &str) -> Child {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{prelude} exec \"$0\" run --out out {flags}"), HARNESS]);
    let mut child = command
        .current_dir(scratch.path("."))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let has_started = || {
        std::fs::read_to_string(scratch.path("out/results.csv"))
            .is_ok_and(|it| !it.contains(",500,"))
    };
    while !has_started() && child.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(2));
    }
    child
}

fn send(signal: &str, child: &Child) {
    let kill = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[test]
fn a_killed_run_never_passes_for_a_whole_one() {
    let scratch = Scratch::new();
    scratch.expect(&format!("run --out out {TINY}"), 0, &[]);
    let mut run = start(&scratch, "", LONG);
    // Paused, it cannot finish however slowly this test goes on.
    send("STOP", &run);
    scratch.expect("report out", 1, &["another run is still writing there"]);
    run.kill().unwrap();
    run.wait().unwrap();

    assert!(!scratch.path("out/report.html").exists() && !scratch.path("out/report.md").exists());
    scratch.expect("report out", 0, &["did not finish"]);
    assert_has(&scratch.read("out/report.html"), &["did not finish"]);
}

#[test]
fn a_stopped_run_keeps_its_rows_and_ends_by_the_signal() {
    let scratch = Scratch::new();
    let mut run = start(&scratch, "", LONG);
    send("TERM", &run);
    assert_eq!(run.wait().unwrap().signal(), Some(15));
    assert!(!scratch.rows().is_empty());
    assert_has(&scratch.read("out/report.md"), &["was interrupted"]);
}

#[test]
fn an_ignored_hangup_stays_ignored() {
    let scratch = Scratch::new();
    let mut run = start(&scratch, "trap '' HUP;", LONG);
    send("HUP", &run);
    send("TERM", &run);
    // It ends by the first signal that it catches.
    assert_eq!(run.wait().unwrap().signal(), Some(15));
}
