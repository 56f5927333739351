//! Runs that end early, at either end of the pipe or by a signal. Whatever happens, `dedup --state`
//! may repeat a line, but may not lose one.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ChildStdin, Command};
use std::thread;
use std::time::Duration;

use crate::shell::{Shell, lines, run, spawn_piped};

/// Sends `signals` to `child` in turn.
fn kill(child: &Child, signals: &str) {
    let script = format!("for signal in {signals}; do kill -s $signal {}; done", child.id());
    assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
}

/// Writes `text` to `child` and reads it all back. Its input stays open as long as the result lives.
fn echo(child: &mut Child, text: &str) -> ChildStdin {
    let mut stdin = child.stdin.take().unwrap();
    thread::scope(|scope| {
        scope.spawn(|| stdin.write_all(text.as_bytes()).unwrap());
        let mut echoed = vec![0; text.len()];
        child.stdout.as_mut().unwrap().read_exact(&mut echoed).unwrap();
        assert!(echoed == text.as_bytes());
    });
    stdin
}

/// Waits for `child`, without closing any of its pipes, and returns the signal that ended it and
/// what it said.
fn ending(child: &mut Child) -> (Option<i32>, String) {
    let mut said = String::new();
    child.stderr.take().unwrap().read_to_string(&mut said).unwrap();
    (child.wait().unwrap().signal(), said)
}

/// How many of the first `total` lines the state holds. They have to be the first ones.
fn remembered(shell: &Shell, total: u32) -> u32 {
    let held = shell.run("check s", &lines(0..total)).out;
    let count = held.lines().count() as u32;
    assert!(held == lines(0..count));
    count
}

#[track_caller]
fn wait_until(condition: impl Fn() -> bool) {
    let met = (0..1200).any(|_| {
        thread::sleep(Duration::from_millis(50));
        condition()
    });
    assert!(met);
}

#[test]
fn lines_that_head_drops_are_not_remembered() {
    for (total, taken) in [(1000, 3), (1000, 4), (1000, 999), (2, 1), (200_000, 150_000)] {
        let shell = Shell::new();
        let script = format!("\"$B\" dedup --state s | head -n {taken}");
        let ran = run(shell.script(&script), &lines(0..total));
        assert!(ran.out == lines(0..taken) && ran.err.contains("not all of the output was taken"));
        assert!(remembered(&shell, total) <= taken, "{taken} of {total}");
    }
}

#[test]
fn a_reader_that_leaves_after_the_last_line_has_not_left_early() {
    let shell = Shell::new();
    run(shell.script("\"$B\" dedup --state s --limit 6 | head -n 6"), &lines(0..1000));
    assert_eq!(remembered(&shell, 1000), 6);
}

#[test]
fn a_reader_that_takes_nothing_is_no_error_and_nothing_is_remembered() {
    let shell = Shell::new();
    shell.write("a.txt", lines(0..200_000));
    let said = |arguments, delay| {
        let mut child = shell.spawn(arguments);
        thread::sleep(Duration::from_millis(delay));
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stderr).unwrap()
    };
    assert_eq!(said("dedup a.txt", 0), "");
    assert!(said("dedup a.txt --state s", 0).contains("s is unchanged"));
    assert!(said("dedup a.txt --state s --limit 1", 200).contains("s is unchanged"));
    assert!(!shell.path("s").exists());
}

#[test]
fn a_socket_is_treated_as_a_pipe() {
    for (taken, expected) in [(5, 0..=5), (1000, 1000..=1000)] {
        let shell = Shell::new();
        shell.write("a.txt", lines(0..1000));
        let (ours, theirs) = UnixStream::pair().unwrap();
        let mut command = shell.command("dedup a.txt --state s");
        command.stdout(OwnedFd::from(theirs)).stderr(std::process::Stdio::null());
        let mut child = command.spawn().unwrap();
        assert_eq!(BufReader::new(ours).lines().take(taken).count(), taken);
        assert!(child.wait().unwrap().success());
        assert!(expected.contains(&remembered(&shell, 1000)));
    }
}

#[test]
fn a_full_disk_under_the_output_leaves_the_state_alone() {
    let shell = Shell::new();
    let ran = run(shell.script("\"$B\" dedup --state s > /dev/full"), "a");
    assert!(ran.code == 2 && ran.err.contains("s is unchanged"), "{}", ran.err);
    assert!(!shell.path("s").exists());
}

#[test]
fn the_state_is_saved_when_the_input_is_idle() {
    let shell = Shell::new();
    let mut child = shell.spawn("dedup --state s");
    let _stdin = echo(&mut child, &lines(0..100_000));
    wait_until(|| shell.run("check s -q", "key-99999").code == 0);
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(remembered(&shell, 100_001), 100_000);
}

#[test]
fn the_state_is_saved_while_the_input_is_busy() {
    let shell = Shell::new();
    let mut child = shell.spawn("dedup --state s");
    let mut stdin = echo(&mut child, &lines(0..10));
    let repeats = lines(0..10).repeat(1000);
    let feeder = thread::spawn(move || while stdin.write_all(repeats.as_bytes()).is_ok() {});
    wait_until(|| remembered(&shell, 10) == 10);
    child.kill().unwrap();
    child.wait().unwrap();
    feeder.join().unwrap();
}

#[test]
fn the_state_follows_a_slow_reader() {
    let shell = Shell::new();
    shell.write("a.txt", lines(0..100_000));
    let mut child = shell.spawn("dedup a.txt --state s");
    let mut taken = 0;
    for _ in BufReader::new(child.stdout.as_mut().unwrap()).lines() {
        taken += 1;
        thread::sleep(Duration::from_millis(20));
        if shell.path("s").exists() {
            break;
        }
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(taken < 100_000 && (1..=taken).contains(&remembered(&shell, 100_000)));
}

#[test]
fn a_request_to_stop_saves_and_then_ends_it_by_the_signal() {
    // While it is stopped, both signals wait, and so they arrive together.
    for (signals, ends_by) in [("TERM", &[15][..]), ("STOP TERM HUP CONT", &[1, 15])] {
        let shell = Shell::new();
        let mut child = shell.spawn("dedup --state s");
        let mut stdin = echo(&mut child, &lines(0..10));
        stdin.write_all(b"half a li").unwrap();
        kill(&child, signals);
        let (signal, said) = ending(&mut child);
        assert!(
            signal.is_some_and(|it| ends_by.contains(&it)) && said.contains("10 new"),
            "{said}"
        );
        assert_eq!(shell.info("s")["estimated_len"], 10);
    }
}

#[test]
fn a_request_to_stop_does_not_wait_for_ever_on_a_stalled_reader() {
    let shell = Shell::new();
    shell.write("a.txt", lines(0..500_000));
    let mut child = shell.spawn("dedup a.txt --state s");
    let mut taken = vec![0; lines(0..100_000).len()];
    child.stdout.as_mut().unwrap().read_exact(&mut taken).unwrap();
    kill(&child, "TERM");
    assert_eq!(ending(&mut child).0, Some(15));
    assert!(remembered(&shell, 500_000) <= 100_000);
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let shell = Shell::new();
    let mut child = spawn_piped(shell.script("trap '' HUP; exec \"$B\" dedup --state s"));
    child.stdin = Some(echo(&mut child, &lines(0..1)));
    kill(&child, "HUP");
    drop(echo(&mut child, &lines(1..2)));
    assert!(child.wait().unwrap().success());
    assert_eq!(remembered(&shell, 3), 2);
}

#[test]
fn an_update_that_is_stopped_says_that_the_filter_is_unchanged() {
    let shell = Shell::new();
    shell.ok("build -o f --variant counting", &lines(0..200_000));
    let before = shell.read("f");
    for arguments in ["add f", "remove f", "build -o f"] {
        let mut child = shell.spawn(arguments);
        // This is more than a pipe and the read-ahead hold, so the command is at work when it returns.
        child.stdin.as_mut().unwrap().write_all(lines(0..200_000).as_bytes()).unwrap();
        kill(&child, "TERM");
        let (signal, said) = ending(&mut child);
        assert!(signal == Some(15) && said.contains("f is unchanged"), "{arguments}: {said}");
        assert!(shell.read("f") == before);
    }
}

#[test]
fn a_wait_for_the_lock_can_be_stopped() {
    let shell = Shell::new();
    let mut holder = shell.spawn("dedup --state s");
    let stdin = echo(&mut holder, "a\n");
    let mut waiter = shell.spawn("dedup --state s");
    let mut said = String::new();
    BufReader::new(waiter.stderr.as_mut().unwrap()).read_line(&mut said).unwrap();
    assert!(said.contains("waiting for another command"), "{said}");
    kill(&waiter, "TERM");
    assert_eq!(ending(&mut waiter), (Some(15), "bloomlab: stopped; s is unchanged\n".into()));
    drop(stdin);
    assert!(holder.wait().unwrap().success());
}
