//! Does what the app asks of the file system.

use super::export;
use super::files::{STANDARD_INPUT, expanded, folder_of, load_data, read_lesson, read_setup};
use super::output::{not_written, refuse_to_replace, write_atomically};
use super::progress::remember;
use crate::app::{Action, Command, FileContent, FileEffect, FileWrite, Notice, Opened};
use crate::message::Result;
use crate::msg;
use crate::setup::table::DATA;
use crate::setup::{MAX_FILE_BYTES, Origin, Scene, Setup};
use std::fs;
use std::path::{MAIN_SEPARATOR, Path};
use std::sync::Arc;

/// Returns what the app should hear of it.
pub fn perform(effect: FileEffect) -> Option<Action> {
    let outcome = match effect {
        FileEffect::Remember { lesson, page } => {
            remember(lesson, page);
            return None;
        }
        FileEffect::Load(setup) => load(*setup),
        FileEffect::OpenSetup(path) => open_setup(&path),
        FileEffect::OpenLesson(path) => open_lesson(&path),
        FileEffect::Write(file) => write(file),
    };
    Some(outcome.unwrap_or_else(|error| Action::Notice(Notice::Fault(error))))
}

/// In the visualizer, standard input is the keyboard.
fn refuse_standard_input(path: &str) -> Result<()> {
    if path == STANDARD_INPUT { Err(msg!("file-keyboard").into()) } else { Ok(()) }
}

fn load(mut setup: Setup) -> Result<Action> {
    if let Some((path, _)) = setup.wanted_file() {
        refuse_standard_input(path)?;
    }
    load_data(&mut setup, &|source, _| source)?;
    let scene = Arc::new(Scene::build(setup, None)?);
    Ok(Action::Command(Command::Open(Opened::Scene(scene))))
}

fn open_setup(path: &str) -> Result<Action> {
    refuse_standard_input(path)?;
    load(read_setup(path)?)
}

fn open_lesson(path: &str) -> Result<Action> {
    refuse_standard_input(path)?;
    let lesson = Arc::new(read_lesson(path)?);
    Ok(Action::Command(Command::Open(Opened::Lesson { lesson, page: 0 })))
}

fn write(file: FileWrite) -> Result<Action> {
    let scene = match &file.content {
        FileContent::Setup(scene) => scene,
        FileContent::Export(app) => app.session().scene(),
    };
    refuse_to_replace(&file.path, scene.setup.text(DATA))?;
    if !file.may_replace && expanded(&file.path).is_file() {
        return Ok(Action::Exists(Box::new(file)));
    }
    match file.content {
        FileContent::Setup(scene) => save(&file.path, &scene)?,
        FileContent::Export(app) => export::write(&file.path, *app)?,
    }
    Ok(Action::Notice(Notice::Remark(vec![msg!("file-written", path = file.path)])))
}

fn save(path: &str, scene: &Scene) -> Result<()> {
    let data = scene.setup.text(DATA);
    if data == Some(STANDARD_INPUT) {
        return Err(not_written(msg!("file-save-piped").into(), path));
    }
    let data = data.and_then(|data| seen_from(&folder_of(path), data));
    let text = scene.to_toml(scene.setup.place, data.as_deref());
    if text.len() as u64 > MAX_FILE_BYTES {
        return Err(not_written(msg!("file-too-large").into(), path));
    }
    if let Err(error) = try_opening(&text, scene) {
        return Err(not_written(error.within(msg!("file-would-not-open")), path));
    }
    write_atomically(path, |out| out.write_all(text.as_bytes()))
}

/// The way from `folder` to the file `path`, so that the two can be moved together.
fn seen_from(folder: &Path, path: &str) -> Option<String> {
    let file = fs::canonicalize(expanded(path)).ok()?;
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let relative = fs::canonicalize(folder).ok().and_then(|folder| pathdiff::diff_paths(&file, folder));
    Some(relative.unwrap_or(file).to_string_lossy().replace(MAIN_SEPARATOR, "/"))
}

/// A file is only called written if it opens.
fn try_opening(text: &str, scene: &Scene) -> Result<()> {
    let mut setup = Setup::from_toml(text, Path::new(""), Origin::File)?;
    setup.table.clone_from(&scene.setup.table);
    Scene::open_after(setup, Some(scene))?;
    Ok(())
}
