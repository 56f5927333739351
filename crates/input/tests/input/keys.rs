//! `--field`, and the flags that change a key's form.

use bloomlab_core::Key;

use crate::support::{NONE, flags, keys, read, refused};

#[test]
fn fields_are_split_at_runs_of_blanks_or_at_a_delimiter() {
    let hosts = read("--field 2", "0.0.0.0 ads.example\r\n\n \t::1 \t local # me\nlonely\n");
    assert_eq!(hosts.keys, ["ads.example", "local", NONE]);
    assert_eq!(hosts.records, ["0.0.0.0 ads.example", " \t::1 \t local # me", "lonely"]);
    assert_eq!(keys("--field 2 --delimiter :", "a:b c:d\na::d\n:e"), ["b c", NONE, "e"]);
    assert_eq!(keys("--field 2 --delimiter \\t", "a b\tc d"), ["c d"]);
    refused("--field 2", "AB:1\nCD:2", &["no record", "--field 2", "'AB:1'", "--delimiter"]);
    assert!(keys("--field 2", "\n").is_empty());
}

#[test]
fn keys_are_folded_and_trimmed_and_records_are_not() {
    let outcome = read("--lowercase --trim", " AbC\t\nÉLM\u{a0}\n  \n");
    assert_eq!(outcome.keys, ["abc", "élm", NONE]);
    assert_eq!(outcome.records, [" AbC\t", "ÉLM\u{a0}", "  "]);
    assert_eq!(keys("--lowercase --trim", b" A\xffB "), ["a\\xffb"]);
    assert_eq!(keys("--lowercase", " A "), [" a "]);
}

#[test]
fn an_integer_is_the_key_that_it_is_in_rust() {
    let digests = [42.digest(), 7u8.digest(), 0.digest(), (-1i8).digest(), u64::MAX.digest()];
    let wide = [u128::MAX.digest(), i128::MIN.digest()];
    let expected: Vec<_> = digests.iter().chain(&wide).map(|key| format!("#{key}")).collect();
    let text = format!(" +42 \n007\n0\n-1\n{}\n{}\n{}", u64::MAX, u128::MAX, i128::MIN);
    assert_eq!(keys("--integers", text), expected);
    let too_wide = "9".repeat(40);
    assert_eq!(keys("--integers", format!("id\n1.5\n{too_wide}\n3")), [NONE, NONE, NONE, "#3"]);
    refused("--integers", "ash\nelm", &["no record", "--integers", "'ash'"]);
}

#[test]
fn flags_that_contradict_each_other_are_refused() {
    for typed in [
        "--field 0",
        "--field 1 --column a",
        "--column a --json a",
        "--delimiter ,",
        "--json a --delimiter ,",
        "--field 1 --delimiter ab",
    ] {
        assert!(flags(typed).is_err(), "{typed}");
    }
}
