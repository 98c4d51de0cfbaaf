//! Remembers the page that each lesson has come to.

use super::files::{data_folder, read_lesson, read_text};
use super::output::write_atomically;
use crate::lesson::{self, Lesson};
use crate::message::Result;
use std::fs;
use std::path::Path;
use std::sync::Arc;

fn progress_file() -> Option<String> {
    data_folder().map(|folder| folder.join("progress.toml").to_string_lossy().into_owned())
}

/// None if there is a file that cannot be understood.
fn read_progress() -> Option<toml::Table> {
    let path = progress_file().filter(|path| Path::new(path).exists());
    path.map_or(Some(toml::Table::new()), |path| read_text(&path).ok()?.parse().ok())
}

/// The lesson `wanted`, or else the latest one, with the page that it was left at.
pub fn resume_lesson(wanted: Option<&str>) -> Result<(Arc<Lesson>, usize)> {
    let (progress, course) = (read_progress().unwrap_or_default(), lesson::names());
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
    let folder = data_folder()?;
    fs::create_dir_all(&folder).ok()?;
    // Held until the new file is in place, so that another instance cannot write over this lesson's page.
    let lock = fs::File::create(folder.join("progress.lock")).ok()?;
    let _ = lock.lock();
    let path = progress_file()?;
    let mut progress = match read_progress() {
        Some(progress) => progress,
        None => {
            fs::rename(&path, folder.join("progress.unreadable.toml")).ok().map(|()| toml::Table::new())?
        }
    };
    progress.retain(|name, _| name != lesson);
    progress.insert(lesson, (page as i64).into());
    write_atomically(&path, |out| out.write_all(progress.to_string().as_bytes())).ok()
}
