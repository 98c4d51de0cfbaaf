//! The teacher's key: what each student was set. It is stored as TOML.

use super::distinctness::Taken;
use super::numbers::Pattern;
use super::suitability::rows_of;
use crate::class_list::{UniqueNames, file_stem};
use crate::descent::SavedRow;
use crate::message::{Error, Lang, Result, text};
use crate::msg;
use crate::setup::{Origin, SavedPlace, Scene, Setup, read_versioned_toml};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::path::Path;

const VERSION: u64 = 1;

pub struct Key {
    /// The command of the problem that all the tasks are variations of.
    pattern: String,
    pub decimals: u32,
    /// That of the sheets, and so of the feedback.
    pub lang: Lang,
    pub tasks: Vec<Task>,
}

/// One student's problem.
pub struct Task {
    pub student: String,
    /// What their files are called, without an extension.
    pub file_stem: String,
    pub scene: Scene,
    /// The table, worked exactly.
    pub rows: Vec<SavedRow>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct WrittenKey {
    version: u64,
    pattern: String,
    decimals: u32,
    lang: String,
    student: Vec<WrittenTask>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct WrittenTask {
    name: String,
    /// As in a setup file.
    setup: toml::Table,
}

impl Key {
    /// With no students yet.
    pub fn new(pattern: &Pattern, decimals: u32, lang: Lang) -> Self {
        Self { pattern: pattern.description(), decimals, lang, tasks: Vec::new() }
    }

    pub fn sets_the_same_as(&self, other: &Self) -> bool {
        self.pattern == other.pattern && self.decimals == other.decimals && self.lang == other.lang
    }

    /// Gives numbers to those who have none yet. The others keep theirs.
    pub fn add_students(&mut self, pattern: &Pattern, names: &[String]) -> Result<()> {
        let known: HashSet<String> = self.tasks.iter().map(|task| text::folded(&task.student)).collect();
        let mut taken = Taken::default();
        let mut stems = UniqueNames::default();
        for task in &self.tasks {
            stems.take(&task.file_stem);
            taken.add(&task.scene.plans[0], &task.rows, self.decimals);
        }
        for name in names.iter().filter(|name| !known.contains(&text::folded(name))) {
            let scene = pattern.draw(name, self.decimals, &mut taken)?;
            self.tasks.push(Task::new(name, scene, &mut stems));
        }
        Ok(())
    }

    /// `data` is the data file's path as seen from the key's folder.
    pub fn to_toml(&self, data: Option<&str>) -> String {
        let written_task = |task: &Task| WrittenTask {
            name: task.student.clone(),
            setup: task.scene.to_toml_table(SavedPlace::default(), data),
        };
        let written = WrittenKey {
            version: VERSION,
            pattern: self.pattern.clone(),
            decimals: self.decimals,
            lang: self.lang.code().into(),
            student: self.tasks.iter().map(written_task).collect(),
        };
        toml::to_string(&written).unwrap_or_default()
    }

    /// Paths are taken from `folder`, and `load` reads the data file that a task names.
    pub fn from_toml(source: &str, folder: &Path, load: &dyn Fn(&mut Setup) -> Result<()>) -> Result<Self> {
        let written: WrittenKey = read_versioned_toml(source, VERSION)?;
        let mut stems = UniqueNames::default();
        let mut tasks: Vec<Task> = Vec::new();
        for WrittenTask { name, setup } in written.student {
            let within_name = |error: Error| error.within(&name);
            let mut setup =
                Setup::from_toml(&setup.to_string(), folder, Origin::File).map_err(within_name)?;
            load(&mut setup)?;
            tasks.push(Task::new(&name, Scene::build(setup, None).map_err(within_name)?, &mut stems));
        }
        if tasks.is_empty() {
            return Err(msg!("list-empty").into());
        }
        let lang = Lang::from_locale(&written.lang).unwrap_or_default();
        Ok(Self { pattern: written.pattern, decimals: written.decimals, lang, tasks })
    }
}

impl Task {
    fn new(student: &str, scene: Scene, stems: &mut UniqueNames) -> Self {
        let rows = rows_of(&scene.plans[0]);
        Self { student: student.to_owned(), file_stem: stems.take(&file_stem(student)), scene, rows }
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::key;
    use super::*;
    use crate::setup::testing::scene;

    fn read(source: &str) -> Result<Key> {
        Key::from_toml(source, Path::new(""), &|_| Ok(()))
    }

    #[test]
    fn a_key_reads_back_to_the_same_tasks() {
        let key = key("points=1,2;2,3 optimizer=momentum schedule=cosine", &["Ana", "../Rui"]);
        let read = read(&key.to_toml(None)).unwrap();
        assert!(read.sets_the_same_as(&key));
        assert_eq!(read.tasks[1].file_stem, "Rui");
        assert_eq!(read.tasks[1].rows[3].theta, key.tasks[1].rows[3].theta);
    }

    #[test]
    fn a_late_student_changes_nobodys_numbers() {
        let mut key = key("function=x^2", &["Rui"]);
        let before = key.tasks[0].scene.command();
        let pattern = Pattern::new(&scene("function=x^2")).unwrap();
        key.add_students(&pattern, &["Ana".into(), "RUI".into()]).unwrap();
        assert_eq!(key.tasks.iter().map(|task| &task.student).collect::<Vec<_>>(), ["Rui", "Ana"]);
        assert_eq!(key.tasks[0].scene.command(), before);
    }

    #[test]
    fn a_key_of_a_later_release_is_refused_as_such() {
        let refusal = msg!("file-version", found = "2", known = 1_u64);
        assert_eq!(read("version = 2\nshape = 'new'").err(), Some(refusal.into()));
    }
}
