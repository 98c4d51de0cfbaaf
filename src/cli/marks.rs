//! `gradus marks`

use super::Call;
use super::arguments::{FEEDBACK, FILES, OPERAND, OUTPUT};
use super::homework_folder::HomeworkFolder;
use crate::homework::{self, Submission};
use crate::host::files::{self, io_error};
use crate::host::output::{create_folder, refuse_to_replace, write_new};
use crate::message::Result;
use crate::msg;
use crate::record;
use crate::report::Register;
use rayon::prelude::{IntoParallelIterator, ParallelIterator};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, io};
use walkdir::{DirEntry, WalkDir};

/// A course site gives each student a folder, and perhaps one in it for each attempt.
const MAX_FOLDER_DEPTH: usize = 4;
const MAX_FILES: usize = 10_000;

pub fn marks(call: &mut Call) -> Result<ExitCode> {
    call.entries()?;
    let folder = HomeworkFolder::new(call.text(OPERAND).unwrap_or_default());
    let register = if folder.has_key() {
        mark_homework(call, &folder)?
    } else {
        mark_class(call, Path::new(&folder.name()))?
    };
    call.write_register(&register)?;
    Ok(ExitCode::SUCCESS)
}

fn mark_class(call: &Call, folder: &Path) -> Result<Register> {
    if !record::holds_a_record(folder) {
        return Err(msg!("marks-no-key", folder = folder.display().to_string()).into());
    }
    if call.text(FILES).or(call.text(FEEDBACK.name)).is_some() {
        return Err(msg!("marks-not-homework").into());
    }
    if let Some(output) = call.text(OUTPUT.name) {
        refuse_to_replace(output, record::path_in(folder).to_str())?;
    }
    let found = record::read(folder)?;
    call.tell(&found.losses);
    Ok(record::register(&found.ledger))
}

fn mark_homework(call: &Call, folder: &HomeworkFolder) -> Result<Register> {
    let key = folder.read_key()?;
    let mut places: Vec<PathBuf> = call.texts(FILES).map(PathBuf::from).collect();
    if places.is_empty() {
        places.push(folder.sheets());
    }
    let mut paths = files_in(&places)?;
    if let Some(output) = call.text(OUTPUT.name) {
        if folder.is_teachers_own(Path::new(output)) {
            refuse_to_replace(output, Some(output))?;
        }
        for path in &paths {
            refuse_to_replace(output, path.to_str())?;
        }
    }
    paths.retain(|path| !folder.is_teachers_own(path));
    let marks = homework::mark_all(&key, paths.into_par_iter().map(submission).collect());
    if let Some(feedback_folder) = call.text(FEEDBACK.name).map(Path::new) {
        let mut texts = Vec::new();
        for mark in &marks {
            let Some(task) = mark.task else { continue };
            let path = feedback_folder.join(format!("{}.txt", task.file_stem));
            texts.push((path, homework::feedback(&key, task, &mark.outcome)));
        }
        write_feedback(feedback_folder, texts)?;
    }
    Ok(homework::register(&key, &marks, call.lang()))
}

/// A text that is there already and differs may have the teacher's own words in it.
fn write_feedback(folder: &Path, mut texts: Vec<(PathBuf, String)>) -> Result<()> {
    texts.retain(|(path, text)| !fs::read(path).is_ok_and(|old| old == text.as_bytes()));
    if let Some((path, _)) = texts.iter().find(|(path, _)| path.exists()) {
        return Err(msg!("homework-in-the-way", path = path.display().to_string()).into());
    }
    create_folder(folder)?;
    for (path, text) in texts {
        write_new(&path, |out| out.write_all(text.as_bytes()))?;
    }
    Ok(())
}

/// The files among `places`, and those in the folders among them.
fn files_in(places: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for place in places {
        let walk = WalkDir::new(place).max_depth(MAX_FOLDER_DEPTH).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(|entry| entry.depth() == 0 || !is_litter(entry)) {
            match entry {
                Ok(entry) if entry.path().is_dir() => {}
                Ok(entry) => paths.push(entry.into_path()),
                Err(error) if error.depth() > 0 => paths.extend(error.path().map(Path::to_owned)),
                Err(error) => {
                    return Err(io_error(&io::Error::from(error)).within(place.display().to_string()));
                }
            }
            if paths.len() > MAX_FILES {
                return Err(msg!("marks-too-many", limit = MAX_FILES).into());
            }
        }
    }
    paths.sort();
    paths.dedup();
    Ok(paths)
}

/// What systems and spreadsheets leave beside people's files.
fn is_litter(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    name.starts_with('.')
        || name.starts_with("~$")
        || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&&*name)
}

fn submission(path: PathBuf) -> Submission {
    Submission { table: files::read_handed_in(&path), path }
}
