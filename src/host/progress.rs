//! Remembers the page that each lesson has come to.

use super::files::{data_folder, read_lesson, read_text, write_atomically};
use crate::lesson::{self, Lesson};
use crate::message::Result;
use std::fs;
use std::path::Path;
use std::sync::Arc;

fn progress_file() -> Option<String> {
    data_folder().map(|folder| folder.join("progress.toml").to_string_lossy().into_owned())
}

fn read_progress() -> toml::Table {
    progress_file().and_then(|path| read_text(&path).ok()?.parse().ok()).unwrap_or_default()
}

/// The lesson `wanted`, or else the latest one, with the page that it was left at.
pub fn resume_lesson(wanted: Option<&str>) -> Result<(Arc<Lesson>, usize)> {
    let (progress, course) = (read_progress(), lesson::names());
    let find = |name: &str| match lesson::named(name) {
        Err(_) if name.contains(['.', '/', '\\']) || Path::new(name).exists() => read_lesson(name),
        bundled => bundled,
    };
    let latest = || {
        progress
            .keys()
            .next_back()
            .and_then(|name| find(name).ok())
            .map_or_else(|| lesson::named(course[0]), Ok)
    };
    let lesson = wanted.map_or_else(latest, find)?;
    let page =
        progress.get(&lesson.name).and_then(|page| usize::try_from(page.as_integer()?).ok()).unwrap_or(0);
    Ok((Arc::new(lesson), page))
}

pub(super) fn remember(lesson: String, page: usize) -> Option<()> {
    let mut progress = read_progress();
    progress.retain(|name, _| name != lesson);
    progress.insert(lesson, (page as i64).into());
    fs::create_dir_all(data_folder()?).ok()?;
    write_atomically(&progress_file()?, |out| out.write_all(progress.to_string().as_bytes())).ok()
}
