//! What takes a process of its own to see: being killed, running out of disk, and peak memory.
//! Each test starts this binary again to run `child`.

// An emulator can neither start itself again nor tell the guest's memory from its own.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use bloomlab::{AnyFilter, BlockedFilter, CountingFilter};

fn command(shell_setup: &str, job: &str, path: &Path) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{shell_setup} exec \"$0\" child --exact --ignored --nocapture")]);
    command
        .arg(env::current_exe().unwrap())
        .env("JOB", job)
        .env("FILTER", path)
        .stdout(Stdio::piped());
    command
}

fn of_keys(count: u64) -> BlockedFilter {
    let mut filter = BlockedFilter::new(4_000_000, 0.01).unwrap();
    filter.extend(0..count);
    filter
}

fn peak_bytes() -> usize {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find(|line| line.starts_with("VmHWM")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<usize>().unwrap() * 1024
}

fn load_and_save(path: &str, load: impl Fn(&str) -> AnyFilter) {
    let before = peak_bytes();
    let filter = load(path);
    filter.save(path).unwrap();
    let ratio = (peak_bytes() - before) as f64 / filter.memory_bytes() as f64;
    assert!(ratio <= 1.1, "the peak is {ratio} times the filter");
}

#[test]
#[ignore = "the other tests run it"]
fn child() {
    let (Ok(job), Ok(path)) = (env::var("JOB"), env::var("FILTER")) else { return };
    match &*job {
        "save for ever" => {
            let filter = of_keys(2);
            println!("\nsaving");
            loop {
                filter.save(&path).unwrap();
            }
        }
        "stay empty" => {
            let filter = BlockedFilter::new(200_000_000, 0.01).unwrap();
            assert!(peak_bytes() < filter.memory_bytes() / 4);
        }
        "fail to save" => assert!(of_keys(2).save(path).is_err()),
        "save" => of_keys(2).save(path).unwrap(),
        "stream" => load_and_save(&path, |path| {
            AnyFilter::read_from(fs::File::open(path).unwrap()).unwrap()
        }),
        _ => load_and_save(&path, |path| AnyFilter::load(path).unwrap()),
    }
}

#[test]
fn a_save_that_is_killed_leaves_a_whole_file() {
    let (folder, old, new) = (tempfile::tempdir().unwrap(), of_keys(1), of_keys(2));
    let path = folder.path().join("filter");
    for delay in 0..12 {
        old.save(&path).unwrap();
        let mut child = command("", "save for ever", &path).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap() == "saving"));
        thread::sleep(Duration::from_millis(delay));
        child.kill().unwrap();
        child.wait().unwrap();
        let found = BlockedFilter::load(&path).unwrap();
        assert!(found == old || found == new);
    }
}

#[test]
fn a_save_that_runs_out_of_room_leaves_the_old_file() {
    let (folder, old) = (tempfile::tempdir().unwrap(), of_keys(1));
    let path = folder.path().join("filter");
    old.save(&path).unwrap();
    assert!(
        command("trap '' XFSZ; ulimit -f 100;", "fail to save", &path)
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(BlockedFilter::load(&path).unwrap(), old);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

/// As in a rootless container, where the old file's owner may have no number. Where the system
/// allows no such namespace, this is an ordinary save.
#[test]
fn a_save_works_in_a_user_namespace_with_no_proc() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("filter");
    of_keys(1).save(&path).unwrap();
    fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o666)).unwrap();
    let _ = std::os::unix::fs::chown(&path, Some(1234), Some(5678));
    let contained = r#"unshare -rm mount -t tmpfs none /proc &&
        exec unshare -rm sh -c 'mount -t tmpfs none /proc && exec "$0" child --exact --ignored' "$0";"#;
    assert!(command(contained, "save", &path).output().unwrap().status.success());
    assert_eq!(BlockedFilter::load(&path).unwrap(), of_keys(2));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn loading_and_saving_peak_within_a_tenth_of_the_filter() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let run =
        |job| assert!(command("", job, file.path()).output().unwrap().status.success(), "{job}");
    BlockedFilter::new(60_000_000, 0.01).unwrap().save(&file).unwrap();
    run("blocked");
    run("stream");
    let mut counting = CountingFilter::new(20_000_000, 0.01).unwrap();
    counting.extend(0..20_000_000);
    counting.save(&file).unwrap();
    run("counting");
}

#[test]
fn a_large_filter_takes_no_memory_until_it_is_used() {
    assert!(command("", "stay empty", Path::new("none")).output().unwrap().status.success());
}
