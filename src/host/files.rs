//! The file system: reading data, setups and lessons, and writing results without ever losing a file.

use super::export;
use crate::app::{Action, FileEffect, Notice, Opened, Output};
use crate::data::{self, MOST_BYTES};
use crate::lesson::{self, Lesson};
use crate::message::{Error, Result};
use crate::msg;
use crate::setup::table::DATA;
use crate::setup::{MOST_FILE_BYTES, Origin, Scene, Setup};
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub const STANDARD_INPUT: &str = "-";
pub type Source = Box<dyn Read + Send>;

pub fn io_error(error: &io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound => msg!("file-not-found").into(),
        io::ErrorKind::PermissionDenied => msg!("file-denied").into(),
        io::ErrorKind::IsADirectory => msg!("file-is-folder").into(),
        _ => crate::message::Message::from(error.to_string()).into(),
    }
}

/// A path as typed at the prompt, where no shell has expanded `~`.
fn expanded(path: &str) -> PathBuf {
    path.strip_prefix("~/").zip(dirs::home_dir()).map_or_else(|| path.into(), |(rest, home)| home.join(rest))
}

/// A file or standard input, with its length if it has one.
fn open(path: &str) -> Result<(Source, Option<u64>)> {
    if path == STANDARD_INPUT {
        return Ok((Box::new(io::stdin()), None));
    }
    let opened = File::open(expanded(path)).and_then(|file| Ok((file.metadata()?, file)));
    match opened.map_err(|error| io_error(&error))? {
        (about, _) if about.is_dir() => Err(msg!("file-is-folder").into()),
        (about, file) => Ok((Box::new(file), about.is_file().then_some(about.len()))),
    }
}

/// Reads the data that `setup` names, if it has not been. `watch` may wrap the source to show progress.
pub fn load_data(setup: &mut Setup, watch: &dyn Fn(Source, Option<u64>) -> Source) -> Result<()> {
    let Some((path, sheet)) = setup.wanted_file() else { return Ok(()) };
    let table = open(path).and_then(|(source, length)| match length {
        Some(length) if length > MOST_BYTES => Err(data::too_large()),
        _ => data::read(watch(source, length), sheet),
    });
    setup.table = Some(Arc::new(
        table.map_err(|error| error.within(if path == STANDARD_INPUT { DATA.name } else { path }))?,
    ));
    Ok(())
}

/// A small text file, in whatever encoding it was saved.
pub fn read_text(path: &str) -> Result<String> {
    let read = || {
        let (mut bytes, mut text) = (Vec::new(), String::new());
        open(path)?.0.take(MOST_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(|error| io_error(&error))?;
        if bytes.len() as u64 > MOST_FILE_BYTES {
            return Err(Error::from(msg!("file-too-large")));
        }
        data::decoded(&bytes, bytes.as_slice())
            .read_to_string(&mut text)
            .map_err(|error| io_error(&error))?;
        Ok(text)
    };
    read().map_err(|error| error.within(path))
}

fn folder_of(path: &str) -> PathBuf {
    expanded(path).parent().map(Path::to_owned).unwrap_or_default()
}

pub fn read_setup(path: &str) -> Result<Setup> {
    Setup::from_toml(&read_text(path)?, &folder_of(path), Origin::File).map_err(|error| error.within(path))
}

pub fn read_lesson(path: &str) -> Result<Lesson> {
    let name = fs::canonicalize(expanded(path))
        .map_or_else(|_| path.to_owned(), |whole| whole.to_string_lossy().into_owned());
    Lesson::from_toml(&name, &read_text(path)?, &folder_of(path), &|setup| {
        load_data(setup, &|source, _| source)
    })
    .map_err(|error| error.within(path))
}

/// Writes to a temporary file beside `path` and renames it, so a failure leaves the old file whole.
pub fn write_atomically(path: &str, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let attempt = || {
        let target = fs::canonicalize(expanded(path)).unwrap_or_else(|_| expanded(path));
        let old = fs::metadata(&target).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            // A device or a pipe is written to, not replaced.
            let mut out = BufWriter::new(File::options().write(true).open(&target)?);
            return write(&mut out).and_then(|()| out.flush());
        }
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let folder =
            target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let temporary =
            tempfile::Builder::new().prefix(".gradus").make_in(folder, |name| File::create_new(name))?;
        old.map_or(Ok(()), |old| temporary.as_file().set_permissions(old.permissions()))?;
        let mut out = BufWriter::new(temporary.as_file());
        write(&mut out)?;
        out.into_inner()?.sync_all()?;
        temporary.persist(&target).map(drop).map_err(|failure| failure.error)
    };
    attempt().map_err(|error| io_error(&error).within(msg!("file-not-written", path = path)))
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
        return Err(msg!("file-save-piped").into());
    }
    let text = scene.to_toml(scene.setup.place, scene.setup.text(DATA).and_then(relative).as_deref());
    if text.len() as u64 > MOST_FILE_BYTES {
        return Err(Error::from(msg!("file-too-large")).within(msg!("file-not-written", path = path)));
    }
    write_atomically(path, |out| out.write_all(text.as_bytes()))
}

/// Where gradus keeps what it remembers.
pub fn data_folder() -> Option<PathBuf> {
    dirs::data_dir().map(|folder| folder.join("gradus"))
}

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

fn remember(lesson: String, page: usize) -> Option<()> {
    let mut progress = read_progress();
    progress.retain(|name, _| name != lesson);
    progress.insert(lesson, (page as i64).into());
    fs::create_dir_all(data_folder()?).ok()?;
    write_atomically(&progress_file()?, |out| out.write_all(progress.to_string().as_bytes())).ok()
}

/// Does what the app asked for, and returns what it should hear of it.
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
        FileEffect::Write { ref path, replace: false, .. } if expanded(path).is_file() => {
            Ok(Action::Exists(Box::new(effect)))
        }
        FileEffect::Write { path, output, .. } => {
            let written = match output {
                Output::Setup(scene) => save(&path, &scene),
                Output::Export(app) => export::write(&path, *app),
            };
            written.map(|()| Action::Notice(Notice::Remark(vec![msg!("file-written", path = path)])))
        }
    };
    Some(outcome.unwrap_or_else(|error| Action::Notice(Notice::Fault(error))))
}
