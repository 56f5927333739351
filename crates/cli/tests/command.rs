//! The built binary, end to end.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::ops::Range;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

struct Shell(TempDir);

struct Ran {
    code: i32,
    out: String,
    err: String,
}

fn lines(numbers: Range<u32>) -> String {
    numbers.map(|number| format!("key-{number}\n")).collect()
}

impl Shell {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bloomlab"));
        command.args(arguments.split(' ')).current_dir(&self.0);
        command
    }

    fn spawn(&self, arguments: &str) -> Child {
        let mut command = self.command(arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    fn run(&self, arguments: &str, input: &str) -> Ran {
        let output = assert_cmd::Command::from_std(self.command(arguments))
            .write_stdin(input)
            .output()
            .unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            code: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    #[track_caller]
    fn ok(&self, arguments: &str, input: &str) -> String {
        let ran = self.run(arguments, input);
        assert!(ran.code == 0 && ran.err.lines().count() <= 1, "{arguments}: {}", ran.err);
        ran.out
    }

    #[track_caller]
    fn fails(&self, arguments: &str, input: &str, words: &[&str]) -> Ran {
        let ran = self.run(arguments, input);
        assert!(
            ran.code == 2 && words.iter().all(|word| ran.err.contains(word)),
            "{arguments}: {}",
            ran.err
        );
        ran
    }

    fn info(&self, filter: &str) -> serde_json::Value {
        serde_json::from_str(&self.ok(&format!("info {filter} --json"), "")).unwrap()
    }
}

#[test]
fn check_prints_in_order_with_greps_exit_codes() {
    let shell = Shell::new();
    shell.write("a.txt", lines(0..500));
    for variant in ["blocked", "classic", "counting"] {
        shell.ok(&format!("build a.txt - -o f --variant {variant}"), &lines(400..1000));
        assert_eq!(shell.ok("check f", &lines(900..1100)), lines(900..1000));
        assert_eq!(shell.ok("check f --absent", &lines(900..1100)), lines(1000..1100));
        assert_eq!(shell.run("check f a.txt --absent", "").code, 1);
        let info = shell.info("f");
        assert_eq!(
            (&info["variant"], &info["capacity"], &info["rate"]),
            (&variant.into(), &1000.into(), &1e-6.into())
        );
    }
    assert!(shell.ok("info f", "").contains("capacity       1,000\n"));
    shell.fails("check f missing.txt", "", &["missing.txt"]);
    shell.fails("check a.txt", "", &["a.txt", "not a bloomlab filter"]);
    shell.write("cut", &shell.read("f")[..100]);
    shell.fails("check cut", "", &["cut", "truncated"]);
}

#[test]
fn build_sizes_itself_for_the_distinct_keys() {
    let shell = Shell::new();
    shell.ok("build -o f", &lines(0..100_000).repeat(3));
    assert!((100_000..108_000).contains(&shell.info("f")["capacity"].as_u64().unwrap()));
    assert_eq!(shell.run("check f --absent", &lines(0..100_000)).code, 1);
    shell.ok("build -o empty", "");
    assert_eq!(shell.run("check empty", "a").code, 1);
}

#[test]
fn nothing_goes_past_its_capacity_and_the_capacity_named_works() {
    let shell = Shell::new();
    let advice = |ran: Ran| ran.err.trim().rsplit(' ').next().unwrap().to_owned();
    shell.fails(
        "build -o f --capacity 999",
        &lines(0..1000),
        &["f: not written", "--capacity 1000"],
    );
    assert!(!shell.0.path().join("f").exists());

    shell.ok("build -o f --capacity 1k", &lines(0..600));
    shell.ok("add f", &lines(300..1000));
    let full = shell.read("f");
    let needed =
        advice(shell.fails("add f", &lines(1000..1200), &["f: not written", "--capacity"]));
    assert!(shell.read("f") == full);
    shell.ok(&format!("build -o g --capacity {needed}"), &lines(0..1200));

    shell.ok("build -o h --capacity 1k", &lines(5000..6000));
    let needed = advice(shell.fails("merge f h -o f", "", &["f: not written", "--capacity"]));
    assert!(shell.read("f") == full && (2000..2400).contains(&needed.parse().unwrap()));
}

#[test]
fn merge_gives_the_filter_of_all_the_keys() {
    let shell = Shell::new();
    shell.ok("build -o a --capacity 1000 --rate 0.1%", &lines(0..500));
    shell.ok("build -o b --capacity 1e3 --rate 0.001", &lines(500..1000));
    shell.ok("build -o all --rate 1e-3", &lines(0..1000));
    shell.ok("merge a b -o a", "");
    assert!(shell.read("a") == shell.read("all"));

    shell.fails("add a b", "", &["b: it is a filter, not a plain list"]);

    shell.ok("build -o small", "x");
    shell.fails("merge a small -o out", "", &["a and small", "bits", "--capacity"]);
    shell.ok("build -o classic --variant classic", "x");
    shell.fails("merge a classic -o out", "", &["blocked and classic"]);
    shell.ok("dedup --state state", "x");
    shell.fails("merge a state -o out", "", &["growing filter cannot be merged"]);
}

#[test]
fn only_counting_filters_remove() {
    let shell = Shell::new();
    shell.ok("build -o f --variant counting", &lines(0..100));
    assert!(shell.run("remove f", &lines(50..110)).err.contains("removed 50 lines; 10 not"));
    assert_eq!(shell.ok("check f", &lines(0..100)), lines(0..50));
    shell.ok("build -o g", "x");
    shell.fails("remove g", "x", &["g is a blocked filter", "--variant counting"]);
}

#[test]
fn a_file_that_is_no_filter_is_not_overwritten() {
    let shell = Shell::new();
    shell.write("notes", "precious");
    shell.ok("build -o f", "a");
    shell.fails("build -o notes", "a", &["notes", "--force"]);
    shell.fails("merge f -o notes", "", &["notes", "--force"]);
    shell.fails("add notes", "a", &["notes", "not a bloomlab filter"]);
    shell.fails("dedup --state notes", "a", &["notes", "not a bloomlab filter"]);
    assert_eq!(shell.read("notes"), b"precious");
    shell.ok("build -o notes --force", "a");
    assert_eq!(shell.ok("check notes", "a"), "a\n");
}

#[test]
fn an_empty_file_is_as_good_as_none() {
    let shell = Shell::new();
    for arguments in ["build -o f", "dedup --state f"] {
        shell.write("f", "");
        shell.ok(arguments, "a");
        assert_eq!(shell.ok("check f", "a\nb"), "a\n");
    }
}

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
    for arguments in ["dedup", "check f"] {
        let mut child = shell.spawn(arguments);
        let mut out = BufReader::new(child.stdout.take().unwrap()).lines();
        for key in ["a", "b"] {
            writeln!(child.stdin.as_mut().unwrap(), "{key}").unwrap();
            assert_eq!(out.next().unwrap().unwrap(), key);
        }
        assert!(child.wait().unwrap().success());
    }
}

#[cfg(unix)]
#[test]
fn an_interrupt_saves_the_state() {
    let shell = Shell::new();
    let mut child = shell.spawn("dedup --state s");
    let mut stdin = child.stdin.take().unwrap();
    writeln!(stdin, "a").unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    Command::new("sh").args(["-c", &format!("kill {}", child.id())]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(shell.ok("dedup --state s", "a\nb"), "b\n");
}

#[test]
fn a_closed_pipe_ends_it_well_and_records_nothing() {
    let shell = Shell::new();
    shell.write("a.txt", lines(0..200_000));
    let said = |arguments| {
        let mut child = shell.spawn(arguments);
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stderr).unwrap()
    };
    assert_eq!(said("dedup a.txt"), "");
    assert!(said("dedup a.txt --state s").contains("s is unchanged"));
    assert!(!shell.0.path().join("s").exists());
}

#[test]
fn commands_that_update_at_once_lose_no_keys() {
    let shell = Shell::new();
    shell.ok("build -o f --capacity 1M", "");
    let add = |i: u32| {
        shell.write(&format!("{i}.txt"), lines(i * 10_000..(i + 1) * 10_000));
        shell.spawn(&format!("add f {i}.txt"))
    };
    let children: Vec<_> = (0..8).map(add).collect();
    assert!(children.into_iter().all(|child| child.wait_with_output().unwrap().status.success()));
    assert_eq!(shell.run("check f --absent", &lines(0..80_000)).code, 1);
}

#[test]
fn plan_gives_the_third_for_each_variant() {
    let shell = Shell::new();
    let row = |arguments, line| {
        shell
            .ok(arguments, "")
            .lines()
            .nth(line)
            .unwrap()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(row("plan --capacity 1M --rate 1%", 1), "blocked 1,000,000 1% 1.2 MiB 10.1");
    assert_eq!(
        row("plan --capacity 1M --memory 1.25MB", 2),
        "classic 1,000,000 0.819% 1.19 MiB 10"
    );
    assert_eq!(row("plan --memory 64 --rate 1%", 3), "counting does not fit");
    shell.fails("plan --rate 1%", "", &["two of"]);
    shell.fails("plan --capacity 1T --rate 1e-9", "", &["out of reach"]);
}
