//! What a check found, in words and as JSON.

use super::{Answer, MistakeCause};
use crate::descent::worked::WorkedStep;
use crate::descent::{Plan, SavedRow};
use crate::message::{Locale, Message, number, text::clip};
use crate::msg;
use crate::report::Column;
use crate::report::explain::{self, Detail};
use crate::setup::{Entry, Pick, flags};
use serde_json::{Value, json};
use std::sync::Arc;

const EXPECTED_DIGITS: usize = 8;
const MAX_QUOTED_COLUMNS: usize = 40;

/// The result of checking a table. Only its first mistake is kept, as all later rows depend on that one.
#[derive(Clone, Debug)]
pub struct Verdict {
    /// The run that the table was held against.
    pub plan: Arc<Plan>,
    /// How many cells are filled in.
    pub cells: usize,
    /// How many are not.
    pub blank: usize,
    /// None if the table is right.
    pub mistake: Option<Mistake>,
}

/// A cell that is wrong, or that is required and missing.
#[derive(Clone, Debug)]
pub struct Mistake {
    /// As the student numbered it.
    pub t: u64,
    pub column: Column,
    /// None for a cell that is missing.
    pub given: Option<Answer>,
    /// The likeliest first. Never empty.
    pub causes: Vec<MistakeCause>,
    /// The right row.
    pub(super) row: SavedRow,
    /// The right row before it.
    pub(super) before: Option<SavedRow>,
    /// How many right cells come first.
    pub(super) cells_before: usize,
    /// A setting under which the whole table is right.
    pub(super) convention: Option<Entry>,
}

impl Mistake {
    fn expected(&self, plan: &Plan) -> f64 {
        self.column.value(plan, &self.row.row()).unwrap_or(f64::NAN)
    }

    pub(super) fn has_a_known_cause(&self) -> bool {
        self.causes != [MistakeCause::Arithmetic]
    }

    fn sentences(&self, plan: &Plan) -> Vec<Message> {
        let column = self.column.heading(&plan.problem);
        let Some(given) = &self.given else {
            return vec![msg!("check-unfinished", t = self.t, column = column)];
        };
        let given = clip(&given.text, MAX_QUOTED_COLUMNS);
        let expected = number::significant(self.expected(plan), EXPECTED_DIGITS);
        let mut sentences =
            vec![msg!("check-mistake", t = self.t, column = column, given = given, expected = expected)];
        // The arithmetic is not to blame if another convention explains it.
        if self.has_a_known_cause() || self.convention.is_none() {
            sentences.push(self.causes[0].words_for(&plan.problem));
        }
        for cause in &self.causes[1..] {
            sentences.push(msg!("check-also", cause = cause.words_for(&plan.problem)));
        }
        if let Some(convention) = &self.convention {
            let flag = flags(std::slice::from_ref(convention)).join(" ");
            sentences.push(msg!("check-convention", setting = flag));
        }
        sentences
    }

    /// The parameter whose working shows the cell's.
    fn pick(&self, plan: &Plan) -> Pick {
        let parameter = match (self.column, plan.problem.network()) {
            (Column::Theta(index) | Column::Gradient(index), _) => index,
            (Column::Unit(cell), Some(network)) => {
                network.layers()[cell.unit.layer].weight(cell.unit.index, 0)
            }
            _ => 0,
        };
        Pick { parameters: [parameter, 0], row: 0 }
    }

    /// The working that gives the cell. None for the start, which is given.
    fn worked(&self, plan: &Arc<Plan>) -> Option<WorkedStep> {
        let worked_from = |row: &SavedRow| WorkedStep::new(plan, &row.row(), false);
        if let Column::Theta(_) = self.column {
            return self.before.as_ref().map(worked_from);
        }
        // A gradient or a loss does not need the update that follows it.
        Some(WorkedStep { equations: Vec::new(), projected: false, ..worked_from(&self.row) })
    }
}

impl Verdict {
    pub fn sentences(&self) -> Vec<Message> {
        if let Some(mistake) = &self.mistake {
            return mistake.sentences(&self.plan);
        }
        let mut sentences = vec![msg!("check-correct", cells = self.cells)];
        if self.blank > 0 {
            sentences.push(msg!("check-blank", cells = self.blank));
        }
        sentences
    }

    /// Where the first mistake is, in a few words.
    pub fn place_of_mistake(&self) -> Option<Message> {
        let mistake = self.mistake.as_ref()?;
        Some(msg!("marks-place", t = mistake.t, column = mistake.column.heading(&self.plan.problem)))
    }

    /// How the wrong cell should have been worked out.
    pub fn arithmetic(&self, locale: Locale) -> Vec<String> {
        let Some(mistake) = &self.mistake else { return Vec::new() };
        // Working out a cell that is still to do would give its answer away.
        if mistake.given.is_none() {
            return Vec::new();
        }
        let Some(worked) = mistake.worked(&self.plan) else { return Vec::new() };
        explain::lines(
            &self.plan,
            &worked,
            Detail { pick: mistake.pick(&self.plan), ..Detail::default() },
            locale,
        )
    }

    pub fn to_json(&self) -> Value {
        let Some(mistake) = &self.mistake else {
            return json!({"correct": true, "cells": self.cells, "blank": self.blank});
        };
        let other_causes: Vec<&str> = mistake.causes[1..].iter().map(|cause| cause.name()).collect();
        let first_mistake = json!({
            "t": mistake.t,
            "column": mistake.column.key(&self.plan.problem),
            "given": mistake.given.as_ref().map_or("", |given| &given.text),
            "expected": mistake.expected(&self.plan),
            "cause": mistake.causes[0].name(),
            "also": other_causes,
            "setting": mistake.convention.as_ref().map(Entry::assignment),
        });
        json!({"correct": false, "cells": self.cells, "blank": self.blank, "first_mistake": first_mistake})
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::verdict;
    use crate::message::Lang;
    use serde_json::json;

    #[test]
    fn the_json_names_the_cell_and_its_cause() {
        let expected = json!({
            "t": 1, "column": "theta", "given": "0.7", "expected": 0.5, "cause": "arithmetic", "also": [],
            "setting": null,
        });
        assert_eq!(verdict("t,theta\n0,0\n1,0.7\n", None).to_json()["first_mistake"], expected);
    }

    #[test]
    fn a_convention_is_offered_as_a_flag() {
        let sentences = verdict("t,theta\n0,0\n1,1.00\n2,1.50\n", None).sentences();
        assert_eq!(sentences.last().unwrap().say(Lang::En), "The whole table is right under --loss mse.");
    }
}
