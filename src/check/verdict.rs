//! What a check found, in words and as JSON.

use super::{Answer, Cause};
use crate::descent::worked::Worked;
use crate::descent::{Plan, SavedRow};
use crate::message::{Locale, Message, number, text::clip};
use crate::msg;
use crate::report::{Column, explain};
use crate::setup::Entry;
use serde_json::{Value, json};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Verdict {
    pub plan: Arc<Plan>,
    pub cells: usize,
    pub blank: usize,
    pub mistake: Option<Mistake>,
}

#[derive(Clone, Debug)]
pub struct Mistake {
    /// As the student numbered it.
    pub t: u64,
    pub column: Column,
    /// None for a cell that is missing.
    pub given: Option<Answer>,
    /// Never empty.
    pub causes: Vec<Cause>,
    /// The right row, and the one before it.
    pub row: SavedRow,
    pub before: Option<SavedRow>,
    pub cells_before: usize,
    /// A setting under which the whole table is right.
    pub convention: Option<Entry>,
}

impl Mistake {
    pub fn expected(&self) -> f64 {
        self.column.number(&self.row.row()).unwrap_or(f64::NAN)
    }
}

impl Verdict {
    pub fn sentences(&self) -> Vec<Message> {
        let Some(mistake) = &self.mistake else {
            let blank = (self.blank > 0).then(|| msg!("check-blank", cells = self.blank));
            return [msg!("check-correct", cells = self.cells)].into_iter().chain(blank).collect();
        };
        let (column, expected) =
            (mistake.column.heading(&self.plan.problem), number::significant(mistake.expected(), 8));
        let Some(given) = &mistake.given else {
            return vec![msg!("check-unfinished", t = mistake.t, column = column)];
        };
        let mut sentences = vec![msg!(
            "check-mistake",
            t = mistake.t,
            column = column,
            given = clip(&given.text, 40),
            expected = expected
        )];
        sentences.extend(
            (mistake.causes != [Cause::Arithmetic] || mistake.convention.is_none())
                .then(|| mistake.causes[0].words()),
        );
        sentences.extend(mistake.causes[1..].iter().map(|cause| msg!("check-also", cause = cause.words())));
        let flag = |entry: &Entry| format!("--{}", entry.assignment().replacen('=', " ", 1));
        sentences
            .extend(mistake.convention.as_ref().map(|entry| msg!("check-convention", setting = flag(entry))));
        sentences
    }

    /// How the wrong cell should have been worked out.
    pub fn arithmetic(&self, locale: Locale) -> Vec<String> {
        // Working out a cell that is still to do would give its answer away.
        let Some(mistake) = self.mistake.as_ref().filter(|mistake| mistake.given.is_some()) else {
            return Vec::new();
        };
        let worked = |row: &SavedRow| Worked::new(&self.plan, &row.row(), false);
        match (mistake.column, &mistake.before) {
            (Column::Theta(_), Some(before)) => {
                explain::lines(&self.plan, &worked(before), Default::default(), locale)
            }
            (Column::Theta(_), None) => Vec::new(),
            _ => explain::lines(
                &self.plan,
                &Worked { equations: Vec::new(), projected: false, ..worked(&mistake.row) },
                Default::default(),
                locale,
            ),
        }
    }

    pub fn to_json(&self) -> Value {
        let Some(mistake) = &self.mistake else {
            return json!({"correct": true, "cells": self.cells, "blank": self.blank});
        };
        json!({"correct": false, "cells": self.cells, "blank": self.blank, "first_mistake": {
            "t": mistake.t,
            "column": mistake.column.key(&self.plan.problem),
            "given": mistake.given.as_ref().map_or("", |given| &given.text),
            "expected": mistake.expected(),
            "cause": mistake.causes[0].name(),
            "also": mistake.causes[1..].iter().map(|cause| cause.name()).collect::<Vec<_>>(),
            "setting": mistake.convention.as_ref().map(Entry::assignment),
        }})
    }
}
