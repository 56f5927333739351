//! Gzip, zstd, xz and bzip2.

use std::io::{Cursor, Write};

use crate::support::{keys, read_from, refused, utf16};

type Compress = fn(&[u8]) -> Vec<u8>;

const FORMATS: [(&str, Compress); 4] =
    [("gzip", gzip), ("zstd", zstd), ("xz", xz), ("bzip2", bzip2)];

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest)
}

fn xz(bytes: &[u8]) -> Vec<u8> {
    let options = lzma_rust2::XzOptions::with_preset(0);
    let mut encoder = lzma_rust2::XzWriter::new(Vec::new(), options).unwrap();
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn compression_changes_nothing() {
    for (name, compress) in FORMATS {
        for text in [b"ash\nelm".to_vec(), utf16("\u{feff}ash\r\nelm\r\n", u16::to_le_bytes)] {
            assert_eq!(keys("", compress(&text)), ["ash", "elm"], "{name}");
            let joined = [compress(b""), compress(&text[..5]), compress(&text[5..])].concat();
            assert_eq!(keys("", joined), ["ash", "elm"], "{name}");
        }
        assert_eq!(keys("--binary", compress(b"a\0\r\n")), ["a\0\r"], "{name}");
        refused("", compress(b"list.txt\0\0\0"), &["NUL", "archive"]);
    }
}

#[test]
fn padding_and_skippable_frames_are_passed_over() {
    assert_eq!(keys("", [gzip(b"ash\n"), vec![0; 100_000]].concat()), ["ash"]);
    assert_eq!(keys("", [gzip(b"ash\n"), vec![0; 3], gzip(b"elm\n")].concat()), ["ash", "elm"]);
    assert_eq!(
        keys("", [b"\x50\x2a\x4d\x18\x02\0\0\0hi".to_vec(), zstd(b"ash")].concat()),
        ["ash"]
    );
}

#[test]
fn a_cut_or_damaged_file_is_an_error_or_reads_the_same() {
    let lines: Vec<_> = (0..40).map(|number| format!("key-{}", number * 7919)).collect();
    for (name, compress) in FORMATS {
        let whole = compress(lines.join("\n").as_bytes());
        let read = |bytes: &[u8]| read_from("", Cursor::new(bytes.to_vec()));
        // The first ten bytes may be the signature, without which it is not this format.
        for at in 10..whole.len() {
            let cut = read(&whole[..at]);
            assert!(cut.error.is_some_and(|error| error.contains(name)), "{name} cut at {at}");
            assert!(lines.starts_with(&cut.keys), "{name} cut at {at}");

            let mut flipped = whole.clone();
            flipped[at] ^= 0x10;
            let flipped = read(&flipped);
            assert!(flipped.error.is_some() || flipped.keys == lines, "{name} flipped at {at}");
        }
        assert!(
            read(&[&whole[..], b"more keys\nin plain text\n"].concat()).error.is_some(),
            "{name}"
        );
    }
}
