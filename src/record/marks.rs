//! A record as a table: who came, and how they did in the polls and at the goals.

use super::ledger::{Ledger, PollFile, StudentFile};
use crate::app::{Attempt, PollQuestion, TaskId};
use crate::class_list::UniqueNames;
use crate::message::Message;
use crate::msg;
use crate::report::{Field, Register, RegisterColumn};
use chrono::NaiveDate;
use serde_json::{Value, json};
use std::collections::BTreeSet;

/// What the table has a column for.
struct Subjects<'a> {
    ledger: &'a Ledger,
    days: BTreeSet<NaiveDate>,
    /// Those that anyone answered, or that have a right answer.
    polls: Vec<(u64, &'a PollFile)>,
    /// Those that were set, and then any others that someone has tried.
    tasks: Vec<&'a TaskId>,
}

pub fn register(ledger: &Ledger) -> Register {
    let files = ledger.students.values();
    let set: Vec<&TaskId> = ledger.tasks.iter().map(|(task, _)| task).collect();
    let tried = files.clone().flat_map(|file| file.progress.attempts.keys());
    let others: BTreeSet<&TaskId> = tried.filter(|task| !set.contains(task)).collect();
    let polls = ledger.polls.iter().filter(|(_, poll)| poll.answer.is_some() || !poll.votes.is_empty());
    let subjects = Subjects {
        ledger,
        days: files.flat_map(|file| file.seconds.keys().copied()).collect(),
        polls: polls.map(|(number, poll)| (*number, poll)).collect(),
        tasks: set.into_iter().chain(others).collect(),
    };
    Register {
        columns: subjects.columns(),
        rows: ledger.everyone().into_iter().map(|(login, name)| subjects.row(login, name)).collect(),
        summary: subjects.summary(),
        totals: [
            ("polls".to_owned(), subjects.polls_as_json()),
            ("goals".to_owned(), subjects.goals_as_json()),
        ]
        .into_iter()
        .collect(),
    }
}

impl Subjects<'_> {
    fn columns(&self) -> Vec<RegisterColumn> {
        let mut columns = RegisterColumn::of_marks();
        columns.extend([
            RegisterColumn::shown("days", msg!("marks-days")),
            RegisterColumn::shown("minutes", msg!("marks-minutes")),
            RegisterColumn::shown("polls_answered", msg!("marks-answered")),
            RegisterColumn::shown("polls_right", msg!("marks-right")),
            RegisterColumn::shown("goals_done", msg!("marks-goals")),
            RegisterColumn::shown("solutions_seen", msg!("marks-solutions")),
        ]);
        let mut keys: Vec<String> = self.days.iter().map(NaiveDate::to_string).collect();
        for (number, _) in &self.polls {
            keys.extend([poll_key(*number), poll_key(*number) + "_right"]);
        }
        keys.extend(self.task_keys());
        columns.extend(keys.iter().map(|key| RegisterColumn::for_spreadsheets(key)));
        columns
    }

    fn row(&self, login: &str, name: &str) -> Vec<Field> {
        let nobody = StudentFile::default();
        let file = self.ledger.students.get(login).unwrap_or(&nobody);
        let polls = self.polls.iter().map(|(_, poll)| poll);
        let answered = polls.clone().filter(|poll| poll.votes.contains_key(login)).count();
        let right = polls.clone().filter(|poll| poll.right.contains(login)).count();
        let attempts = self.ledger.tasks.iter().map(|(task, _)| file.progress.attempt(task));
        let done = attempts.clone().filter(|attempt| attempt.is_done).count();
        let solutions = attempts.filter(|attempt| attempt.saw_solution).count();
        let possible = polls.clone().filter(|poll| poll.answer.is_some()).count() + self.ledger.tasks.len();
        let has_come = !file.seconds.is_empty();
        let mut row = vec![
            Field::text(name),
            if has_come && possible > 0 {
                Field::Share((right + done) as f64 / possible as f64)
            } else {
                Field::Empty
            },
            if has_come { Field::Empty } else { Field::text("absent") },
            Field::Count(file.seconds.len() as u64),
            Field::Count((file.seconds.values().sum::<u64>() + 30) / 60),
        ];
        row.extend([answered, right, done, solutions].map(|count| Field::Count(count as u64)));
        row.extend(self.days.iter().map(|day| Field::Count(file.seconds.contains_key(day).into())));
        for poll in polls {
            let vote = poll.votes.get(login);
            row.push(vote.map_or(Field::Empty, Field::text));
            let is_marked = vote.is_some() && poll.answer.is_some();
            row.push(if is_marked { Field::Count(poll.right.contains(login).into()) } else { Field::Empty });
        }
        row.extend(
            self.tasks
                .iter()
                .map(|task| outcome(file.progress.attempt(task)).map_or(Field::Empty, Field::text)),
        );
        row
    }

    /// A lesson that was rewritten may have had several tasks on one page.
    fn task_keys(&self) -> Vec<String> {
        let mut keys = UniqueNames::default();
        self.tasks.iter().map(|task| keys.take(&task_key(task))).collect()
    }

    fn summary(&self) -> Vec<Message> {
        let marked_polls = self.polls.iter().filter(|(_, poll)| poll.answer.is_some()).count();
        let goals = self.ledger.tasks.len();
        let mut lines =
            vec![msg!("marks-class-summary", days = self.days.len(), polls = marked_polls, goals = goals)];
        for (number, poll) in &self.polls {
            let words = match &poll.answer {
                Some(answer) => msg!("marks-poll", answer = answer, right = poll.right.len()),
                None => msg!("marks-poll-unmarked"),
            };
            let question = question_text(&poll.question);
            lines.push(
                words
                    .with("column", poll_key(*number))
                    .with("question", question)
                    .with("count", poll.votes.len()),
            );
        }
        for (task, line) in self.ledger.tasks.iter().filter(|(_, line)| !line.is_empty()) {
            lines.push(msg!(
                "marks-goal",
                column = task_key(task),
                line = line,
                count = self.ledger.done_count(task)
            ));
        }
        lines
    }

    fn polls_as_json(&self) -> Value {
        let described = |(number, poll): &(u64, &PollFile)| {
            json!({
                "column": poll_key(*number),
                "question": question_text(&poll.question),
                "answer": poll.answer,
                "answered": poll.votes.len(),
                "right": poll.right.len(),
            })
        };
        self.polls.iter().map(described).collect()
    }

    fn goals_as_json(&self) -> Value {
        let described = |((task, line), key): (&(TaskId, String), String)| json!({"column": key, "text": line, "done": self.ledger.done_count(task)});
        self.ledger.tasks.iter().zip(self.task_keys()).map(described).collect()
    }
}

fn poll_key(number: u64) -> String {
    format!("poll_{number}")
}

fn task_key(task: &TaskId) -> String {
    match task {
        TaskId::Goal(number) => format!("goal_{number}"),
        TaskId::Page { lesson, page, .. } => format!("{}_page_{page}", lesson.trim_end_matches(".toml")),
    }
}

fn question_text(question: &PollQuestion) -> String {
    match question {
        PollQuestion::Cell { t, column, .. } => format!("{column}, t = {}", t + 1),
        PollQuestion::Number { text } => text.clone(),
        PollQuestion::Choice { text, .. } => {
            let choices =
                question.choices().into_iter().map(|(letter, choice)| format!(" {letter}) {choice}"));
            text.clone() + &choices.collect::<String>()
        }
    }
}

fn outcome(attempt: Attempt) -> Option<&'static str> {
    match attempt {
        Attempt { is_done: true, saw_solution: true, .. } => Some("done-after-solution"),
        Attempt { is_done: true, took_hint: true, .. } => Some("done-after-hint"),
        Attempt { is_done: true, .. } => Some("done"),
        Attempt { saw_solution: true, .. } => Some("saw-solution"),
        Attempt { wrong_answers: 1.., .. } => Some("wrong"),
        Attempt { took_hint: true, .. } => Some("took-hint"),
        _ => None,
    }
}
