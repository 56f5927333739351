//! `--column`.

use std::io::{self, Read};

use crate::support::{NONE, keys, read, read_from, refused, utf16};

#[test]
fn how_a_table_was_saved_changes_nothing() {
    let forms: [Vec<u8>; 14] = [
        "id,url\n1,a\n2,b\n".into(),
        "id;URL\r\n1,5;a\r\n2,5;b".into(),
        "Url\tid\na\t1;2,3\nb\t2\n".into(),
        "\u{feff}\"id\",\"url\"\r\r\n\"1\",\"a\"\r\r\n\"2\",\"b\"\r\r\n".into(),
        utf16("\u{feff}id\turl\r\n1\ta\r\n2\tb\r\n", u16::to_le_bytes),
        "id, url \n\n1, a \n  \n2, b\n\n".into(),
        "id,url\n1,a,\n2,b,,\n".into(),
        "id,url,note\n5\" disk,a\n2,b,\"x\ry\"\n".into(),
        "Crawl of 3 May\n\nid,url\n1,a\n2,b\n".into(),
        "\"Crawl, May\";;\n;;\nid;url;n\n1;a;\n2;b;\n".into(),
        "sep=;\nid;url\n1;a\n2;b\n".into(),
        "\"row\r\n\r\nid\";url\r\n1;a\r\n2;b\r\n".into(),
        "id,url\n1,a\n\u{feff}id,url\n2,b\n".into(),
        "url\na\n\"b\"\n".into(),
    ];
    for form in forms {
        assert_eq!(keys("--column url", &form), ["a", "b"], "{}", form.escape_ascii());
    }
    assert_eq!(keys("--column url", "id,url\n1, a "), [" a "]);
    assert_eq!(keys("--column url --delimiter |", "id|url\n1,2|a;b"), ["a;b"]);
    assert_eq!(keys("--column url", "url\na,b\nurl\n"), ["a,b", "url"]);
}

#[test]
fn a_record_may_span_lines_and_is_kept_as_written() {
    let outcome = read("--column b", "Title\nA,B\r\n1,\"x\r\n\r\n\"\"y\"\",\"\r\n2,\r\n3\r\n");
    assert_eq!(outcome.header.as_deref(), Some("A,B"));
    assert_eq!(outcome.records, ["1,\"x\r\n\r\n\"\"y\"\",\"", "2,", "3"]);
    assert_eq!(outcome.keys, ["x\n\n\"y\",", NONE, NONE]);
    assert_eq!(outcome.error, None);
}

#[test]
fn a_missing_column_is_an_error_that_shows_the_names() {
    let names = ["no column is named 'url'", "'id', 'link'"];
    refused("--column url", "id;link\n1,5;2,5\n", &names);
    refused("--column url", format!("Title\nid,link\n{}", "1,a\n".repeat(100)), &names);
    // The name in a row of data does not make that row the header.
    assert!(refused("--column url", "id,link\n1,a\n2,url\n3,b\n", &names).keys.is_empty());
    refused("--column url", "id,url\n1,\n", &["no record", "--column url", "'id', 'url'"]);
    assert!(keys("--column url", "id,url\n").is_empty() && keys("--column url", "").is_empty());
}

#[test]
fn a_title_that_could_be_the_header_is_named() {
    refused("--column url", "URL\nid,url\n1,a\n", &["line 1", "title", "line 2"]);
    refused("--column url", "URL,\nid,url\n1,a\n", &["line 1", "title", "line 2"]);
    refused("--column url", "Crawl, May\nid,url\n1,a\n", &["line 1", "title", "line 2"]);
}

#[test]
fn letter_case_tells_two_columns_apart_and_nothing_else_does() {
    assert_eq!(keys("--column ID", "id,ID\n1,2"), ["2"]);
    refused("--column id", "id,x,id\n1,2,3", &["columns 1 and 3", "'id'"]);
}

#[test]
fn broken_csv_is_an_error_with_its_line() {
    for (rest, cause) in [
        ("2,\"b\n3,c\n", "never closed"),
        ("2,\"b\n3,\"c\"\n", "not closed"),
        ("2,\"b\"c\n", "after its closing quote"),
        ("\"2\"x\",b\n", "after its closing quote"),
        ("2,5,b\n", "3 cells"),
        ("2, \"b\"\n", "blank before"),
        ("2,b\r3,c\r", "CR alone"),
        ("2,\"b\"\r3,\"c\"\r", "CR alone"),
    ] {
        let outcome = refused("--column url", format!("id,url\n1,a\n{rest}"), &["line 3", cause]);
        assert_eq!(outcome.keys, ["a"]);
    }
    refused("--column url", "id,url\r1,a\r", &["line 1", "CR alone"]);
}

#[test]
fn the_limit_on_a_line_holds_for_a_record() {
    let long = "xxxxxxx\n".repeat((2 << 20) - 1);
    assert!(keys("--column a", format!("a,b\n1,\"{long}\"\n2,y")) == ["1", "2"]);
    let endless = read_from("--column a", b"a,b\n1,\"".chain(io::repeat(b'\n')));
    assert!(
        endless.error.unwrap().contains("line 2: the record is longer than the limit of 16 MiB")
    );
}
