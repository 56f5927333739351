//! `--json`.

use crate::support::{NONE, keys, refused};

#[test]
fn a_string_is_unescaped_and_a_number_is_as_written() {
    for (line, key) in [
        (r#"{"url":"a/b"}"#, "a/b"),
        (r#" { "n" : [1, {"url": 2}], "url" : "a\/b\u00e9\ud83c\udf32\"" } "#, "a/bé🌲\""),
        (r#"{"\u0075rl":"a","cut":"\ud83c"}"#, "a"),
        (r#"{"url":"first","url":"last","urls":"other"}"#, "last"),
        (r#"{"url": 1.50 }"#, "1.50"),
        (r#"{"url":-1e999}"#, "-1e999"),
        (r#"{"url":123456789012345678901234567890}"#, "123456789012345678901234567890"),
    ] {
        assert_eq!(keys("--json url", line), [key]);
    }
    assert_eq!(keys("--json id --integers", "{\"id\":7}\n \n{\"id\":\"8\"}"), ["#7", "#8"]);
}

#[test]
fn a_path_goes_through_objects_and_names_with_dots() {
    let lines = "{\"id\":0,\"meta\":{\"id\":1}}\n{\"meta.id\":2,\"meta\":{}}\n{\"meta\":3}";
    assert_eq!(keys("--json meta.id", lines), ["1", "2", NONE]);
    assert_eq!(keys("--json .meta.id", lines), ["1", "2", NONE]);
}

#[test]
fn other_values_are_no_key() {
    for line in
        [r#"{}"#, r#"{"a":null}"#, r#"{"a":""}"#, r#"{"a":[1]}"#, "[1]", "\"a\"", "1", "null"]
    {
        assert_eq!(keys("--json a", format!("{line}\n{{\"a\":1}}")), [NONE, "1"]);
    }
}

#[test]
fn if_no_record_has_the_key_the_error_shows_the_names() {
    let lines = "{\"link\":1}\n{\"meta\":{\"id\":2}}";
    refused("--json url", lines, &["no record", "--json url", "'link', 'meta.id'"]);
    refused("--json url", r#"[{"url":1}]"#, &["no record", "one object a line"]);
}

#[test]
fn broken_json_is_an_error_with_its_line() {
    for line in [r#"{"a":1"#, r#"{"a":1,"b":[}"#, r#"{"a":1}{"a":2}"#, "{'a':1}", "{", "a,b"] {
        let outcome =
            refused("--json a", format!("{{\"a\":1}}\n\n{line}\n"), &["line 3", "broken JSON"]);
        assert_eq!(outcome.keys, ["1"]);
    }
}

#[test]
fn many_lines_keep_their_order_up_to_the_first_broken_one() {
    let lines: Vec<_> = (0..5000).map(|number| format!("{{\"a\":{number}}}")).collect();
    let text = [lines[..3000].join("\n"), "{".into(), lines[3000..].join("\n"), "[".into()];
    let outcome = refused("--json a", text.join("\n"), &["line 3001:"]);
    assert!(outcome.records == lines[..3000]);
    assert!(outcome.keys.into_iter().eq((0..3000).map(|number| number.to_string())));
}

#[test]
fn deep_json_is_refused_and_wide_json_is_not() {
    let nested = |depth| format!("{{\"a\":1,\"b\":{}{}}}", "[".repeat(depth), "]".repeat(depth));
    assert_eq!(keys("--json a", nested(127)), ["1"]);
    refused("--json a", nested(128), &["line 1", "deeper than the limit of 128"]);
    refused("--json a", "{\"a\":".repeat(1 << 20), &["line 1", "deeper"]);
    let wide = format!(r#"{{"s":"\"{}","b":[{}[]],"a":1}}"#, "[".repeat(500), "{},".repeat(500));
    assert_eq!(keys("--json a", wide), ["1"]);
}
