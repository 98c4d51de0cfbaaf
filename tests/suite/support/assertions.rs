//! Assertions that say what they found, and the settings of property tests.

use proptest::test_runner::{Config, RngSeed};
use std::fmt::Debug;

const DEFAULT_SEED: u64 = 1;

/// The same cases on every run, unless PROPTEST_RNG_SEED and PROPTEST_CASES ask for others.
pub fn seeded(cases: u32) -> Config {
    let mut config = Config { failure_persistence: None, ..Config::default() };
    if std::env::var_os("PROPTEST_RNG_SEED").is_none() {
        config.rng_seed = RngSeed::Fixed(DEFAULT_SEED);
    }
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = cases;
    }
    config
}

/// The tolerance is absolute for small numbers and relative for large ones.
fn is_close(actual: &[f64], expected: &[f64], tolerance: f64) -> bool {
    actual.len() == expected.len()
        && actual.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance * (1.0 + b.abs()))
}

#[track_caller]
pub fn assert_close(actual: &[f64], expected: &[f64], tolerance: f64) {
    assert_case_close("the result", actual, expected, tolerance);
}

/// For one of several cases that a test goes through.
#[track_caller]
pub fn assert_case_close(case: &str, actual: &[f64], expected: &[f64], tolerance: f64) {
    let is_close = is_close(actual, expected, tolerance);
    assert!(is_close, "{case}: {actual:?} is not within {tolerance:e} of {expected:?}");
}

#[track_caller]
pub fn assert_below<T: PartialOrd + Debug>(what: &str, value: T, limit: T) {
    assert!(value < limit, "{what} is {value:?}, which is not below {limit:?}");
}

#[track_caller]
pub fn assert_above<T: PartialOrd + Debug>(what: &str, value: T, limit: T) {
    assert!(value > limit, "{what} is {value:?}, which is not above {limit:?}");
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "{part:?} is in:\n{text}");
}

/// A screen's words on one line and without borders, so that wrapped text can be looked for.
pub fn unwrap_lines(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().filter(|word| !matches!(*word, "│" | "|")).collect();
    words.join(" ")
}
