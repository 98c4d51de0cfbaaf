//! The file system: reading data, setups and lessons, and writing results without ever losing a file.

use crate::data::{self, MOST_BYTES};
use crate::lesson::Lesson;
use crate::message::{Error, Result};
use crate::msg;
use crate::setup::table::DATA;
use crate::setup::{MOST_FILE_BYTES, Origin, Setup};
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

/// A small text file, with whatever encoding and line ends it was saved.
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
        Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
    };
    read().map_err(|error| error.within(path))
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

/// Where gradus keeps what it remembers.
pub fn data_folder() -> Option<PathBuf> {
    dirs::data_dir().map(|folder| folder.join("gradus"))
}
