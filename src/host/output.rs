//! Writing a file without ever losing one.

use super::files::{STANDARD_INPUT, expanded, io_error};
use crate::message::{Error, Result};
use crate::msg;
use atomic_write_file::AtomicWriteFile;
use same_file::Handle;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Replaces `path` only once all is written, so a failure leaves the old file whole. On Linux the new
/// file has no name until then, so an interrupted write leaves nothing behind.
pub fn write_atomically(path: &str, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let attempt = || {
        let named = expanded(path);
        let old = fs::metadata(&named).ok();
        if let Some(stream) = stream(&named, old.as_ref())? {
            let mut out = BufWriter::new(stream);
            return write(&mut out).and_then(|()| out.flush());
        }
        if old.is_some_and(|old| old.permissions().readonly()) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let mut out = BufWriter::new(AtomicWriteFile::open(fs::canonicalize(&named).unwrap_or(named))?);
        write(&mut out)?;
        out.into_inner().map_err(io::IntoInnerError::into_error)?.commit()
    };
    attempt().map_err(|error| not_written(io_error(&error), path))
}

pub fn not_written(why: Error, path: &str) -> Error {
    why.within(msg!("file-not-written", path = path))
}

/// A device, a pipe, or a file that the shell has opened for us is written to where it stands.
fn stream(path: &Path, about: Option<&fs::Metadata>) -> io::Result<Option<Box<dyn Write>>> {
    let Some(about) = about else { return Ok(None) };
    let names_a_descriptor = path.starts_with("/dev/fd") || path.starts_with("/proc");
    Ok(if !about.is_file() || names_a_descriptor && !is_same_file(path, Handle::stdout()) {
        Some(Box::new(File::options().append(true).open(path)?))
    } else if is_same_file(path, Handle::stdout()) {
        Some(Box::new(io::stdout()))
    } else if is_same_file(path, Handle::stderr()) {
        Some(Box::new(io::stderr()))
    } else {
        None
    })
}

/// Only ordinary files are compared: opening a pipe to look at it could wait for ever.
fn is_same_file(path: &Path, other: io::Result<Handle>) -> bool {
    path.is_file() && Handle::from_path(path).ok().zip(other.ok()).is_some_and(|(own, other)| own == other)
}

/// An error if writing to `path` would replace `input`, under whatever name.
pub fn refuse_to_replace(path: &str, input: Option<&str>) -> Result<()> {
    let handle = match input {
        Some(STANDARD_INPUT) => Handle::stdin(),
        Some(input) if expanded(input).is_file() => Handle::from_path(expanded(input)),
        _ => return Ok(()),
    };
    if is_same_file(&expanded(path), handle) {
        Err(not_written(msg!("file-is-input").into(), path))
    } else {
        Ok(())
    }
}
