//! The three catalogues say the same things, and the program asks for nothing else.

use gradus::message::Lang;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Each key with its placeholders.
fn entries(lang: Lang) -> BTreeMap<String, BTreeSet<String>> {
    assert!(fluent_bundle::FluentResource::try_new(lang.catalogue().into()).is_ok(), "{lang:?}");
    let joined = lang.catalogue().replace("\n ", " ");
    let placeholders =
        |text: &str| text.split('$').skip(1).map(|rest| rest.split(' ').next().unwrap().to_owned()).collect();
    joined
        .lines()
        .filter_map(|line| line.split_once(" = "))
        .map(|(key, text)| (key.to_owned(), placeholders(text)))
        .collect()
}

fn sources(folder: &Path) -> String {
    let read =
        |path: &Path| if path.is_dir() { sources(path) } else { std::fs::read_to_string(path).unwrap() };
    std::fs::read_dir(folder).unwrap().map(|entry| read(&entry.unwrap().path())).collect()
}

#[test]
fn all_have_the_same_keys_and_placeholders() {
    assert_eq!(entries(Lang::Es), entries(Lang::En));
    assert_eq!(entries(Lang::Pt), entries(Lang::En));
}

#[test]
fn every_message_exists_and_is_used() {
    let (source, known) = (sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src")), entries(Lang::En));
    let asked: BTreeSet<&str> = source
        .split("msg!(")
        .skip(1)
        .filter_map(|rest| rest.trim_start().strip_prefix('"')?.split('"').next())
        .collect();
    asked.iter().for_each(|key| assert!(known.contains_key(*key), "{key} is missing"));
    // Other keys are made of a prefix and a name.
    let is_made = |key: &str| {
        key.split_once('-').is_some_and(|(prefix, name)| {
            source.contains(&format!("\"{prefix}-{{}}\"")) && source.contains(&format!("\"{name}\""))
                || prefix == "command"
        })
    };
    known.keys().for_each(|key| assert!(asked.contains(key.as_str()) || is_made(key), "{key} is never used"));
}
