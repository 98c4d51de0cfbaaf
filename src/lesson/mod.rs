//! Guided lessons. A page sets a scene, says a few sentences, and may ask for something. Every answer
//! comes from the engine.

mod file;
mod goal;

use crate::message::{Error, Message, Result};
use crate::msg;
use crate::report::Column;
use crate::setup::{Scene, examples::bundled};
pub use goal::Goal;
use include_dir::{Dir, include_dir};
use std::path::Path;
use std::sync::Arc;

static LESSONS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/lessons");

#[derive(Debug)]
pub struct Lesson {
    /// A bundled lesson's name, or a file's path.
    pub name: String,
    pub title: Message,
    /// Never empty.
    pub pages: Vec<Page>,
}

#[derive(Debug)]
pub struct Page {
    pub scene: Arc<Scene>,
    pub say: Message,
    pub task: Task,
    pub hint: Option<Message>,
    /// Said once the task is done.
    pub then: Option<Message>,
}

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

pub fn names() -> Vec<&'static str> {
    bundled(&LESSONS).into_iter().map(|(name, _)| name).collect()
}

/// The name and the title of each bundled lesson, in the course's order.
pub fn titles() -> Vec<(&'static str, Message)> {
    bundled(&LESSONS)
        .into_iter()
        .filter_map(|(name, source)| Some((name, file::title(source).ok()?)))
        .collect()
}

/// A bundled lesson, by name or by number.
pub fn named(name: &str) -> Result<Lesson> {
    let mut all = bundled(&LESSONS).into_iter().zip(1usize..);
    let found =
        all.find(|((known, _), number)| known.eq_ignore_ascii_case(name) || name.parse() == Ok(*number));
    let ((name, source), _) =
        found.ok_or_else(|| Error::from(msg!("lesson-unknown", name = name)).suggest(name, names()))?;
    Lesson::from_toml(name, source, Path::new(""), &|_| Ok(()))
}
