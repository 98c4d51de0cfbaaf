//! The record on disk: a line that gives its version, and then a line for each entry.

use super::Ledger;
use super::entry::Line;
use crate::host::files::io_error;
use crate::host::output::{create_private_folder, not_written};
use crate::message::{Error, Message, Result};
use crate::msg;
use serde::{Deserialize, Serialize};
use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

const FILE_NAME: &str = "record.jsonl";
const FORMAT: &str = "gradus class record";
const VERSION: u64 = 1;

#[derive(Deserialize, Serialize)]
struct Header {
    format: String,
    version: u64,
}

/// What a file was found to hold.
#[derive(Default)]
pub struct Found {
    pub ledger: Ledger,
    /// What could not be read, for the teacher.
    pub losses: Vec<Message>,
    /// Without a last line that is torn.
    sound_length: u64,
    lacks_last_newline: bool,
}

/// Open for writing, and locked against a second class.
pub struct RecordFile {
    file: File,
    /// Up to here, it holds whole lines.
    length: u64,
    /// What must be written before any entry.
    preamble: Vec<u8>,
}

pub fn path_in(folder: &Path) -> PathBuf {
    folder.join(FILE_NAME)
}

pub fn holds_a_record(folder: &Path) -> bool {
    path_in(folder).exists()
}

/// Changes nothing, so the class may be going on.
pub fn read(folder: &Path) -> Result<Found> {
    let path = path_in(folder);
    let file = File::open(&path).map_err(|error| io_error(&error));
    file.and_then(|file| parse(BufReader::new(file)))
        .map_err(|error| error.within(path.display().to_string()))
}

fn parse(mut source: impl BufRead) -> Result<Found> {
    let mut found = Found::default();
    let mut damaged: Vec<u64> = Vec::new();
    let mut line = Vec::new();
    let mut number = 0;
    while source.read_until(b'\n', &mut line).map_err(|error| io_error(&error))? > 0 {
        number += 1;
        let is_sound = found.take(&line)?;
        let is_whole = line.ends_with(b"\n");
        if is_sound || is_whole {
            found.sound_length += line.len() as u64;
            found.lacks_last_newline = !is_whole;
        } else if line.trim_ascii_end().contains(&b'\r') {
            // These are many lines that an editor has joined, which are not to be cut off as one that is torn.
            return Err(msg!("record-not-one").into());
        } else {
            found.losses.push(msg!("record-torn"));
        }
        damaged.extend((is_whole && !is_sound).then_some(number));
        line.clear();
    }
    if number > 0 && damaged.len() as u64 == number {
        return Err(msg!("record-not-one").into());
    }
    if !damaged.is_empty() {
        found.losses.push(msg!("record-damaged", lines = Message::list(damaged)));
    }
    found.ledger.empty_the_room();
    Ok(found)
}

impl Found {
    /// False if the line cannot be understood.
    fn take(&mut self, line: &[u8]) -> Result<bool> {
        if let Ok(line) = serde_json::from_slice::<Line>(line) {
            self.ledger.apply(line);
            return Ok(true);
        }
        match serde_json::from_slice::<Header>(line) {
            Ok(Header { version: VERSION, .. }) => Ok(true),
            Ok(Header { version, .. }) => Err(msg!("file-version", found = version, known = VERSION).into()),
            Err(_) => Ok(line.trim_ascii().is_empty()),
        }
    }
}

impl RecordFile {
    /// Makes the folder and the file if need be, for their owner alone.
    pub fn open(folder: &Path) -> Result<(Self, Found)> {
        let path = path_in(folder);
        let name = path.display().to_string();
        let failed = |error: io::Error| not_written(io_error(&error), &name);
        create_private_folder(folder).map_err(failed)?;
        let file = open_privately(&path).map_err(failed)?;
        // Some network file systems have no locks, which is no reason to have no record.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::from(msg!("record-in-use")).within(folder.display().to_string()));
        }
        let found = parse(BufReader::new(&file)).map_err(|error| error.within(&name))?;
        let mut preamble = Vec::new();
        if found.sound_length == 0 {
            preamble =
                serde_json::to_vec(&Header { format: FORMAT.into(), version: VERSION }).unwrap_or_default();
        }
        if found.sound_length == 0 || found.lacks_last_newline {
            preamble.push(b'\n');
        }
        // A new file is only sure to outlast a power cut once its folder is on the disk.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
        Ok((Self { file, length: found.sound_length, preamble }, found))
    }

    /// Writes all of `lines`, or leaves the file as it was.
    pub(super) fn append(&mut self, lines: &[u8]) -> io::Result<()> {
        let written = self.cut_off_torn_end().and_then(|()| {
            self.file.write_all(&self.preamble)?;
            self.file.write_all(lines)
        });
        if written.is_err() {
            let _ = self.cut_off_torn_end();
            return written;
        }
        self.length += (self.preamble.len() + lines.len()) as u64;
        self.preamble.clear();
        Ok(())
    }

    fn cut_off_torn_end(&mut self) -> io::Result<()> {
        if self.file.metadata()?.len() > self.length {
            self.file.set_len(self.length)?;
        }
        io::Seek::seek(&mut self.file, io::SeekFrom::End(0)).map(drop)
    }

    pub(super) fn handle(&self) -> io::Result<File> {
        self.file.try_clone()
    }
}

fn open_privately(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    options.read(true).write(true).create(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.open(path)?;
    // A copy that was made of it may have lost its mode.
    #[cfg(unix)]
    let _ = file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600));
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    const HEADER: &str = "{\"format\":\"gradus class record\",\"version\":1}\n";

    fn passcode_line(passcode: &str) -> String {
        format!(
            "{{\"at\":\"2027-01-04T09:00:00-03:00\",\"event\":\"passcode\",\"passcode\":\"{passcode}\"}}\n"
        )
    }

    #[test]
    fn a_record_that_is_cut_anywhere_keeps_every_whole_entry_and_can_be_written_on() {
        let text = [HEADER, &passcode_line("año"), &passcode_line("two")].concat();
        let folder = tempfile::tempdir().unwrap();
        for length in 0..=text.len() {
            let kept = &text.as_bytes()[..length];
            fs::write(folder.path().join(FILE_NAME), kept).unwrap();
            let (mut file, found) = RecordFile::open(folder.path()).unwrap();
            let whole_lines = kept.iter().filter(|byte| **byte == b'}').count();
            assert_eq!(found.ledger.passcode.as_deref(), [None, None, Some("año"), Some("two")][whole_lines]);
            let is_torn = !matches!(kept.last(), None | Some(b'}' | b'\n'));
            assert_eq!(found.losses, Vec::from_iter(is_torn.then(|| msg!("record-torn"))), "{length}");

            file.append(passcode_line("next").as_bytes()).unwrap();
            let after = read(folder.path()).unwrap();
            assert_eq!(
                (after.ledger.passcode.as_deref(), after.losses),
                (Some("next"), Vec::new()),
                "{length}"
            );
        }
    }

    #[test]
    fn a_damaged_line_is_named_and_those_after_it_are_read() {
        let found = parse([HEADER, "\0\0\0\n", &passcode_line("one")].concat().as_bytes()).unwrap();
        assert_eq!(found.ledger.passcode.as_deref(), Some("one"));
        assert_eq!(found.losses, [msg!("record-damaged", lines = Message::list([2_u64]))]);
    }

    #[test]
    fn a_later_format_and_a_file_of_something_else_are_refused() {
        let later = parse(HEADER.replace('1', "2").as_bytes()).err();
        assert_eq!(later, Some(msg!("file-version", found = 2_u64, known = 1_u64).into()));
        assert!(parse([HEADER, &passcode_line("one")].concat().replace('\n', "\r").as_bytes()).is_err());
        assert_eq!(parse(&b"{\"my\": \"own\"}\n"[..]).err(), Some(msg!("record-not-one").into()));
    }

    #[test]
    fn two_classes_cannot_write_one_record() {
        let folder = tempfile::tempdir().unwrap();
        let _first = RecordFile::open(folder.path()).unwrap();
        assert!(RecordFile::open(folder.path()).is_err());
    }
}
