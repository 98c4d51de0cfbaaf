//! Marks what a class handed in, each sheet against the teacher's key.

use super::marker::{MarkedFile, Marker};
use super::{Key, Task, feedback};
use crate::check::Marking;
use crate::data::TableText;
use crate::message::{Error, Lang, Message, Result};
use crate::msg;
use crate::report::{Field, Register, RegisterColumn};
use rayon::prelude::{IntoParallelIterator, ParallelIterator};
use serde_json::json;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// A file that was handed in.
pub struct Submission {
    pub path: PathBuf,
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
    /// With any student whose numbers it fits better, though that may be by chance.
    Marked(Box<Marking>, Option<&'a Task>),
}

impl Outcome<'_> {
    /// None where the teacher has to look.
    pub fn score(&self) -> Option<f64> {
        match self {
            Self::Marked(marking, _) => Some(marking.score),
            Self::OnTheNumbersOf(_) => Some(0.0),
            Self::NotHandedIn | Self::Unreadable(_) | Self::UnknownStudent => None,
        }
    }

    /// The name of the first mistake in a sheet that was marked.
    fn slip(&self) -> Option<&'static str> {
        let Self::Marked(marking, _) = self else { return None };
        let first = marking.verdict.mistake.as_ref()?;
        Some(if marking.follows_another_convention() { "other-convention" } else { first.causes[0].name() })
    }

    fn cause(&self) -> Option<&'static str> {
        match self {
            Self::NotHandedIn => Some("not-handed-in"),
            Self::Unreadable(_) => Some("unreadable"),
            Self::UnknownStudent => Some("unknown-student"),
            Self::OnTheNumbersOf(_) => Some("other-numbers"),
            Self::Marked(..) => self.slip(),
        }
    }
}

/// In the key's order, and then the files that are nobody's.
pub fn mark_all(key: &Key, submissions: Vec<Submission>) -> Vec<Mark<'_>> {
    let marker = Marker::new(key, &submissions);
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
    /// Of several files the best counts, since the others may be drafts or scraps.
    fn of(task: Option<&'a Task>, mut files: Vec<MarkedFile<'a>>) -> Self {
        files.retain(|file| !matches!(file.outcome, Outcome::NotHandedIn));
        let worth = |file: &MarkedFile| file.outcome.score().unwrap_or(-1.0);
        files.sort_by(|a, b| worth(a).total_cmp(&worth(b)));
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
            Outcome::Marked(marking, near) => {
                sentences.extend(marking.verdict.place_of_mistake());
                sentences.extend(near.map(|near| msg!("marks-one-number-from", name = &near.student)));
            }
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

/// The marks as a table, with the class's first slips from the commonest down. `lang` is the teacher's.
pub fn register(key: &Key, marks: &[Mark], lang: Lang) -> Register {
    let mut counts = BTreeMap::new();
    for slip in marks.iter().filter_map(|mark| mark.outcome.slip()) {
        *counts.entry(slip).or_insert(0_usize) += 1;
    }
    let mut slips: Vec<(&str, usize)> = counts.into_iter().collect();
    slips.sort_by_key(|(_, count)| Reverse(*count));
    let scores: Vec<f64> = marks.iter().filter_map(|mark| mark.outcome.score()).collect();
    let full = scores.iter().filter(|score| **score == 1.0).count();
    let mut summary =
        vec![msg!("marks-summary", marked = scores.len(), students = key.tasks.len(), full = full)];
    if !slips.is_empty() {
        let counted = slips.iter().map(|(cause, count)| format!("{cause} ({count})"));
        summary.push(msg!("marks-slips", slips = Message::list(counted)));
    }
    let slips = slips.iter().map(|(cause, count)| json!({"cause": cause, "students": count}));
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
    use std::collections::HashSet;

    fn causes(key: &Key, files: &[(&str, String)]) -> Vec<Option<&'static str>> {
        let mut submissions = Vec::new();
        for (name, text) in files {
            submissions.push(Submission {
                path: name.into(),
                table: Ok(TableText { text: text.clone(), separator: None }),
            });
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
            let of_a_neighbour = |index: usize| {
                let neighbour = &key.tasks[(index + 1) % key.tasks.len()];
                format!("# Student: {}\n{}", neighbour.student, worked(neighbour))
            };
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
            for factor in [2.0, 0.5, -1.0, 0.1] {
                let causes = causes_of_all(&key, |index| worked_with_a_factor(&key.tasks[index], factor));
                assert!(!causes.contains(&Some("other-numbers")), "{settings} {factor}");
            }
        }
    }

    #[test]
    fn a_copy_is_named_by_its_numbers_alone_in_a_class_of_usual_size() {
        let names: Vec<String> = (0..40).map(|number| format!("s{number}")).collect();
        for settings in PROBLEMS {
            let key = key(settings, &names.iter().map(String::as_str).collect::<Vec<_>>());
            let of_a_neighbour = |index: usize| worked(&key.tasks[(index + 1) % key.tasks.len()]);
            assert_eq!(causes_of_all(&key, of_a_neighbour), [Some("other-numbers")].into(), "{settings}");
        }
    }

    #[test]
    fn nobody_is_accused_for_miscopying_one_number() {
        for settings in [PROBLEMS[0], PROBLEMS[1]] {
            let key = large_class(settings);
            let miscopied = |index: usize| {
                let own = &key.tasks[index];
                let points = own.scene.setup.text(crate::setup::table::POINTS).unwrap();
                let (rest, last) = points.rsplit_once(',').unwrap();
                let points = format!("points={rest},{}", last.parse::<f64>().unwrap() + 0.5);
                worked(&with_setting(own, &points))
            };
            assert!(!causes_of_all(&key, miscopied).contains(&Some("other-numbers")), "{settings}");
        }
    }

    #[test]
    fn nobody_is_accused_for_losing_the_minus_sign_of_their_start() {
        let key = large_class("function=(x-3)^2");
        let without_sign = |index: usize| {
            let own = &key.tasks[index];
            let start = format!("start={}", own.rows[0].theta[0].abs());
            worked(&with_setting(own, &start))
        };
        assert_eq!(causes_of_all(&key, without_sign), [None, Some("other-start")].into());
    }

    fn with_setting(task: &Task, setting: &str) -> Task {
        let scene = task.scene.with_entry(crate::setup::testing::entry(setting)).unwrap();
        let rows = super::super::suitability::rows_of(&scene.plans[0]);
        Task { student: String::new(), file_stem: String::new(), scene, rows }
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
    fn of_several_files_the_best_counts() {
        let key = key("points=1,2;2,3", &["Ana"]);
        let files = [
            ("Ana.xlsx", "t,w,b\n0,0,0\n1,9,9".into()),
            ("Ana (1).csv", worked(&key.tasks[0])),
            ("Ana.csv", "t,w,b\n0,0,0\n1,,".into()),
            ("Ana.pdf", "%PDF".into()),
            ("Ana scratch.csv", "t,w,b\n0,0,0\n1,9,9".into()),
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
