//! `recommend`, on jobs whose answers do not depend on any timing.

use crate::support::Scratch;

#[track_caller]
fn recommend(flags: &str, code: i32, words: &[&str]) -> String {
    Scratch::new().expect(&format!("recommend {flags}"), code, words)
}

#[test]
fn a_dear_false_positive_calls_for_an_exact_set() {
    let words = ["Take hash-set, which is not one of", "with_capacity(20_000)", "Spread"];
    recommend("--capacity 20k --rate 10% --delete --miss-cost 1000s", 0, &words);
}

#[test]
fn what_misses_the_rate_or_the_budget_is_left_out() {
    let words =
        ["quotient 2%", "Left out: hash-set: needs", "Left out: cuckoofilter: delivers 2.9"];
    recommend("--capacity 124750 --rate 2% --delete --max-memory 1MB", 0, &words);
}

#[test]
fn it_says_what_would_fit() {
    let words =
        ["nothing fits in 97.7 KiB", "needs 234 KiB", "holds 83,000 keys", "all of them at 1"];
    recommend("--capacity 200k --rate 1% --max-memory 100KB", 1, &words);
}

#[test]
fn an_unknown_size_admits_only_what_grows() {
    let words =
        ["from 1,000 keys to 9,000", "Take growing-", "10% are inserts, each with its remove"];
    let text =
        recommend("--capacity 9k --rate 1% --unknown-size --delete --insert-share 10%", 0, &words);
    assert!(!text.contains("counting") && !text.contains("growing-blocked"), "{text}");
}

#[test]
fn threads_bring_in_the_shared_filters() {
    recommend(
        "--capacity 5k --rate 10% --threads 2",
        0,
        &["shared-blocked", "expiring-blocked", "on up to 2 threads"],
    );
    recommend("--capacity 5k --rate 1% --threads 0", 2, &["--threads"]);
    recommend("--capacity 5k --rate 1% --insert-share 2", 2, &["from 0 to 1"]);
    recommend("--rate 1%", 2, &["--capacity"]);
}
