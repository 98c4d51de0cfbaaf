//! Writing a file without ever losing one.

use super::files::{STANDARD_INPUT, expanded, io_error};
use crate::message::{Error, Result};
use crate::msg;
use atomic_write_file::AtomicWriteFile;
use same_file::Handle;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use tempfile::NamedTempFile;

/// Replaces `path` only once all is written, so a failure leaves the old file whole. On Linux the new
/// file has no name until then, so an interrupted write leaves nothing behind.
pub fn write_atomically(path: &str, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    write_to(&expanded(path), write).map_err(|error| not_written(io_error(&error), path))
}

/// As [`write_atomically`], for a file that only its owner may read.
pub fn write_privately(path: &str, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let persisted = written_beside(Path::new(path), write).and_then(|file| Ok(file.persist(path)?));
    persisted.map(drop).map_err(|error| not_written(io_error(&error), path))
}

/// A temporary file has mode 0600.
pub fn written_beside(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut out = BufWriter::new(NamedTempFile::new_in(folder)?);
    write(&mut out)?;
    let file = out.into_inner().map_err(io::IntoInnerError::into_error)?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// One of many small files that can be made again. It replaces none, and is not left half-written.
pub fn write_new(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let failed = |error: io::Error| not_written(io_error(&error), &path.to_string_lossy());
    let mut bytes = Vec::new();
    write(&mut bytes).map_err(failed)?;
    let written = File::create_new(path).map_err(failed)?.write_all(&bytes);
    if written.is_err() {
        let _ = fs::remove_file(path);
    }
    written.map_err(failed)
}

/// Those that have to be made are for their owner alone.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|error| not_written(io_error(&error), &path.to_string_lossy()))
}

pub fn not_written(why: Error, path: &str) -> Error {
    why.within(msg!("file-not-written", path = path))
}

fn write_to(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    if let Ok(existing) = fs::metadata(path) {
        if let Some(stream) = open_stream(path, &existing)? {
            let mut out = BufWriter::new(stream);
            write(&mut out)?;
            return out.flush();
        }
        // A rename would replace even a read-only file.
        if existing.permissions().readonly() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
    }
    // A symbolic link stays, and its target is replaced.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let mut out = BufWriter::new(AtomicWriteFile::open(target)?);
    write(&mut out)?;
    let file = out.into_inner().map_err(io::IntoInnerError::into_error)?;
    file.commit()
}

/// A device, a pipe, or a file that the shell has opened for us is written to where it stands.
/// None for any other file.
fn open_stream(path: &Path, metadata: &fs::Metadata) -> io::Result<Option<Box<dyn Write>>> {
    if is_same_file(path, Handle::stdout()) {
        return Ok(Some(Box::new(io::stdout())));
    }
    let names_a_descriptor = path.starts_with("/dev/fd") || path.starts_with("/proc");
    if !metadata.is_file() || names_a_descriptor {
        return Ok(Some(Box::new(File::options().append(true).open(path)?)));
    }
    if is_same_file(path, Handle::stderr()) {
        return Ok(Some(Box::new(io::stderr())));
    }
    Ok(None)
}

/// Only ordinary files are compared: opening a pipe to look at it could wait for ever.
fn is_same_file(path: &Path, other: io::Result<Handle>) -> bool {
    let Ok(other) = other else { return false };
    path.is_file() && Handle::from_path(path).is_ok_and(|own| own == other)
}

/// An error if writing to `path` would replace `input`, under whatever name.
pub fn refuse_to_replace(path: &str, input: Option<&str>) -> Result<()> {
    let input = match input {
        Some(STANDARD_INPUT) => Handle::stdin(),
        Some(input) if expanded(input).is_file() => Handle::from_path(expanded(input)),
        _ => return Ok(()),
    };
    if is_same_file(&expanded(path), input) {
        return Err(not_written(msg!("file-is-input").into(), path));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_old_file_stays_until_the_new_one_is_whole() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("rows.csv");
        fs::write(&path, "old").unwrap();
        let written = write_to(&path, |out| {
            out.write_all(b"new")?;
            out.flush()?;
            assert_eq!(fs::read_to_string(&path)?, "old");
            Ok(())
        });
        written.unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "new");
    }

    #[test]
    fn an_input_is_recognised_under_another_name() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
        fs::write(path("data.csv"), "x,y").unwrap();
        fs::write(path("copy.csv"), "x,y").unwrap();
        fs::hard_link(path("data.csv"), path("link.csv")).unwrap();
        assert!(refuse_to_replace(&path("link.csv"), Some(&path("data.csv"))).is_err());
        assert!(refuse_to_replace(&path("copy.csv"), Some(&path("data.csv"))).is_ok());
    }
}
