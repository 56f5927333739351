//! Plain lists.

use std::io::{self, Read};

use bloomlab_input::MAX_LINE_BYTES;

use crate::support::{escaped, keys, read_from, refused, utf16};

#[test]
fn how_a_file_was_saved_changes_nothing() {
    let forms: [Vec<u8>; 10] = [
        "ash\nélm\n".into(),
        "ash\nélm".into(),
        "ash\r\nélm\r\n".into(),
        "ash\r\nélm\r".into(),
        "ash\r\r\nélm\r\r\n".into(),
        "\n\r\nash\n\n\nélm\n\r\n".into(),
        "\u{feff}ash\nélm\n".into(),
        "\u{feff}ash\r\n\u{feff}\r\n\u{feff}élm\r\n".into(),
        utf16("\u{feff}ash\r\nélm\r\n", u16::to_le_bytes),
        utf16("\u{feff}ash\r\nélm\r\n", u16::to_be_bytes),
    ];
    for form in forms {
        assert_eq!(keys("", &form), ["ash", "élm"], "{form:?}");
    }
}

#[test]
fn lines_of_every_length_end_in_the_right_place() {
    let lines: Vec<_> = (1..200).chain([1; 100]).map(|length| "x".repeat(length)).collect();
    assert_eq!(keys("", lines.join("\n")), lines);
}

#[test]
fn otherwise_a_key_is_its_exact_bytes() {
    for key in [&b"\xff"[..], b"\xef\xbb", b" a\t", b"BZh9", b"BZh91AY&S", b"\x1f", b"(", b"P*M"] {
        assert_eq!(keys("", key), [escaped(key)]);
        let twice = [b"\xef\xbb\xbf", key, b"\n", key].concat();
        assert_eq!(keys("", twice), [escaped(key), escaped(key)]);
    }
    assert!(keys("", b"").is_empty());
}

#[test]
fn a_nul_means_that_it_is_no_list() {
    let appended = [b"ash\nelm\n".to_vec(), utf16("\u{feff}oak\r\n", u16::to_le_bytes)].concat();
    assert_eq!(refused("", appended, &["list: line 3", "NUL"]).keys, ["ash", "elm"]);
    for bytes in [
        &utf16("ash\nelm\n", u16::to_le_bytes)[..],
        &utf16("ash\nelm\n", u16::to_be_bytes),
        b"\xff\xfe\0\0a\0\0\0",
        b"PK\x03\x04\x14\0\0\0",
        b"7z\xbc\xaf\x27\x1c\0\x04",
        b"SQLite format 3\0",
        b"list.txt\0\0\0\0",
    ] {
        let outcome = refused("", bytes, &["line 1", "NUL", "UTF-16", "archive", "--binary"]);
        assert!(outcome.keys.is_empty());
    }
}

#[test]
fn lines_that_end_in_cr_alone_are_refused_by_name() {
    for text in ["ash\relm\r", "ash\relm", "ash\relm\n", "ash\relm\r\n"] {
        refused("", text, &["line 1", "CR alone"]);
        refused("--field 1", format!("oak\n{text}"), &["line 2", "CR alone"]);
    }
    refused("", "ash\r".repeat(5 << 20), &["line 1", "CR alone"]);
}

#[test]
fn binary_takes_exact_bytes() {
    let lines = [&b"\xff\xfea\0"[..], b"\0", b"a\rb\r", b"\xef\xbb\xbfc"];
    assert_eq!(keys("--binary", lines.join(&b'\n')), lines.map(escaped));
}

#[test]
fn long_lines_are_read_whole_up_to_the_limit() {
    let longest = "x".repeat(MAX_LINE_BYTES);
    assert!(keys("", format!("a\n{longest}\r\nb")) == ["a", &longest, "b"]);
    let message = "list: line 3 is longer than the limit of 16 MiB";
    assert_eq!(refused("", format!("a\n\n{longest}x\n"), &[message]).keys, ["a"]);
    let endless = read_from("", b"a\n\n".chain(io::repeat(b'x')));
    assert_eq!(endless.error.as_deref(), Some(message));
}
