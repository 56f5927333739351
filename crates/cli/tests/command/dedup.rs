//! `dedup`, with a reader that takes everything.

use std::io::{BufRead, BufReader, Write};

use crate::shell::{Shell, lines};

#[test]
fn dedup_prints_first_sightings_and_remembers_them() {
    let shell = Shell::new();
    assert_eq!(shell.ok("dedup", "\u{feff}b\r\na\n\nb\na\r\nc"), "b\na\nc\n");
    shell.write("a.txt", lines(0..200_000).repeat(2));
    assert!(shell.ok("dedup a.txt --state s", "") == lines(0..200_000));
    assert!(shell.ok("dedup --state s", &lines(100_000..900_000)) == lines(200_000..900_000));
    shell.ok("add s", "added");
    assert_eq!(shell.ok("check s", "key-7\nnever\nadded"), "key-7\nadded\n");
    assert_eq!(shell.info("s")["estimated_len"], 900_001);
    shell.fails("dedup --state s --rate 1%", "", &["s was started at a rate of 1e-9"]);
    shell.ok("build -o fixed", "a");
    shell.fails("dedup --state fixed", "", &["fixed is a blocked filter"]);
}

#[test]
fn after_an_error_the_state_holds_just_what_was_printed() {
    let shell = Shell::new();
    let floor = shell.fails("dedup --state s --rate 1e-15", &lines(0..10_000), &["digests"]);
    assert!(floor.out.lines().count() > 4000 && lines(0..10_000).starts_with(&floor.out));
    assert!(shell.ok("check s", &lines(0..10_000)) == floor.out);

    shell.write("long.txt", format!("a\n\n{}\nb\n", "x".repeat((16 << 20) + 1)));
    let long = shell.fails("dedup long.txt --state t", "", &["long.txt", "line 3", "16 MiB"]);
    assert_eq!((&*long.out, &*shell.ok("check t", "a\nb")), ("a\n", "a\n"));
}

#[test]
fn lines_from_a_slow_pipe_come_out_as_they_arrive() {
    let shell = Shell::new();
    shell.ok("build -o f", "a\nb");
    for arguments in ["dedup", "dedup --state s", "check f"] {
        let mut child = shell.spawn(arguments);
        let mut out = BufReader::new(child.stdout.take().unwrap()).lines();
        for key in ["a", "b"] {
            writeln!(child.stdin.as_mut().unwrap(), "{key}").unwrap();
            assert_eq!(out.next().unwrap().unwrap(), key);
        }
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn a_limit_prints_and_remembers_just_so_many() {
    let shell = Shell::new();
    shell.write("a.txt", lines(0..3).repeat(2) + &lines(0..100_000));
    assert_eq!(shell.ok("dedup a.txt --limit 0 --state s", ""), "");
    assert_eq!(shell.ok("dedup a.txt --limit 5", ""), lines(0..5));
    assert_eq!(shell.ok("dedup a.txt --limit 5 --state s", ""), lines(0..5));
    assert!(shell.ok("dedup a.txt --limit 50k --state s", "") == lines(5..50_005));
    assert!(shell.ok("dedup a.txt --limit 1M --state s", "") == lines(50_005..100_000));

    // It exits at the limit, though its input stays open.
    let mut child = shell.spawn("dedup --limit 1 --state s");
    let mut stdin = child.stdin.take().unwrap();
    writeln!(stdin, "key-1\nnew").unwrap();
    assert_eq!(child.wait_with_output().unwrap().stdout, b"new\n");
}

#[test]
fn a_capacity_is_only_a_first_size() {
    let shell = Shell::new();
    shell.ok("dedup --state s --capacity 300k", "a");
    assert_eq!(shell.info("s")["capacity"], 300_000);
    assert!(shell.ok("dedup --capacity 100", &lines(0..5000)) == lines(0..5000));
    shell.fails("dedup --capacity 1e18", "a", &["1000000000000000000"]);
}

#[test]
fn a_file_that_starts_with_new_lines_gets_at_most_twice_the_state_of_a_pipe() {
    let shell = Shell::new();
    // Most are a little more than a size at which the filter grows.
    for new in [10, 70_000, 140_000, 280_000] {
        let text = lines(0..new) + &"key-0\n".repeat(3_000_000);
        shell.write("a.txt", &text);
        shell.ok(&format!("dedup a.txt --state file-{new}"), "");
        shell.ok(&format!("dedup --state pipe-{new}"), &text);
        let size = |source| shell.read(&format!("{source}-{new}")).len();
        assert!(size("file") <= 2 * size("pipe"), "{new}: {} and {}", size("file"), size("pipe"));
    }
}
