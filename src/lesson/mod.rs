//! Guided lessons. A page sets a scene, says a few sentences, and may ask for something. Every answer
//! comes from the engine.

mod file;
mod goal;
mod typed_goal;

use crate::message::{Error, Message, Result};
use crate::msg;
use crate::report::Column;
use crate::setting::Setting;
use crate::setup::Scene;
use crate::setup::examples::BundledFile;
pub use goal::Goal;
use include_dir::{Dir, include_dir};
use std::path::Path;
use std::sync::Arc;

static LESSONS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/lessons");

/// A title and its pages, read from a lesson file. Every page's scene is built as it is read, so a lesson that
/// opens can be gone through to its end.
#[derive(Debug)]
pub struct Lesson {
    /// A bundled lesson's name, or a file's path.
    pub name: String,
    pub title: Message,
    /// Never empty.
    pub pages: Vec<Page>,
}

/// One screen of a lesson.
#[derive(Debug)]
pub struct Page {
    pub scene: Arc<Scene>,
    pub say: Message,
    pub task: Task,
    pub hint: Option<Message>,
    /// Said once the task is done.
    pub then: Option<Message>,
    /// Of its scene and its task as they are written. A class's record knows the page by it, so that mending
    /// its words or moving it keeps its marks, and another task in its place gets none of them.
    pub fingerprint: u32,
    /// Of its scene alone, with those that it is laid over.
    scene_fingerprint: u64,
}

/// What the student has to do before a page is done.
#[derive(Debug)]
pub enum Task {
    Read,
    /// A cell of the next row.
    Predict(Column),
    /// With the prompt lines that would reach it.
    Reach {
        goal: Goal,
        solution: Vec<String>,
    },
}

impl Lesson {
    /// What a class's record knows it by, wherever its file is moved.
    pub fn id(&self) -> &str {
        Path::new(&self.name).file_name().and_then(|name| name.to_str()).unwrap_or(&self.name)
    }

    /// What a student calls it.
    pub fn short_name(&self) -> &str {
        self.id().trim_end_matches(".toml")
    }
}

impl Task {
    /// Whether its solution gives `setting` a value.
    pub fn changes(&self, setting: &Setting) -> bool {
        let Self::Reach { solution, .. } = self else { return false };
        solution
            .iter()
            .flat_map(|line| line.split(' '))
            .any(|word| word.split('=').next() == Some(setting.name))
    }
}

pub fn names() -> Vec<&'static str> {
    BundledFile::all_in(&LESSONS).iter().map(|file| file.name).collect()
}

/// The name and the title of each bundled lesson, in the course's order.
pub fn titles() -> Vec<(&'static str, Message)> {
    let mut titles = Vec::new();
    for bundled in BundledFile::all_in(&LESSONS) {
        if let Ok(title) = file::title(bundled.source) {
            titles.push((bundled.name, title));
        }
    }
    titles
}

/// A bundled lesson, by name or by its number from 1.
pub fn named(name: &str) -> Result<Lesson> {
    for (index, bundled) in BundledFile::all_in(&LESSONS).iter().enumerate() {
        if bundled.name.eq_ignore_ascii_case(name) || name.parse() == Ok(index + 1) {
            return Lesson::from_toml(bundled.name, bundled.source, Path::new(""), &|_| Ok(()));
        }
    }
    Err(Error::from(msg!("lesson-unknown", name = name)).suggest(name, names()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lesson_is_found_by_name_or_by_number() {
        assert_eq!(named("Slope").unwrap().name, "slope");
        assert_eq!(named("1").unwrap().name, "slope");
        assert!(named("0").is_err());
    }

    #[test]
    fn every_bundled_lesson_has_a_title() {
        assert_eq!(titles().len(), names().len());
    }
}
