//! Finds or makes the record of the class that `serve` opens.

use crate::app::{Action, ClassNews};
use crate::host::{Event, Post, files};
use crate::message::{Lang, Message, Result};
use crate::msg;
use crate::record::{self, Ledger, Outbox, Record, RecordFile, Writer};
use crate::setup::shell_words;
use std::path::{Path, PathBuf};

/// A record whose file, if it is new, is not made until the class is sure to open.
pub struct PendingRecord {
    folder: Option<PathBuf>,
    file: Option<RecordFile>,
    outbox: Outbox,
    /// What the teacher is to be told.
    pub news: Vec<Message>,
}

/// A record that is being written.
pub struct Recording {
    /// Its whole path.
    pub folder: String,
    pub writer: Writer,
}

impl PendingRecord {
    pub fn find(folder: Option<&str>) -> Result<(Self, Record)> {
        let folder = folder.map(PathBuf::from);
        let mut file = None;
        let mut news = Vec::new();
        let mut ledger = Ledger::default();
        if let Some(folder) = folder.as_deref().filter(|folder| record::holds_a_record(folder)) {
            let (opened, found) = RecordFile::open(folder)?;
            file = Some(opened);
            ledger = found.ledger;
            news.extend(ledger.opening.is_some().then(|| msg!("record-resumed")));
            news.extend(found.losses);
        }
        let (record, outbox) = Record::new(ledger);
        Ok((Self { folder, file, outbox, news }, record))
    }

    /// Where no folder was named and none can be made, as for a service with no home, the class goes on without
    /// one, and `news` says so. `owner` hears of any trouble in writing.
    pub fn begin(self, owner: Post, lang: Lang, news: &mut Vec<Message>) -> Result<Option<Recording>> {
        let (folder, file) = match (self.folder, self.file) {
            (Some(folder), Some(file)) => (folder, file),
            (Some(folder), None) => (folder.clone(), RecordFile::open(&folder)?.0),
            (None, _) => match in_a_new_folder() {
                Ok(made) => made,
                Err(error) => {
                    news.push(msg!("record-none", reason = error.sentence(lang)));
                    return Ok(None);
                }
            },
        };
        let tell = move |trouble| owner(Event::Action(Action::Class(ClassNews::RecordTrouble(trouble))));
        Ok(Some(Recording {
            folder: files::whole_path(&folder.to_string_lossy()),
            writer: self.outbox.write_to(file, tell),
        }))
    }
}

fn in_a_new_folder() -> Result<(PathBuf, RecordFile)> {
    let classes = files::data_folder().ok_or_else(|| msg!("record-no-data-folder"))?.join("classes");
    let time = chrono::Local::now().format("%Y-%m-%d-%H%M%S").to_string();
    let mut folder = classes.join(&time);
    if Path::exists(&folder) {
        folder = classes.join(format!("{time}-{}", std::process::id()));
    }
    Ok((folder.clone(), RecordFile::open(&folder)?.0))
}

/// `folder` as one word of a command.
pub fn as_a_word(folder: &str) -> String {
    shell_words(&[folder.to_owned()])
}
