//! The lessons and the data that the teacher has served, from which a copy in the record is built again.

use crate::app::Sources;
use crate::data::Table;
use crate::host::files::{self, STANDARD_INPUT};
use crate::lesson::{self, Lesson};
use crate::message::Result;
use crate::msg;
use crate::record::{Ledger, Record, RecordEntry};
use crate::setup::table::{DATA, SHEET, SKIP};
use crate::setup::{Scene, Setup};
use crate::sync::locked;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::{Arc, Mutex, Weak};

pub struct Library {
    shelves: Mutex<Shelves>,
    /// Held while a file is read, so that a class that comes back all at once reads it once.
    reading: Mutex<()>,
}

#[derive(Default)]
struct Shelves {
    lesson_sources: BTreeMap<String, String>,
    lessons: HashMap<String, Arc<Lesson>>,
    data_files: BTreeSet<String>,
    tables: HashMap<TablePlace, Weak<Table>>,
    /// The teacher's latest, whose problem most copies have.
    scene: Option<Arc<Scene>>,
}

/// A file's whole path, its sheet, and the lines that are skipped.
type TablePlace = [Option<String>; 3];

impl Library {
    pub fn new(ledger: &Ledger) -> Self {
        let shelves = Shelves {
            lesson_sources: ledger.lesson_sources.clone(),
            data_files: ledger.data_files.clone(),
            ..Shelves::default()
        };
        Self { shelves: Mutex::new(shelves), reading: Mutex::default() }
    }

    fn place_of(&self, setup: &Setup) -> TablePlace {
        let text = |setting| setup.text(setting).map(String::from);
        [setup.text(DATA).map(|data| self.whole_path(data)), text(SHEET), text(SKIP)]
    }

    /// Takes in a scene of the teacher's.
    pub fn add_scene(&self, scene: &Arc<Scene>, record: &mut Record) {
        let mut shelves = locked(&self.shelves);
        let before = shelves.scene.replace(scene.clone());
        if before.is_some_and(|before| Arc::ptr_eq(&before, scene)) {
            return;
        }
        let place = self.place_of(&scene.setup);
        let (Some(table), Some(path)) = (&scene.setup.table, place[0].clone()) else { return };
        shelves.tables.insert(place, Arc::downgrade(table));
        if shelves.data_files.insert(path.clone()) {
            record.note(RecordEntry::DataFile { path });
        }
    }

    pub fn add_lesson(&self, lesson: &Arc<Lesson>, record: &mut Record) {
        let before = locked(&self.shelves).lessons.insert(lesson.id().to_owned(), lesson.clone());
        if before.is_some_and(|before| Arc::ptr_eq(&before, lesson)) {
            return;
        }
        if record.ledger().lesson_sources.get(lesson.id()) != Some(&lesson.name) {
            record.note(RecordEntry::Lesson { id: lesson.id().to_owned(), source: lesson.name.clone() });
        }
        for page in &lesson.pages {
            self.add_scene(&page.scene, record);
        }
    }

    fn load(&self, setup: &mut Setup) -> Result<()> {
        let place = self.place_of(setup);
        let Some(path) = place[0].clone() else { return Ok(()) };
        let _reading = locked(&self.reading);
        setup.table = locked(&self.shelves).tables.get(&place).and_then(Weak::upgrade);
        if setup.table.is_some() {
            return Ok(());
        }
        if path == STANDARD_INPUT {
            return Err(msg!("record-piped").into());
        }
        if !locked(&self.shelves).data_files.contains(&path) {
            return Err(msg!("class-no-files").into());
        }
        files::load_data_unwatched(setup)?;
        locked(&self.shelves).tables.extend(setup.table.as_ref().map(|table| (place, Arc::downgrade(table))));
        Ok(())
    }
}

impl Sources for Library {
    fn whole_path(&self, data: &str) -> String {
        files::whole_path(data)
    }

    fn lesson(&self, id: &str) -> Result<Arc<Lesson>> {
        let _reading = locked(&self.reading);
        if let Some(lesson) = locked(&self.shelves).lessons.get(id) {
            return Ok(lesson.clone());
        }
        let source = locked(&self.shelves).lesson_sources.get(id).cloned();
        let lesson = Arc::new(match source {
            Some(path) if Path::new(&path).is_absolute() => files::read_lesson(&path)?,
            _ => lesson::named(id)?,
        });
        locked(&self.shelves).lessons.insert(id.to_owned(), lesson.clone());
        Ok(lesson)
    }

    fn scene(&self, mut setup: Setup, previous: Option<&Scene>) -> Result<Scene> {
        self.load(&mut setup)?;
        let teachers = locked(&self.shelves).scene.clone();
        Scene::build(setup, previous.or(teachers.as_deref()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::setup;

    #[test]
    fn only_a_file_that_the_teacher_has_served_is_read_and_that_only_once() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.csv").display().to_string();
        std::fs::write(&path, "x,y\n1,2\n2,4\n").unwrap();
        let scene_from = |library: &Library| library.scene(setup(&format!("data={path}")), None);
        let mut ledger = Ledger::default();
        assert_eq!(scene_from(&Library::new(&ledger)).err(), Some(msg!("class-no-files").into()));

        ledger.data_files.insert(path.clone());
        let library = Library::new(&ledger);
        let [first, second] = [(); 2].map(|()| scene_from(&library).unwrap().setup.table.unwrap());
        assert!(Arc::ptr_eq(&first, &second));
    }
}
