//! The files of one piece of homework.

use crate::homework::{self, Key};
use crate::host::files::{self, io_error};
use crate::host::output::{create_folder, not_written, write_atomically, write_new, write_privately};
use crate::message::{Message, Result};
use crate::msg;
use crate::setup::MAX_FILE_BYTES;
use std::fs;
use std::path::{Path, PathBuf};

const KEY: &str = "key.toml";
const ANSWERS: &str = "answers.csv";
const PRINTABLE: &str = "sheets.html";
const SHEETS: &str = "sheets";
/// The key's own copy of a data file, which the teacher may go on to change.
const DATA_COPY: &str = "key.data";

pub struct HomeworkFolder {
    path: PathBuf,
}

impl HomeworkFolder {
    pub fn new(path: &str) -> Self {
        Self { path: path.into() }
    }

    pub fn name(&self) -> String {
        self.path.display().to_string()
    }

    pub fn sheets(&self) -> PathBuf {
        self.path.join(SHEETS)
    }

    fn file(&self, name: &str) -> String {
        self.path.join(name).display().to_string()
    }

    /// Whether `path` is one that gradus wrote for the teacher, and so nobody's homework.
    pub fn is_teachers_own(&self, path: &Path) -> bool {
        let is_at = |name: &&str| {
            path.ends_with(name) && same_file::is_same_file(path, self.file(name)).is_ok_and(|same| same)
        };
        [KEY, ANSWERS, PRINTABLE, DATA_COPY].iter().any(is_at)
    }

    pub fn has_key(&self) -> bool {
        self.path.join(KEY).exists()
    }

    pub fn read_key(&self) -> Result<Key> {
        let path = self.file(KEY);
        let source = files::read_text(&path)?;
        Key::from_toml(&source, &self.path, &files::load_data_unwatched).map_err(|error| error.within(path))
    }

    /// Writes the key and all that is made from it, and says so. The first `earlier_count` students were in the
    /// key before. A sheet that is there may have been filled in, and stays.
    pub fn write(&self, key: &Key, earlier_count: usize, data: Option<&str>) -> Result<Vec<Message>> {
        let text = key.to_toml(data.and(Some(DATA_COPY)));
        if text.len() as u64 > MAX_FILE_BYTES {
            return Err(not_written(msg!("file-too-large").into(), &self.file(KEY)));
        }
        let sheet_of = |stem: &str| self.sheets().join(format!("{stem}.csv"));
        let mut new_files: Vec<PathBuf> =
            key.tasks[earlier_count..].iter().map(|task| sheet_of(&task.file_stem)).collect();
        if earlier_count == 0 {
            new_files.extend([ANSWERS, PRINTABLE, DATA_COPY].map(|name| self.path.join(name)));
        }
        if let Some(path) = new_files.iter().find(|path| path.exists()) {
            return Err(msg!("homework-in-the-way", path = path.display().to_string()).into());
        }
        create_folder(&self.sheets())?;
        if let (Some(data), 0) = (data, earlier_count) {
            fs::copy(data, self.path.join(DATA_COPY)).map_err(|error| io_error(&error).within(data))?;
        }
        write_privately(&self.file(KEY), |out| out.write_all(text.as_bytes()))?;
        write_privately(&self.file(ANSWERS), |out| homework::write_answers(key, out))?;
        write_atomically(&self.file(PRINTABLE), |out| out.write_all(homework::printable(key).as_bytes()))?;
        let mut written = 0_usize;
        for task in key.tasks.iter().filter(|task| !sheet_of(&task.file_stem).exists()) {
            write_new(&sheet_of(&task.file_stem), |out| homework::write_sheet(key, task, out))?;
            written += 1;
        }
        Ok(vec![
            msg!(
                "homework-written",
                count = written,
                folder = self.file(SHEETS),
                printable = self.file(PRINTABLE)
            ),
            msg!("homework-keep", key = self.file(KEY), answers = self.file(ANSWERS)),
        ])
    }
}
