//! What the README and the manual show really runs.

use crate::support::{Folder, assert_above};
use gradus::lesson::Lesson;
use gradus::setup::{Origin, Setup, table};
use std::fs;
use std::path::Path;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The text of every Markdown page.
fn manual() -> String {
    let root = Path::new(ROOT);
    let mut text = String::new();
    for entry in fs::read_dir(root.join("docs")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "md") {
            text += &fs::read_to_string(path).unwrap();
        }
    }
    text + &fs::read_to_string(root.join("README.md")).unwrap()
}

fn code_blocks<'a>(markdown: &'a str, language: &str) -> Vec<&'a str> {
    let opening = format!("```{language}\n");
    markdown.split(&opening).skip(1).map(|rest| rest.split("```").next().unwrap()).collect()
}

#[test]
fn every_command_runs() {
    let manual = manual();
    let lines = code_blocks(&manual, "sh").into_iter().flat_map(str::lines);
    let commands: Vec<&str> = lines.filter_map(|line| line.strip_prefix("gradus ")).collect();
    assert_above("the number of commands", commands.len(), 15);

    let folder = Folder::new();
    for command in commands {
        folder.call(&command.replace("tests/", &format!("{ROOT}/tests/"))).assert_status(0);
    }
}

#[test]
fn every_lesson_and_setup_file_opens() {
    let here = Path::new("");
    for text in code_blocks(&manual(), "toml") {
        let error = if text.contains("[[page]]") {
            Lesson::from_toml("", text, here, &|_| Ok(())).err()
        } else {
            Setup::from_toml(text, here, Origin::File).err()
        };
        assert_eq!(error, None, "{text}");
    }
}

#[test]
fn every_setting_is_described() {
    let manual = manual();
    for setting in table::all().iter() {
        assert!(manual.contains(&format!("`{}", setting.name)), "{} is not described", setting.name);
    }
}
