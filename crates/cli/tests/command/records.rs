//! Keys that are a part of a record.

use bloomlab::BlockedFilter;

use crate::shell::Shell;

#[test]
fn a_breach_list_matches_the_output_of_sha1sum() {
    let shell = Shell::new();
    shell.ok("build -o f --field 1 --delimiter : --lowercase", "AB12:7\r\nCD34:1\r\n");
    assert_eq!(shell.ok("check f --field 1", "ab12  -\nef56  other\n"), "ab12  -\n");
}

#[test]
fn every_command_that_reads_keys_takes_the_flags() {
    let shell = Shell::new();
    shell.ok("build -o f --variant counting --capacity 10 --field 2", "0.0.0.0 a\n0.0.0.0 b");
    shell.ok("add f --column host --trim", "id,host\n1, c \n");
    shell.ok("remove f --json host --lowercase", r#"{"host":"A"}"#);
    assert_eq!(shell.ok("check f", "a\nb\nc\nhost"), "b\nc\n");
    assert_eq!(shell.ok("dedup --binary", "a\0\r\na\0\na\0\r\n"), "a\0\r\na\0\n");
}

#[test]
fn the_header_is_printed_once_and_each_file_has_its_own() {
    let shell = Shell::new();
    shell.write("a.csv", "id,url\n1,a\n2,\"b\nb\"\n");
    shell.write("b.csv", "Title\nID,URL\n3,a\n4,c\n");
    shell.write("c.csv", "url;id\nc;5\nd;6\n");
    assert_eq!(shell.ok("dedup a.csv b.csv --column url", ""), "id,url\n1,a\n2,\"b\nb\"\n4,c\n");
    shell.ok("build -o f c.csv --column url", "");
    let mixed = shell.run("check f a.csv b.csv c.csv --column url", "");
    assert_eq!(mixed.out, "id,url\n4,c\nc;5\nd;6\n");
    assert!(mixed.err.contains("c.csv has another header"), "{}", mixed.err);
    let none = shell.run("check f a.csv --column url", "");
    assert_eq!((none.code, &*none.out), (1, "id,url\n"));
    assert_eq!(shell.ok("check f b.csv --column url -c", ""), "1\n");
}

#[test]
fn a_record_with_no_key_is_passed_on_and_counted() {
    let shell = Shell::new();
    let input = "x\n1 a\nx\n2 a\n3 b\ny\n";
    shell.ok("build -o f", "a");
    for (arguments, out) in [
        ("dedup", "x\n1 a\nx\n3 b\ny\n"),
        ("dedup --state s", "x\n1 a\nx\n3 b\ny\n"),
        ("dedup --state s", "x\nx\ny\n"),
        ("check f --absent", "x\nx\n3 b\ny\n"),
        ("check f --absent -c", "4\n"),
        ("check f", "1 a\n2 a\n"),
        ("build -o g", ""),
        ("add g", ""),
    ] {
        let ran = shell.run(&format!("{arguments} --field 2"), input);
        assert_eq!((ran.code, &*ran.out), (0, out), "{arguments}");
        assert!(ran.err.contains("3 with no key (the first on line 1 of"), "{}", ran.err);
    }
    assert_eq!(shell.ok("dedup --field 2 --limit 1", input), "x\n1 a\n");
}

#[test]
fn input_in_which_no_record_has_the_key_is_an_error() {
    let shell = Shell::new();
    shell.ok("build -o f", "a");
    for arguments in ["dedup", "check f", "check f -vq", "build -o g"] {
        shell.fails(
            &format!("{arguments} --json url"),
            r#"{"link":"a"}"#,
            &["no record", "'link'"],
        );
    }
    shell.write("keyless", "{}");
    assert_eq!(shell.ok("dedup - keyless --json url", "{\"url\":1}"), "{\"url\":1}\n{}\n");
}

#[test]
fn integers_match_a_filter_built_in_rust() {
    let shell = Shell::new();
    let mut filter = BlockedFilter::new(10, 1e-9).unwrap();
    filter.extend([42i64, -7]);
    filter.save(shell.path("f")).unwrap();
    assert_eq!(shell.ok("check f --integers", "042\n43\n-7\n7"), "042\n-7\n");
    assert_eq!(shell.run("check f", "42").code, 1);

    let numbers: String = (0..200_000).map(|number| format!("{number}\n")).collect();
    shell.ok("build -o g --integers", &numbers.repeat(2));
    let built = BlockedFilter::load(shell.path("g")).unwrap();
    assert!((0..200_000u32).all(|number| built.contains(number)));
    assert!((200_000..216_000).contains(&built.capacity()));
}
