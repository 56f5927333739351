//! Files as people save them, and numbers as they type them.

use std::io::{Cursor, Read, Write};

use bloomlab_input::{Batch, KeyReader, MAX_LINE_BYTES, parse, show};
use flate2::{Compression, write::GzEncoder};

fn read(source: impl Read + Send + 'static) -> anyhow::Result<Vec<Vec<u8>>> {
    let (mut reader, mut batch, mut keys) =
        (KeyReader::new("list", source)?, Batch::default(), Vec::new());
    while reader.read(&mut batch)? {
        keys.extend(batch.keys().map(<[u8]>::to_vec));
    }
    Ok(keys)
}

fn keys(bytes: &[u8]) -> Vec<Vec<u8>> {
    read(Cursor::new(bytes.to_vec())).unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn how_a_file_was_saved_changes_nothing() {
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        "\u{feff}ash\r\nélm\r\n".encode_utf16().flat_map(to_bytes).collect()
    };
    let forms: [Vec<u8>; 8] = [
        "ash\nélm\n".into(),
        "ash\nélm".into(),
        "ash\r\nélm\r\n".into(),
        "\n\r\nash\n\n\nélm\n\r\n".into(),
        "\u{feff}ash\nélm\n".into(),
        "\u{feff}ash\r\n\u{feff}\r\n\u{feff}élm\r\n".into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for form in forms {
        let two_members = [gzip(&form[..4]), gzip(&form[4..])].concat();
        for bytes in [gzip(&form), two_members, form] {
            assert_eq!(keys(&bytes), ["ash".as_bytes(), "élm".as_bytes()], "{bytes:?}");
        }
    }
}

#[test]
fn otherwise_a_key_is_its_exact_bytes() {
    for key in [&b"\0"[..], b"\xff", b"\xff\0\xfe", b"\xef\xbb", b" a\t", b"a\rb", b"BZh9", b"\x1f"]
    {
        assert_eq!(keys(key), [key]);
        assert_eq!(keys(&[b"\xef\xbb\xbf", key, b"\n", key].concat()), [key, key]);
    }
    assert!(keys(b"").is_empty());
}

#[test]
fn a_line_may_arrive_in_pieces() {
    let source = Cursor::new("a\nb").chain(Cursor::new("c\r")).chain(Cursor::new("\nd"));
    assert_eq!(read(source).unwrap(), [&b"a"[..], b"bc", b"d"]);
}

#[test]
fn long_lines_are_read_whole_up_to_the_limit() {
    let longest = vec![b'x'; MAX_LINE_BYTES];
    assert!(
        keys(&[b"a\n", &longest[..], b"\r\nb"].concat())
            == [b"a".to_vec(), longest.clone(), b"b".to_vec()]
    );
    let too_long = read(Cursor::new([b"a\n\n", &longest[..], b"x\n"].concat())).unwrap_err();
    assert_eq!(format!("{too_long:#}"), "list: line 3 is longer than the limit of 16 MiB");
    assert!(format!("{:#}", read(std::io::repeat(0)).unwrap_err()).contains("line 1"));
}

#[test]
fn a_cut_gzip_file_or_what_is_not_lines_is_an_error() {
    let tar = gzip(&[&[0; 257][..], b"ustar"].concat());
    for (bytes, cause) in [
        (&b"\xfd7zXZ\0\0\x04"[..], "with xz"),
        (b"BZh11AY&SY", "with bzip2"),
        (b"\xff\xfe\0\0a\0\0\0", "UTF-32"),
        (b"ash\relm\r", "end with CR"),
        (&tar, "tar archive"),
    ] {
        assert!(format!("{:#}", read(Cursor::new(bytes.to_vec())).unwrap_err()).contains(cause));
    }
    let bytes = gzip(&b"ash\nelm\n".repeat(100));
    assert!(read(Cursor::new(bytes[..bytes.len() - 10].to_vec())).is_err());
}

#[test]
fn numbers_parse_as_typed() {
    for text in ["1000000", "1_000_000", "1e6", "1M", "1m", "1000k", "0.001G", " 1 M", "1e3k"] {
        assert_eq!(parse::count(text).unwrap(), 1_000_000, "{text}");
    }
    assert_eq!(
        [parse::count("4.1M").unwrap(), parse::count("2T").unwrap()],
        [4_100_000, 2_000_000_000_000]
    );
    for text in ["", "M", "-1", "1.5", "1.000", "1,000", "1e30", "nan", "inf", "1Mi", "é"] {
        assert!(parse::count(text).is_err(), "{text}");
    }
    for text in ["0.0007", "7e-4", "0.07%", "7e-2 %"] {
        assert_eq!(parse::rate(text).unwrap(), 0.0007, "{text}");
    }
    for text in ["", "0", "1", "100%", "-1%", "nan", "0,01"] {
        assert!(parse::rate(text).is_err(), "{text}");
    }
    let sizes =
        ["4096", "1e3", "500MB", "1.5GiB", "64 KiB", "12B"].map(|text| parse::bytes(text).unwrap());
    assert_eq!(sizes, [4096, 1000, 500_000_000, 3 << 29, 65_536, 12]);
    assert!(parse::bytes("lots").is_err() && parse::bytes("-1MB").is_err());
}

#[test]
fn numbers_show_as_read() {
    assert_eq!(
        [0.0, 0.01234, 1.5, 100.0, 1234.5].map(show::number),
        ["0", "0.0123", "1.5", "100", "1234"]
    );
    assert_eq!(
        [999, 1500, 999_999, 200_000_000].map(show::count),
        ["999", "1.5 K", "1 M", "200 M"]
    );
    assert_eq!([0, 999, 1_234_567].map(show::exact), ["0", "999", "1,234,567"]);
    assert_eq!([64, 1 << 20, 3 << 29].map(show::bytes), ["64 B", "1 MiB", "1.5 GiB"]);
    assert_eq!([0.5, 1e-4, 2.5e-6, 1e-9].map(show::rate), ["50%", "0.01%", "2.5e-6", "1e-9"]);
}
