//! Remembers the page that each lesson has come to, in a table whose last lesson is the latest.

use super::files::{data_folder, read_lesson, read_text};
use super::output::write_atomically;
use crate::lesson::{self, Lesson};
use crate::message::Result;
use std::fs::{self, File};
use std::path::Path;
use std::sync::Arc;

const PROGRESS_FILE: &str = "progress.toml";
const LOCK_FILE: &str = "progress.lock";
/// Where a progress file that cannot be understood is set aside.
const UNREADABLE_FILE: &str = "progress.unreadable.toml";

/// The lesson `wanted`, or else the latest one, with the page that it was left at.
pub fn resume_lesson(wanted: Option<&str>) -> Result<(Arc<Lesson>, usize)> {
    let progress = data_folder().and_then(|folder| read_progress(&folder)).unwrap_or_default();
    let lesson = match wanted {
        Some(name) => find_lesson(name)?,
        None => latest_lesson(&progress)?,
    };
    let page = saved_page(&progress, &lesson.name).unwrap_or(0);
    Ok((Arc::new(lesson), page))
}

/// A bundled lesson, or else a file if `name` could be a path.
pub fn find_lesson(name: &str) -> Result<Lesson> {
    let bundled = lesson::named(name);
    if bundled.is_err() && (name.contains(['.', '/', '\\']) || Path::new(name).exists()) {
        return read_lesson(name);
    }
    bundled
}

/// If there is none, or it is gone, the first of the course.
fn latest_lesson(progress: &toml::Table) -> Result<Lesson> {
    if let Some(name) = progress.keys().next_back()
        && let Ok(lesson) = find_lesson(name)
    {
        return Ok(lesson);
    }
    lesson::named(lesson::names()[0])
}

fn saved_page(progress: &toml::Table, lesson: &str) -> Option<usize> {
    let page = progress.get(lesson)?.as_integer()?;
    usize::try_from(page).ok()
}

/// None if there is a file that cannot be understood.
fn read_progress(folder: &Path) -> Option<toml::Table> {
    let path = folder.join(PROGRESS_FILE);
    if !path.exists() {
        return Some(toml::Table::new());
    }
    let text = read_text(&path.to_string_lossy()).ok()?;
    text.parse().ok()
}

/// None if the page could not be saved.
pub(super) fn remember(lesson: String, page: usize) -> Option<()> {
    remember_in(&data_folder()?, lesson, page)
}

fn remember_in(folder: &Path, lesson: String, page: usize) -> Option<()> {
    fs::create_dir_all(folder).ok()?;
    // Held until the new file is in place, so that another instance cannot write over this lesson's page.
    let lock = File::create(folder.join(LOCK_FILE)).ok()?;
    let _ = lock.lock();
    let path = folder.join(PROGRESS_FILE);
    let readable = read_progress(folder);
    if readable.is_none() {
        fs::rename(&path, folder.join(UNREADABLE_FILE)).ok()?;
    }
    let mut progress = readable.unwrap_or_default();
    // The lesson moves to the end.
    progress.retain(|name, _| name != lesson);
    progress.insert(lesson, (page as i64).into());
    write_atomically(&path.to_string_lossy(), |out| out.write_all(progress.to_string().as_bytes())).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lesson_last_remembered_comes_last() {
        let folder = tempfile::tempdir().unwrap();
        for (lesson, page) in [("a", 1), ("b", 2), ("a", 3)] {
            remember_in(folder.path(), lesson.into(), page).unwrap();
        }
        assert_eq!(fs::read_to_string(folder.path().join(PROGRESS_FILE)).unwrap(), "b = 2\na = 3\n");
    }

    #[test]
    fn an_unreadable_file_is_set_aside() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(PROGRESS_FILE), "a = = 1").unwrap();
        remember_in(folder.path(), "b".into(), 2).unwrap();
        assert_eq!(fs::read_to_string(folder.path().join(UNREADABLE_FILE)).unwrap(), "a = = 1");
        assert_eq!(saved_page(&read_progress(folder.path()).unwrap(), "b"), Some(2));
    }
}
