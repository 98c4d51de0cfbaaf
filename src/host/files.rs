//! Reading data, setups and lessons from the file system.

use crate::class_list;
use crate::data::{self, MAX_BYTES, TableText};
use crate::lesson::Lesson;
use crate::message::{Error, Message, Result};
use crate::msg;
use crate::setup::table::DATA;
use crate::setup::{MAX_FILE_BYTES, Origin, Setup};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The path that stands for standard input.
pub const STANDARD_INPUT: &str = "-";

/// The bytes of a file or of standard input.
pub type Source = Box<dyn Read + Send>;

/// The common failures in the user's language, and the others in the system's words.
pub fn io_error(error: &io::Error) -> Error {
    let message = match error.kind() {
        io::ErrorKind::NotFound => msg!("file-not-found"),
        io::ErrorKind::PermissionDenied => msg!("file-denied"),
        io::ErrorKind::IsADirectory => msg!("file-is-folder"),
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => msg!("file-disk-full"),
        _ => Message::from(error.to_string()),
    };
    message.into()
}

/// A path as typed at the prompt, where no shell has expanded `~`.
pub(super) fn expanded(path: &str) -> PathBuf {
    if let Some(rest) = path.strip_prefix("~/")
        && let Some(home) = dirs::home_dir()
    {
        return home.join(rest);
    }
    path.into()
}

/// The same file, as it is found from any folder.
pub fn whole_path(path: &str) -> String {
    match std::path::absolute(expanded(path)) {
        Ok(whole) if path != STANDARD_INPUT => whole.to_string_lossy().into_owned(),
        _ => path.to_owned(),
    }
}

pub(super) fn folder_of(path: &str) -> PathBuf {
    expanded(path).parent().map(Path::to_owned).unwrap_or_default()
}

/// Where gradus keeps what it remembers.
pub fn data_folder() -> Option<PathBuf> {
    dirs::data_dir().map(|folder| folder.join("gradus"))
}

struct OpenFile {
    source: Source,
    /// In bytes. A pipe or a device has none.
    length: Option<u64>,
}

fn open(path: &str) -> io::Result<OpenFile> {
    if path == STANDARD_INPUT {
        return Ok(OpenFile { source: Box::new(io::stdin()), length: None });
    }
    let file = File::open(expanded(path))?;
    let metadata = file.metadata()?;
    if metadata.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    Ok(OpenFile { source: Box::new(file), length: metadata.is_file().then_some(metadata.len()) })
}

/// Reads the data that `setup` names, if it has not been. `watch` is given the source and its length,
/// and may wrap it to show progress.
pub fn load_data(setup: &mut Setup, watch: &dyn Fn(Source, Option<u64>) -> Source) -> Result<()> {
    let Some((path, part)) = setup.wanted_file() else { return Ok(()) };
    let name = if path == STANDARD_INPUT { DATA.name } else { path };
    let OpenFile { source, length } = open(path).map_err(|error| io_error(&error).within(name))?;
    if length.is_some_and(|length| length > MAX_BYTES) {
        return Err(data::too_large().within(name));
    }
    let table = data::read(watch(source, length), part).map_err(|error| error.within(name))?;
    setup.table = Some(Arc::new(table));
    Ok(())
}

fn read_small_file(path: &str) -> Result<Vec<u8>> {
    read_to_limit(open(path).map_err(|error| io_error(&error))?.source)
}

/// Stops reading at the limit, since a device may never end.
fn read_to_limit(source: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(|error| io_error(&error))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(msg!("file-too-large").into());
    }
    Ok(bytes)
}

/// From any encoding and line ends to UTF-8 and `\n`.
fn decode(bytes: &[u8]) -> Result<String> {
    let mut text = String::new();
    data::decoded(bytes, bytes).read_to_string(&mut text).map_err(|error| io_error(&error))?;
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// A small text file, with whatever encoding and line ends it was saved.
pub fn read_text(path: &str) -> Result<String> {
    let bytes = read_small_file(path).map_err(|error| error.within(path))?;
    decode(&bytes).map_err(|error| error.within(path))
}

pub fn read_table_text(path: &str) -> Result<TableText> {
    let bytes = read_small_file(path).map_err(|error| error.within(path))?;
    table_text(&bytes).map_err(|error| error.within(path))
}

/// A student's file, whose errors do not name it: the student is shown them, and the path is the teacher's.
pub fn read_handed_in(path: &Path) -> Result<TableText> {
    // Opening a pipe could wait for ever.
    if !fs::metadata(path).map_err(|error| io_error(&error))?.is_file() {
        return Err(msg!("marks-not-a-file").into());
    }
    let file = File::open(path).map_err(|error| io_error(&error))?;
    table_text(&read_to_limit(file)?)
}

pub fn read_class_list(path: &str) -> Result<Vec<String>> {
    let table = read_table_text(path)?;
    class_list::read(&table.text, table.separator).map_err(|error| error.within(path))
}

fn table_text(bytes: &[u8]) -> Result<TableText> {
    if !data::is_workbook(bytes) {
        return Ok(TableText { text: decode(bytes)?, separator: None });
    }
    let text = data::first_table_as_text(bytes)?;
    if text.len() as u64 >= MAX_FILE_BYTES {
        return Err(msg!("file-too-large").into());
    }
    Ok(TableText { text, separator: Some(b'\t') })
}

pub fn read_setup(path: &str) -> Result<Setup> {
    let text = read_text(path)?;
    Setup::from_toml(&text, &folder_of(path), Origin::File).map_err(|error| error.within(path))
}

/// The lesson is named by its whole path, under which its page is remembered.
pub fn read_lesson(path: &str) -> Result<Lesson> {
    let name = match fs::canonicalize(expanded(path)) {
        Ok(whole_path) => whole_path.to_string_lossy().into_owned(),
        Err(_) => path.to_owned(),
    };
    let text = read_text(path)?;
    Lesson::from_toml(&name, &text, &folder_of(path), &load_data_unwatched)
        .map_err(|error| error.within(path))
}

pub fn load_data_unwatched(setup: &mut Setup) -> Result<()> {
    load_data(setup, &|source, _| source)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_encoding_and_line_ends_are_read() {
        assert_eq!(decode(b"a\xf1o\r\nb\rc\n").unwrap(), "año\nb\nc\n");
    }

    #[test]
    fn a_small_file_may_be_as_long_as_the_limit_and_no_longer() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let path = file.path().to_str().unwrap();
        file.as_file().set_len(MAX_FILE_BYTES).unwrap();
        assert!(read_small_file(path).is_ok());
        file.as_file().set_len(MAX_FILE_BYTES + 1).unwrap();
        assert!(read_small_file(path).is_err());
    }
}
