//! What the README and the manual show really runs.

use crate::support::call_in;
use gradus::lesson::Lesson;
use gradus::setup::{Origin, Setup, table};
use std::path::Path;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pages() -> String {
    let paths = std::fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths
        .chain([Path::new(ROOT).join("README.md")])
        .filter(|path| path.extension().is_some_and(|kind| kind == "md"));
    paths.map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

fn blocks<'a>(pages: &'a str, language: &str) -> Vec<&'a str> {
    pages.split(&format!("```{language}\n")).skip(1).map(|rest| rest.split("```").next().unwrap()).collect()
}

#[test]
fn every_command_runs() {
    let (pages, folder) = (pages(), tempfile::tempdir().unwrap());
    let commands: Vec<&str> = blocks(&pages, "sh")
        .into_iter()
        .flat_map(str::lines)
        .filter_map(|line| line.strip_prefix("gradus "))
        .collect();
    assert!(commands.len() > 15);
    for command in commands {
        let done = call_in(folder.path(), &command.replace("tests/", &format!("{ROOT}/tests/")), b"");
        assert_eq!(done.status, 0, "{command}: {}", done.err);
    }
}

#[test]
fn every_file_opens_and_every_setting_is_described() {
    let pages = pages();
    for text in blocks(&pages, "toml") {
        let (here, is_lesson) = (Path::new(""), text.contains("[[page]]"));
        let read = if is_lesson {
            Lesson::from_toml("", text, here, &|_| Ok(())).map(drop)
        } else {
            Setup::from_toml(text, here, Origin::File).map(drop)
        };
        assert_eq!(read, Ok(()));
    }
    table::all()
        .iter()
        .for_each(|setting| assert!(pages.contains(&format!("`{}", setting.name)), "{}", setting.name));
}
