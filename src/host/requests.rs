//! Does what the app asks of the file system.

use super::export;
use super::files::{STANDARD_INPUT, expanded, folder_of, load_data, read_lesson, read_setup};
use super::output::{not_written, refuse_to_replace, write_atomically};
use super::progress::remember;
use crate::app::{Action, FileEffect, Notice, Opened, Output};
use crate::message::Result;
use crate::msg;
use crate::setup::table::DATA;
use crate::setup::{MAX_FILE_BYTES, Origin, Scene, Setup};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Returns what the app should hear of it.
pub fn perform(effect: FileEffect) -> Option<Action> {
    let opened = |mut setup: Setup| {
        if setup.wanted_file().is_some_and(|(path, _)| path == STANDARD_INPUT) {
            return Err(msg!("file-keyboard").into());
        }
        load_data(&mut setup, &|source, _| source)?;
        Ok(Action::Opened(Opened::Scene(Arc::new(Scene::build(setup, None)?))))
    };
    let outcome = match effect {
        FileEffect::Remember { lesson, page } => return remember(lesson, page).and(None),
        FileEffect::OpenSetup(path) | FileEffect::OpenLesson(path) if path == STANDARD_INPUT => {
            Err(msg!("file-keyboard").into())
        }
        FileEffect::Load(setup) => opened(*setup),
        FileEffect::OpenSetup(path) => read_setup(&path).and_then(opened),
        FileEffect::OpenLesson(path) => {
            read_lesson(&path).map(|lesson| Action::Opened(Opened::Lesson(Arc::new(lesson), 0)))
        }
        FileEffect::Write { path, output, replace } => write(path, output, replace),
    };
    Some(outcome.unwrap_or_else(|error| Action::Notice(Notice::Fault(error))))
}

fn write(path: String, output: Output, replace: bool) -> Result<Action> {
    let scene = match &output {
        Output::Setup(scene) => scene,
        Output::Export(app) => &app.session.scene,
    };
    refuse_to_replace(&path, scene.setup.text(DATA))?;
    if !replace && expanded(&path).is_file() {
        return Ok(Action::Exists(Box::new(FileEffect::Write { path, output, replace })));
    }
    match output {
        Output::Setup(scene) => save(&path, &scene)?,
        Output::Export(app) => export::write(&path, *app)?,
    }
    Ok(Action::Notice(Notice::Remark(vec![msg!("file-written", path = path)])))
}

/// Saves `scene`, naming its data as seen from the saved file's folder.
fn save(path: &str, scene: &Scene) -> Result<()> {
    let relative = |data: &str| {
        let whole = |path: PathBuf| {
            fs::canonicalize(if path.as_os_str().is_empty() { ".".into() } else { path }).ok()
        };
        let data = whole(expanded(data))?;
        let seen = whole(folder_of(path)).and_then(|folder| pathdiff::diff_paths(&data, folder));
        Some(seen.unwrap_or(data).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
    };
    if scene.setup.text(DATA) == Some(STANDARD_INPUT) {
        return Err(not_written(msg!("file-save-piped").into(), path));
    }
    let text = scene.to_toml(scene.setup.place, scene.setup.text(DATA).and_then(relative).as_deref());
    if text.len() as u64 > MAX_FILE_BYTES {
        return Err(not_written(msg!("file-too-large").into(), path));
    }
    refuse_unopenable(&text, scene)
        .map_err(|error| not_written(error.within(msg!("file-would-not-open")), path))?;
    write_atomically(path, |out| out.write_all(text.as_bytes()))
}

/// A file is only called written if it opens.
fn refuse_unopenable(text: &str, scene: &Scene) -> Result<()> {
    let mut setup = Setup::from_toml(text, Path::new(""), Origin::File)?;
    setup.table.clone_from(&scene.setup.table);
    Scene::open_after(setup, Some(scene)).map(drop)
}
