//! Marks what a class handed in, each sheet against the teacher's key.

use super::attribution::NameIndex;
use super::sheets::written_name;
use super::{Key, Task, feedback};
use crate::check::{self, Marking, MistakeCause, Sheet};
use crate::data::TableText;
use crate::message::{Error, Lang, Message, Result};
use crate::msg;
use crate::report::{Field, Register, RegisterColumn};
use rayon::prelude::{IntoParallelIterator, ParallelIterator};
use serde_json::json;
use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::PathBuf;
use std::time::SystemTime;

/// A sheet is held against the numbers of so many other students, the likeliest.
const MAX_SUSPECTED_SOURCES: usize = 3;
/// One cell that fits another's numbers better may do so by chance.
const MIN_CELLS_OF_EVIDENCE: usize = 2;

/// A file that was handed in.
pub struct Submission {
    pub path: PathBuf,
    pub modified: Option<SystemTime>,
    pub table: Result<TableText>,
}

/// A line of the marks: one for each student, and one for each file that is nobody's.
pub struct Mark<'a> {
    pub task: Option<&'a Task>,
    pub outcome: Outcome<'a>,
    file: Option<PathBuf>,
    /// The student's other files that have something in them.
    passed_over: Vec<PathBuf>,
}

pub enum Outcome<'a> {
    NotHandedIn,
    Unreadable(Error),
    UnknownStudent,
    OnTheNumbersOf(&'a Task),
    Marked(Box<Marking>),
}

impl Outcome<'_> {
    /// None where the teacher has to look.
    pub fn score(&self) -> Option<f64> {
        match self {
            Self::Marked(marking) => Some(marking.score),
            Self::OnTheNumbersOf(_) => Some(0.0),
            Self::NotHandedIn | Self::Unreadable(_) | Self::UnknownStudent => None,
        }
    }

    fn slip(&self) -> Option<MistakeCause> {
        let Self::Marked(marking) = self else { return None };
        marking.verdict.mistake.as_ref().map(|mistake| mistake.causes[0])
    }

    fn cause(&self) -> Option<&'static str> {
        match self {
            Self::NotHandedIn => Some("not-handed-in"),
            Self::Unreadable(_) => Some("unreadable"),
            Self::UnknownStudent => Some("unknown-student"),
            Self::OnTheNumbersOf(_) => Some("other-numbers"),
            Self::Marked(_) => self.slip().map(MistakeCause::name),
        }
    }
}

/// One file, marked.
struct MarkedFile<'a> {
    owner: Option<usize>,
    outcome: Outcome<'a>,
    path: PathBuf,
    modified: Option<SystemTime>,
}

/// In the key's order, and then the files that are nobody's.
pub fn mark_all(key: &Key, submissions: Vec<Submission>) -> Vec<Mark<'_>> {
    let folders: HashSet<_> = submissions.iter().map(|submission| submission.path.parent()).collect();
    let marker = Marker { key, names: NameIndex::new(&key.tasks), has_many_folders: folders.len() > 1 };
    let files: Vec<MarkedFile> = submissions.into_par_iter().map(|each| marker.mark_file(each)).collect();
    let mut by_owner: Vec<Vec<MarkedFile>> = key.tasks.iter().map(|_| Vec::new()).collect();
    let mut strays = Vec::new();
    for file in files {
        match file.owner {
            Some(owner) => by_owner[owner].push(file),
            None => strays.push(Mark::of(None, vec![file])),
        }
    }
    let marks = key.tasks.iter().zip(by_owner).map(|(task, files)| Mark::of(Some(task), files));
    marks.chain(strays).collect()
}

impl<'a> Mark<'a> {
    /// Of several files, the newest that could be marked counts.
    fn of(task: Option<&'a Task>, mut files: Vec<MarkedFile<'a>>) -> Self {
        files.retain(|file| !matches!(file.outcome, Outcome::NotHandedIn));
        files.sort_by_key(|file| (file.outcome.score().is_some(), file.modified));
        let Some(counted) = files.pop() else {
            return Self { task, outcome: Outcome::NotHandedIn, file: None, passed_over: Vec::new() };
        };
        let passed_over = files.into_iter().map(|file| file.path).collect();
        Self { task, outcome: counted.outcome, file: Some(counted.path), passed_over }
    }

    /// What the teacher should know.
    fn note(&self, lang: Lang) -> Field {
        let mut sentences = Vec::new();
        match &self.outcome {
            Outcome::NotHandedIn => {}
            Outcome::Unreadable(error) => sentences.push(error.sentence(lang).into()),
            Outcome::UnknownStudent => sentences.push(msg!("marks-unknown")),
            Outcome::OnTheNumbersOf(source) => {
                sentences.push(msg!("marks-numbers-of", name = &source.student));
            }
            Outcome::Marked(marking) => sentences.extend(marking.verdict.place_of_mistake()),
        }
        if !self.passed_over.is_empty() {
            let files = Message::list(self.passed_over.iter().map(|path| path.display().to_string()));
            sentences.push(msg!("marks-passed-over", files = files));
        }
        joined(&sentences, lang)
    }

    fn row(&self, key: &Key, lang: Lang) -> Vec<Field> {
        let file = self.file.as_ref().map(|path| path.display().to_string());
        let student = self.task.map(|task| task.student.clone()).or(file.clone());
        vec![
            student.map_or(Field::Empty, Field::text),
            self.outcome.score().map_or(Field::Empty, Field::Share),
            self.outcome.cause().map_or(Field::Empty, Field::text),
            self.note(lang),
            file.map_or(Field::Empty, Field::text),
            joined(&feedback::sentences(&self.outcome, key.lang), key.lang),
        ]
    }
}

fn joined(sentences: &[Message], lang: Lang) -> Field {
    if sentences.is_empty() {
        return Field::Empty;
    }
    Field::text(sentences.iter().map(|sentence| sentence.say(lang)).collect::<Vec<_>>().join(" "))
}

struct Marker<'a> {
    key: &'a Key,
    names: NameIndex,
    has_many_folders: bool,
}

impl<'a> Marker<'a> {
    fn mark_file(&self, Submission { path, modified, table }: Submission) -> MarkedFile<'a> {
        let named_inside =
            table.as_ref().ok().and_then(|table| self.names.named_in(written_name(&table.text)?));
        let named = self.names.owner_of(&path, self.has_many_folders).or(named_inside);
        let sheet = table.and_then(|table| self.read(&table));
        let owner = named.or_else(|| self.only_fitting_task(sheet.as_ref().ok()?));
        let outcome = match (sheet, owner) {
            (Err(error), _) => Outcome::Unreadable(error),
            (Ok(_), None) => Outcome::UnknownStudent,
            (Ok(sheet), Some(owner)) => {
                self.judge(&sheet, owner, named_inside).unwrap_or_else(Outcome::Unreadable)
            }
        };
        MarkedFile { owner, outcome, path, modified }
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
        if own.unexplained_cells >= MIN_CELLS_OF_EVIDENCE || own.has_another_start {
            for other in self.likeliest_tasks(sheet).into_iter().chain(named_inside) {
                let task = &self.key.tasks[other];
                if other != owner
                    && check::mark(&task.scene, sheet).is_ok_and(|theirs| fits_better(&theirs, &own))
                {
                    return Ok(Outcome::OnTheNumbersOf(task));
                }
            }
        }
        own.look_for_convention(scene, sheet);
        Ok(Outcome::Marked(Box::new(own)))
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
    if theirs.has_another_start {
        return false;
    }
    let is_better = theirs.unexplained_cells + MIN_CELLS_OF_EVIDENCE <= own.unexplained_cells
        || own.has_another_start && theirs.wrong_cells < own.wrong_cells;
    is_better && theirs.unexplained_cells <= 1 && theirs.wrong_cells <= own.wrong_cells
}

/// The marks as a table, with the class's first slips from the commonest down. `lang` is the teacher's.
pub fn register(key: &Key, marks: &[Mark], lang: Lang) -> Register {
    let count_of =
        |cause: &MistakeCause| marks.iter().filter(|mark| mark.outcome.slip() == Some(*cause)).count();
    let mut slips: Vec<(MistakeCause, usize)> =
        MistakeCause::ALL.iter().map(|cause| (*cause, count_of(cause))).collect();
    slips.retain(|(_, count)| *count > 0);
    slips.sort_by_key(|(_, count)| Reverse(*count));
    let scores: Vec<f64> = marks.iter().filter_map(|mark| mark.outcome.score()).collect();
    let full = scores.iter().filter(|score| **score == 1.0).count();
    let mut summary =
        vec![msg!("marks-summary", marked = scores.len(), students = key.tasks.len(), full = full)];
    if !slips.is_empty() {
        let counted = slips.iter().map(|(cause, count)| format!("{} ({count})", cause.name()));
        summary.push(msg!("marks-slips", slips = Message::list(counted)));
    }
    let slips = slips.iter().map(|(cause, count)| json!({"cause": cause.name(), "students": count}));
    let mut columns = RegisterColumn::of_marks();
    columns.push(RegisterColumn::shown("note", msg!("marks-note")));
    columns.extend(["file", "feedback"].map(RegisterColumn::for_spreadsheets));
    Register {
        columns,
        rows: marks.iter().map(|mark| mark.row(key, lang)).collect(),
        summary,
        totals: [("slips".to_owned(), slips.collect())].into_iter().collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{key, worked};
    use super::*;
    use crate::message::number;
    use std::time::Duration;

    /// Each file is newer than the one before it.
    fn causes(key: &Key, files: &[(&str, String)]) -> Vec<Option<&'static str>> {
        let mut submissions = Vec::new();
        for ((name, text), age) in files.iter().zip(0..) {
            let modified = Some(SystemTime::UNIX_EPOCH + Duration::from_secs(age));
            let table = Ok(TableText { text: text.clone(), separator: None });
            submissions.push(Submission { path: name.into(), modified, table });
        }
        mark_all(key, submissions).iter().map(|mark| mark.outcome.cause()).collect()
    }

    fn large_class(settings: &str) -> Key {
        let names: Vec<String> = (0..200).map(|number| format!("s{number}")).collect();
        key(settings, &names.iter().map(String::as_str).collect::<Vec<_>>())
    }

    fn causes_of_all(key: &Key, sheet_of: impl Fn(usize) -> String) -> HashSet<Option<&'static str>> {
        let names: Vec<String> = key.tasks.iter().map(|task| format!("{}.csv", task.file_stem)).collect();
        let files: Vec<_> =
            names.iter().enumerate().map(|(index, name)| (name.as_str(), sheet_of(index))).collect();
        causes(key, &files).into_iter().collect()
    }

    const PROBLEMS: [&str; 3] = ["example=two-points", "points=1,2;2,3;3,5 lr=0.1", "function=x^2+2*y^2"];

    #[test]
    fn every_sheet_that_is_a_neighbours_is_named_so() {
        for settings in PROBLEMS {
            let key = large_class(settings);
            let of_a_neighbour = |index: usize| worked(&key.tasks[(index + 1) % key.tasks.len()]);
            assert_eq!(causes_of_all(&key, of_a_neighbour), [Some("other-numbers")].into(), "{settings}");
        }
    }

    /// Plain descent on the task's own numbers, with every gradient times `factor`.
    fn worked_with_a_factor(task: &Task, factor: f64) -> String {
        let plan = &task.scene.plans[0];
        let rate = crate::real::Real::value(plan.tuning(0).rate) * factor;
        let mut lines = vec![format!("t,{}", plan.problem.names.join(","))];
        let mut row = task.rows[0].clone();
        for t in 0..=3 {
            let thetas: Vec<String> = row.theta.iter().map(|theta| number::fixed(*theta, 3)).collect();
            lines.push(format!("{t},{}", thetas.join(",")));
            row.theta = crate::real::moved(&row.theta, &row.gradient, -rate);
            row = (&crate::descent::Stepper::<f64>::revisit(plan, &row.row()).unwrap().row()).into();
        }
        lines.join("\n")
    }

    #[test]
    fn nobody_is_accused_for_a_usual_slip_that_leads_to_anothers_answers() {
        for settings in PROBLEMS {
            let key = large_class(settings);
            for factor in [2.0, 0.5, -1.0] {
                let causes = causes_of_all(&key, |index| worked_with_a_factor(&key.tasks[index], factor));
                assert!(!causes.contains(&Some("other-numbers")), "{settings} {factor}");
            }
        }
    }

    #[test]
    fn a_sheet_cannot_change_its_own_problem() {
        let key = key("points=1,2;2,3", &["Ana"]);
        let edited =
            "# gradus run --points '1,0;2,0' --lr 1 --steps 1\n# Data: (1, 0), (2, 0)\nt,w,b\n0,0,0\n1,0,0";
        assert_eq!(causes(&key, &[("Ana.csv", edited.into())]), [Some("arithmetic")]);
    }

    #[test]
    fn a_file_with_no_name_is_known_by_its_student_line_or_its_numbers() {
        let key = key("points=1,2;2,3", &["Ana", "Rui", "Eva"]);
        let files = [
            ("1.csv", format!("# Estudiante: Rui\n{}", "t,w,b\n0,0,0\n1,9,9")),
            ("2.csv", worked(&key.tasks[2])),
            ("3.csv", "t,w,b\n0,0,0\n1,9,9".into()),
        ];
        let expected = [Some("not-handed-in"), Some("arithmetic"), None, Some("unknown-student")];
        assert_eq!(causes(&key, &files), expected);
    }

    #[test]
    fn the_newest_file_that_has_work_in_it_counts() {
        let key = key("points=1,2;2,3", &["Ana"]);
        let files = [
            ("Ana.xlsx", "t,w,b\n0,0,0\n1,9,9".into()),
            ("Ana (1).csv", worked(&key.tasks[0])),
            ("Ana.csv", "t,w,b\n0,0,0\n1,,".into()),
            ("Ana.pdf", "%PDF".into()),
        ];
        assert_eq!(causes(&key, &files), [None]);
    }

    #[test]
    fn work_beside_and_under_the_table_is_passed_over() {
        let key = key("points=1,2;2,3", &["Ana"]);
        let mut lines: Vec<String> =
            worked(&key.tasks[0]).lines().map(|line| format!("{line},0.25")).collect();
        lines[0] = lines[0].replace("0.25", "residual");
        lines.push("1,2,3\n0.5,7".into());
        assert_eq!(causes(&key, &[("Ana.csv", lines.join("\n"))]), [None]);
    }
}
