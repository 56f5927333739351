//! Numbers as people type and read them.

use bloomlab_input::{parse, show};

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
