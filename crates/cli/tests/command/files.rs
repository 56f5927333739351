//! A good file is never replaced by a worse one.

use std::fs;

use crate::shell::{Shell, lines};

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
fn a_filter_is_not_replaced_by_one_with_no_keys() {
    let shell = Shell::new();
    shell.ok("build -o empty", "");
    shell.ok("build -o empty --capacity 10", "");
    shell.ok("build -o good", "a");
    shell.fails("build -o good", "", &["good: not written", "no keys", "--force"]);
    shell.fails("build -o good --capacity 10 --column id", "id,url\n", &["no keys"]);
    shell.fails("merge empty -o good", "", &["no keys"]);
    assert_eq!(shell.ok("check good", "a"), "a\n");
    shell.ok("build -o good --force", "");
    assert_eq!(shell.run("check good", "a").code, 1);
}

#[test]
fn a_dedup_state_is_not_built_over() {
    let shell = Shell::new();
    shell.ok("dedup --state s", "a");
    shell.ok("build -o f", "b");
    shell.fails("build -o s", "b", &["s is", "dedup", "--force"]);
    shell.fails("merge f -o s", "", &["s is", "dedup", "--force"]);
    assert_eq!(shell.ok("check s", "a\nb"), "a\n");
    shell.ok("build -o s --force", "b");
    assert_eq!(shell.ok("check s", "a\nb"), "b\n");
}

#[test]
fn removing_a_key_that_is_absent_changes_nothing() {
    let shell = Shell::new();
    shell.ok("build -o f --variant counting", &lines(0..100_000));
    let before = shell.read("f");
    let wrong_list = lines(50_000..500_000);
    shell.fails(
        "remove f",
        &wrong_list,
        &["line 50001 of standard input", "'key-100000'", "--force"],
    );
    shell.fails("remove f", "key-1\nkey-2\n\nkey-1\nother", &["line 4", "'key-1'"]);
    shell.fails("remove f", &(lines(0..90_000) + "key-5"), &["line 90001", "'key-5'"]);
    assert!(shell.read("f") == before);
    let forced = shell.run("remove f --force", &lines(99_950..100_010));
    assert!(forced.code == 0 && forced.err.contains("removed 50 lines; 10 not"), "{}", forced.err);
    assert_eq!(shell.ok("check f", &lines(99_900..100_000)), lines(99_900..99_950));
}

#[test]
fn bad_input_changes_no_file() {
    let shell = Shell::new();
    shell.ok("build -o f --variant counting --capacity 100", "a");
    let before = shell.read("f");
    for command in ["build -o f", "build -o f --variant classic --capacity 9", "add f", "remove f"]
    {
        shell.fails(command, "a\nb\0", &["line 2", "NUL", "--binary"]);
        shell.fails(&format!("{command} --column k"), "k\na\n\"b", &["line 3", "broken CSV"]);
        shell.fails(&format!("{command} --json k"), "{\"k\":\"a\"}\n{", &["line 2", "broken JSON"]);
        shell.fails(&format!("{command} --json k"), "{\"id\":1}", &["no record", "'id'"]);
        assert!(shell.read("f") == before, "{command}");
    }
}

#[test]
fn the_output_is_not_also_an_input() {
    let shell = Shell::new();
    shell.ok("build -o f", "a");
    shell.ok("dedup --state s", "a");
    shell.write("list", "a\n");
    fs::hard_link(shell.path("list"), shell.path("link")).unwrap();
    for (arguments, output) in [
        ("check f list", "list"),
        ("check f", "list"),
        ("dedup link", "list"),
        ("check f list", "f"),
        ("dedup list --state s", "s"),
    ] {
        let before = shell.read(output);
        let stdout = fs::File::options().append(true).open(shell.path(output)).unwrap();
        let stdin = fs::File::open(shell.path("list")).unwrap();
        let ran = shell.command(arguments).stdin(stdin).stdout(stdout).output().unwrap();
        assert_eq!(ran.status.code(), Some(2), "{arguments}");
        assert!(String::from_utf8_lossy(&ran.stderr).contains("also the output"));
        assert!(shell.read(output) == before);
    }
    let emptied = fs::File::create(shell.path("list")).unwrap();
    let ran = shell.command("dedup list").stdout(emptied).output().unwrap();
    assert_eq!(ran.status.code(), Some(2));
}

#[cfg(unix)]
mod permissions {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

    use crate::shell::Shell;

    fn chmod(shell: &Shell, name: &str, mode: u32) {
        fs::set_permissions(shell.path(name), Permissions::from_mode(mode)).unwrap();
    }

    #[test]
    fn what_cannot_be_saved_is_refused_before_any_work() {
        let shell = Shell::new();
        shell.ok("dedup --state s", "a");
        chmod(&shell, "s", 0o444);
        let before = shell.read("s");
        for arguments in ["add s", "dedup --state s", "build -o s --force"] {
            assert_eq!(shell.fails(arguments, "b", &["s: ", "read-only"]).out, "");
        }
        assert!(shell.read("s") == before);
        assert_eq!(shell.fails("dedup --state missing/s", "b", &["missing/s"]).out, "");

        fs::create_dir(shell.path("shut")).unwrap();
        shell.ok("dedup --state shut/s", "a");
        chmod(&shell, "shut", 0o555);
        // Root can write to any folder.
        if fs::write(shell.path("shut/probe"), "").is_err() {
            assert_eq!(shell.fails("dedup --state shut/s", "b", &["shut/s"]).out, "");
        }
        chmod(&shell, "shut", 0o755);
    }

    #[test]
    fn a_shared_filter_stays_shared() {
        let shell = Shell::new();
        shell.ok("build -o f --capacity 10", "a");
        // Only root can give it to another group. For anyone else it keeps their own.
        let _ = chown(shell.path("f"), None, Some(4242));
        chmod(&shell, "f", 0o660);
        let access =
            |name| fs::metadata(shell.path(name)).map(|it| (it.mode() & 0o777, it.gid())).unwrap();
        let before = access("f");
        shell.ok("add f", "b");
        assert_eq!(access("f"), before);
        // On NFS, each member has to open the lock file for writing.
        assert_eq!(access(".f.lock").0, 0o666);
    }
}
