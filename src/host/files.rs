//! Reading data, setups and lessons from the file system.

use crate::data::{self, MAX_BYTES};
use crate::lesson::Lesson;
use crate::message::{Error, Result};
use crate::msg;
use crate::setup::table::DATA;
use crate::setup::{MAX_FILE_BYTES, Origin, Setup};
use std::fs::{self, File};
use std::io::{self, Read};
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
pub(super) fn expanded(path: &str) -> PathBuf {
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
    let Some((path, part)) = setup.wanted_file() else { return Ok(()) };
    let table = open(path).and_then(|(source, length)| match length {
        Some(length) if length > MAX_BYTES => Err(data::too_large()),
        _ => data::read(watch(source, length), part),
    });
    setup.table = Some(Arc::new(
        table.map_err(|error| error.within(if path == STANDARD_INPUT { DATA.name } else { path }))?,
    ));
    Ok(())
}

fn read_small(path: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path)?.0.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(|error| io_error(&error))?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(msg!("file-too-large").into()) } else { Ok(bytes) }
}

fn text_of(bytes: &[u8]) -> Result<String> {
    let mut text = String::new();
    data::decoded(bytes, bytes).read_to_string(&mut text).map_err(|error| io_error(&error))?;
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// A small text file, with whatever encoding and line ends it was saved.
pub fn read_text(path: &str) -> Result<String> {
    read_small(path).and_then(|bytes| text_of(&bytes)).map_err(|error| error.within(path))
}

/// A small table as text, and its separator if that is known, as it is for a workbook.
pub fn read_table_text(path: &str) -> Result<(String, Option<u8>)> {
    let read = |bytes: Vec<u8>| {
        if !data::is_workbook(&bytes) {
            return Ok((text_of(&bytes)?, None));
        }
        let text = data::first_table_as_text(&bytes)?;
        if text.len() as u64 >= MAX_FILE_BYTES {
            Err(msg!("file-too-large").into())
        } else {
            Ok((text, Some(b'\t')))
        }
    };
    read_small(path).and_then(read).map_err(|error| error.within(path))
}

pub(super) fn folder_of(path: &str) -> PathBuf {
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

/// Where gradus keeps what it remembers.
pub fn data_folder() -> Option<PathBuf> {
    dirs::data_dir().map(|folder| folder.join("gradus"))
}
