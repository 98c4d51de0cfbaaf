//! The three catalogues say the same things, and the program asks for nothing else.

use gradus::message::Lang;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each key with its placeholders.
fn entries(lang: Lang) -> BTreeMap<String, BTreeSet<String>> {
    let one_entry_a_line = lang.catalogue().replace("\n ", " ");
    one_entry_a_line
        .lines()
        .filter_map(|line| line.split_once(" = "))
        .map(|(key, text)| (key.to_owned(), placeholders(text)))
        .collect()
}

fn placeholders(text: &str) -> BTreeSet<String> {
    text.split('$').skip(1).map(|rest| rest.split(' ').next().unwrap().to_owned()).collect()
}

fn program_source() -> String {
    read_all(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"))
}

fn read_all(path: &Path) -> String {
    if !path.is_dir() {
        return fs::read_to_string(path).unwrap();
    }
    fs::read_dir(path).unwrap().map(|entry| read_all(&entry.unwrap().path())).collect()
}

/// The keys that are written out in a `msg!`.
fn literal_keys(source: &str) -> BTreeSet<&str> {
    let arguments = source.split("msg!(").skip(1);
    arguments.filter_map(|rest| rest.trim_start().strip_prefix('"')?.split('"').next()).collect()
}

/// Whether the program can put `key` together from a prefix and a name.
fn is_composed(key: &str, source: &str) -> bool {
    let Some((prefix, name)) = key.split_once('-') else { return false };
    if prefix == "command" {
        return true;
    }
    source.contains(&format!("\"{prefix}-{{}}\"")) && source.contains(&format!("\"{name}\""))
}

#[test]
fn each_is_valid_fluent() {
    for lang in Lang::ALL {
        let parsed = fluent_bundle::FluentResource::try_new(lang.catalogue().into());
        if let Err((_, errors)) = parsed {
            panic!("{lang:?}: {errors:?}");
        }
    }
}

#[test]
fn each_has_the_same_keys_and_placeholders_as_english() {
    for lang in Lang::ALL {
        assert_eq!(entries(lang), entries(Lang::En), "{lang:?}");
    }
}

#[test]
fn every_message_that_is_asked_for_exists() {
    let known = entries(Lang::En);
    for key in literal_keys(&program_source()) {
        assert!(known.contains_key(key), "{key} is missing");
    }
}

#[test]
fn every_message_is_used() {
    let source = program_source();
    let literal = literal_keys(&source);
    for key in entries(Lang::En).keys() {
        assert!(literal.contains(key.as_str()) || is_composed(key, &source), "{key} is never used");
    }
}
