//! Building, checking, merging and planning.

use bloomlab::ExpiringBlockedFilter;

use crate::shell::{Ran, Shell, lines};

#[test]
fn check_prints_in_order_with_greps_exit_codes() {
    let shell = Shell::new();
    shell.write("a.txt", lines(0..500));
    for variant in ["blocked", "classic", "counting", "quotient"] {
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
fn check_has_greps_flags() {
    let shell = Shell::new();
    shell.ok("build -o f", "a\nb");
    shell.write("none.txt", "x");
    assert_eq!(shell.ok("check f -v", "a\nx\nb"), "x\n");
    assert_eq!(shell.ok("check f -c", "a\nx\nb"), "2\n");
    assert_eq!(shell.ok("check f -vc", "a\nx\nb"), "1\n");
    assert_eq!(shell.ok("check f -c none.txt -", "a"), "none.txt:0\nstandard input:1\n");
    for (arguments, code, out) in [("-c", 1, "0\n"), ("-q", 1, ""), ("-qv", 0, "")] {
        let ran = shell.run(&format!("check f {arguments}"), "x");
        assert_eq!((ran.code, &*ran.out), (code, out), "{arguments}");
        assert_eq!(ran.err.is_empty(), arguments != "-c");
    }

    // It exits at the first match, though its input stays open.
    let mut child = shell.spawn("check f -q");
    let mut stdin = child.stdin.take().unwrap();
    std::io::Write::write_all(&mut stdin, b"a\n").unwrap();
    assert!(child.wait().unwrap().success());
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
fn build_fits_a_given_memory() {
    let shell = Shell::new();
    let built = |arguments: &str| {
        shell.ok(&format!("build -o f --memory 64KiB{arguments}"), &lines(0..20_000));
        assert_eq!(shell.run("check f --absent", &lines(0..20_000)).code, 1);
        let info = shell.info("f");
        assert!((60_000..=65_536).contains(&info["memory_bytes"].as_u64().unwrap()));
        (info["capacity"].as_u64().unwrap(), info["rate"].as_f64().unwrap())
    };
    assert!(matches!(built(""), (20_000, ..1e-4)));
    assert!(matches!(built(" --capacity 50k"), (50_000, 1e-3..1e-2)));
    assert!(matches!(built(" --rate 1%"), (50_000..55_000, ..=0.01)));
    shell.fails("build -o f --memory 1KiB --rate 1%", &lines(0..20_000), &["f: not written"]);
    shell.fails("build -o f --memory 1MB --rate 1% --capacity 1k", "a", &["at most two"]);
}

#[test]
fn nothing_goes_past_its_capacity_and_the_capacity_named_works() {
    ["blocked", "quotient"].into_iter().for_each(refuses_to_overfill);
}

fn refuses_to_overfill(variant: &str) {
    let shell = Shell::new();
    let advice = |ran: Ran| ran.err.trim().rsplit(' ').next().unwrap().to_owned();
    shell.fails(
        &format!("build -o f --capacity 999 --variant {variant}"),
        &lines(0..1000),
        &["f: not written", "--capacity 1000"],
    );
    assert!(!shell.path("f").exists());

    shell.ok(&format!("build -o f --capacity 1k --variant {variant}"), &lines(0..600));
    shell.ok("add f", &lines(300..1000));
    let full = shell.read("f");
    let needed =
        advice(shell.fails("add f", &lines(1000..1200), &["f: not written", "--capacity"]));
    assert!(shell.read("f") == full);
    shell.ok(&format!("build -o g --capacity {needed} --variant {variant}"), &lines(0..1200));

    shell.ok(&format!("build -o h --capacity 1k --variant {variant}"), &lines(5000..6000));
    let needed = advice(shell.fails("merge f h -o f", "", &["f: not written", "--capacity"]));
    assert!(shell.read("f") == full && (2000..2400).contains(&needed.parse().unwrap()));
}

#[test]
fn merge_gives_the_filter_of_all_the_keys() {
    let shell = Shell::new();
    for variant in ["quotient", "counting", "classic", "blocked"] {
        let build =
            |rest, keys| shell.ok(&format!("build --variant {variant} {rest}"), &lines(keys));
        build("-o a --capacity 1000 --rate 0.1%", 0..500);
        build("-o b --capacity 1e3 --rate 0.001", 500..1000);
        build("-o all --rate 1e-3", 0..1000);
        shell.ok("merge a b -o a", "");
        assert!(shell.read("a") == shell.read("all"), "{variant}");
    }

    shell.fails("add a b", "", &["b: line 1", "NUL", "a filter"]);

    shell.ok("build -o small", "x");
    shell.fails("merge a small -o out", "", &["a and small", "bits", "--capacity"]);
    shell.ok("build -o classic --variant classic", "x");
    shell.fails("merge a classic -o out", "", &["blocked and classic"]);
    shell.ok("dedup --state state", "x");
    shell.fails("merge a state -o out", "", &["growing filter cannot be merged"]);
}

#[test]
fn only_some_filters_remove() {
    let shell = Shell::new();
    for variant in ["counting", "quotient"] {
        shell.ok(&format!("build -o f --variant {variant}"), &(lines(0..100) + "key-50"));
        shell.ok("remove f", &lines(50..100));
        assert_eq!(shell.ok("check f", &lines(0..100)), lines(0..51));
        shell.fails("remove f", "key-50\nkey-50", &["line 2"]);
    }
    shell.ok("build -o g", "x");
    shell.fails("remove g", "x", &["g is a blocked filter", "--variant counting"]);
}

#[test]
fn an_expiring_filter_is_checked_added_to_and_described() {
    let shell = Shell::new();
    let mut filter = ExpiringBlockedFilter::new(100, 2, 1e-6).unwrap();
    filter.extend(lines(0..100).lines());
    filter.rotate();
    filter.save(shell.path("f")).unwrap();
    let info = shell.info("f");
    assert!(
        info["variant"] == "expiring blocked"
            && info["generations"] == 2
            && info["capacity"] == 100
    );

    let added = shell.run("add f", &lines(90..190));
    assert!(added.code == 0 && added.err.contains("2 generations of 100 keys"), "{}", added.err);
    assert_eq!(shell.ok("check f", &lines(0..300)), lines(0..190));
    shell.fails("add f", &lines(200..300), &["f: not written", "rotate"]);
    shell.fails("remove f", "key-1", &["none can be removed"]);

    // What was added, or added again, went into the newest generation.
    let mut filter = ExpiringBlockedFilter::load(shell.path("f")).unwrap();
    filter.rotate();
    filter.save(shell.path("f")).unwrap();
    assert_eq!(shell.ok("check f", &lines(0..300)), lines(90..190));
}

#[test]
fn info_prints_json_in_a_fixed_order() {
    let shell = Shell::new();
    shell.ok("build -o f --capacity 10", "");
    let json = shell.ok("info f --json", "");
    assert!(
        json.starts_with(r#"{"variant":"blocked","capacity":10,"rate":1e-6,"seed":0,"#),
        "{json}"
    );
    assert!(json.ends_with("\"over_capacity\":false}\n"), "{json}");
    assert_eq!(shell.fails("info missing", "", &[]).err.matches("missing").count(), 1);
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
    assert!(row("plan --capacity 1M --rate 1%", 4).starts_with("quotient 1,000,000 1% 1."));
    shell.fails("plan --rate 1%", "", &["two of"]);
    shell.fails("plan --capacity 1T --rate 1e-9", "", &["out of reach"]);
}
