//! Marks one file: whose it is, and on whose numbers it was worked.

use super::attribution::NameIndex;
use super::distinctness::{differ_only_in_signs, is_one_slip_from};
use super::marks::{Outcome, Submission};
use super::sheets::written_name;
use super::{Key, Task};
use crate::check::{self, Marking, Sheet};
use crate::data::TableText;
use crate::message::Result;
use std::cmp::Reverse;
use std::path::{Path, PathBuf};

/// A sheet is held against the numbers of so many other students, the likeliest.
const MAX_SUSPECTED_SOURCES: usize = 3;
/// One cell that fits another's numbers better may do so by chance.
const MIN_CELLS_OF_EVIDENCE: usize = 2;
/// In a large class, a table with fewer may agree with someone's by chance.
const MIN_CELLS_BEYOND_CHANCE: usize = 6;

pub struct Marker<'a> {
    key: &'a Key,
    names: NameIndex,
    /// The folder that all the files are in, whose name is the teacher's choice and no student's.
    common_folder: PathBuf,
}

pub struct MarkedFile<'a> {
    pub owner: Option<usize>,
    pub outcome: Outcome<'a>,
    pub path: PathBuf,
}

impl<'a> Marker<'a> {
    pub fn new(key: &'a Key, submissions: &[Submission]) -> Self {
        let holds_all =
            |folder: &&Path| submissions.iter().all(|submission| submission.path.starts_with(folder));
        let common_folder =
            submissions.first().and_then(|first| first.path.ancestors().skip(1).find(holds_all));
        Self {
            key,
            names: NameIndex::new(&key.tasks),
            common_folder: common_folder.map(Path::to_owned).unwrap_or_default(),
        }
    }

    pub fn mark_file(&self, Submission { path, table }: Submission) -> MarkedFile<'a> {
        let named_inside =
            table.as_ref().ok().and_then(|table| self.names.named_in(written_name(&table.text)?));
        let own_part = path.strip_prefix(&self.common_folder).unwrap_or(&path);
        let named = self.names.owner_of(own_part, named_inside).or(named_inside);
        let sheet = table.and_then(|table| self.read(&table));
        let owner = named.or_else(|| self.only_fitting_task(sheet.as_ref().ok()?));
        let outcome = match (sheet, owner) {
            (Err(error), _) => Outcome::Unreadable(error),
            (Ok(_), None) => Outcome::UnknownStudent,
            (Ok(sheet), Some(owner)) => {
                self.judge(&sheet, owner, named_inside).unwrap_or_else(Outcome::Unreadable)
            }
        };
        MarkedFile { owner, outcome, path }
    }

    /// Every task has the same columns and steps.
    fn read(&self, table: &TableText) -> Result<Sheet> {
        let plan = &self.key.tasks[0].scene.plans[0];
        let sheet = Sheet::read_among_notes(&table.text, table.separator, &plan.problem, plan.length())?;
        Ok(sheet.to_decimals(self.key.decimals))
    }

    fn judge(&self, sheet: &Sheet, owner: usize, named_inside: Option<usize>) -> Result<Outcome<'a>> {
        if sheet.is_untouched() {
            return Ok(Outcome::NotHandedIn);
        }
        let scene = &self.key.tasks[owner].scene;
        let mut own = check::mark(scene, sheet)?;
        let mut near = None;
        if let Some(source) = self.source_of(sheet, &own, owner, named_inside) {
            let task = &self.key.tasks[source];
            if named_inside == Some(source)
                || !self.could_be_chance(sheet, &own, &self.key.tasks[owner], task)?
            {
                return Ok(Outcome::OnTheNumbersOf(task));
            }
            near = Some(task);
        }
        // A usual slip may lead to the whole of another's table, and so may copying it.
        if near.is_none() && own.wrong_cells > 0 && sheet.filled_cells() >= MIN_CELLS_BEYOND_CHANCE {
            near = self
                .key
                .tasks
                .iter()
                .find(|task| sheet.cells_agreeing_with(&task.rows) == sheet.filled_cells());
        }
        own.look_for_convention(scene, sheet);
        Ok(Outcome::Marked(Box::new(own), near))
    }

    /// Whether honest work on `task`, which is marked as `own`, could have come to fit `source` as `sheet` does.
    fn could_be_chance(&self, sheet: &Sheet, own: &Marking, task: &Task, source: &Task) -> Result<bool> {
        if differ_only_in_signs(task, source) || check::mark(&source.scene, sheet)?.wrong_cells > 1 {
            return Ok(true);
        }
        // The start is on the sheet already, and does not turn into another's by itself.
        if own.has_another_start {
            return Ok(false);
        }
        Ok(sheet.filled_cells() < MIN_CELLS_BEYOND_CHANCE
            || is_one_slip_from(task, source, self.key.decimals))
    }

    /// The other student whose numbers `sheet` is worked on, if it is.
    fn source_of(
        &self,
        sheet: &Sheet,
        own: &Marking,
        owner: usize,
        named_inside: Option<usize>,
    ) -> Option<usize> {
        let marked_as = |other: usize| check::mark(&self.key.tasks[other].scene, sheet).ok();
        // With another's name in it, it need only fit their numbers better.
        if let Some(named) = named_inside.filter(|named| *named != owner)
            && marked_as(named)
                .is_some_and(|theirs| theirs.wrong_cells < own.wrong_cells && theirs.unexplained_cells <= 1)
        {
            return Some(named);
        }
        if own.unexplained_cells < MIN_CELLS_OF_EVIDENCE && !own.has_another_start {
            return None;
        }
        let mut others = self.likeliest_tasks(sheet).into_iter().filter(|other| *other != owner);
        others.find(|other| marked_as(*other).is_some_and(|theirs| fits_better(&theirs, own)))
    }

    /// Those whose answers the sheet has most of.
    fn likeliest_tasks(&self, sheet: &Sheet) -> Vec<usize> {
        let counts = self.key.tasks.iter().map(|task| sheet.cells_agreeing_with(&task.rows));
        let mut ranked: Vec<(Reverse<usize>, usize)> = counts.map(Reverse).zip(0..).collect();
        ranked.sort_unstable();
        ranked.into_iter().take(MAX_SUSPECTED_SOURCES).map(|(_, task)| task).collect()
    }

    /// For a file with no name on it or in it: the task, if there is just one, that it is a true working of.
    fn only_fitting_task(&self, sheet: &Sheet) -> Option<usize> {
        let fits = |task: &usize| {
            let marking = check::mark(&self.key.tasks[*task].scene, sheet);
            marking.is_ok_and(|marking| {
                marking.wrong_cells <= 1 && !marking.has_another_start && marking.score > 0.5
            })
        };
        let fitting: Vec<usize> = self.likeliest_tasks(sheet).into_iter().filter(fits).collect();
        if let [only] = fitting[..] { Some(only) } else { None }
    }
}

/// Whether a sheet was plainly worked on other numbers than its own. A usual slip is no evidence of that,
/// though it may well lead to another student's answers.
fn fits_better(theirs: &Marking, own: &Marking) -> bool {
    if theirs.has_another_start || theirs.unexplained_cells > 1 {
        return false;
    }
    if own.has_another_start {
        return theirs.wrong_cells < own.wrong_cells;
    }
    let is_right_where_own_is_not =
        theirs.verdict.mistake.is_none() || theirs.sound_beginning() > own.sound_beginning();
    is_right_where_own_is_not
        && theirs.unexplained_cells + MIN_CELLS_OF_EVIDENCE <= own.unexplained_cells
        && theirs.wrong_cells <= own.wrong_cells
}
