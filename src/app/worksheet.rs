//! A table to fill in on the screen, for students who have no files.

use super::{Key, Session, line};
use crate::check::{self, Answer, Sheet, SheetLine, Verdict, worksheet::DEFAULT_STEPS};
use crate::message::{Result, number};
use crate::msg;
use crate::objective::network::Quantity;
use crate::real::Real;
use crate::report::Column;
use crate::setup::Scene;
use std::sync::Arc;
use tui_input::Input;

const MAX_PARAMETERS: usize = 3;
const MAX_PARAMETERS_IN_A_FORM: usize = 25;
const START_DIGITS: usize = 8;
const NETWORK_START_DIGITS: usize = 4;
/// The cells in a line of a network's step.
const FORM_WIDTH: usize = 4;

#[derive(Clone, Debug)]
pub struct Worksheet {
    pub scene: Arc<Scene>,
    pub arrangement: Arrangement,
    /// Line by line.
    pub cells: Vec<WorksheetCell>,
    pub selected: usize,
    pub verdict: Option<Verdict>,
}

#[derive(Clone, Copy, Debug)]
pub enum Arrangement {
    /// A line for each of a few steps.
    Table { width: usize },
    /// A network's one step, whose cells each have their name and run on from line to line.
    Form,
}

#[derive(Clone, Debug)]
pub struct WorksheetCell {
    pub t: u64,
    pub column: Column,
    pub input: Input,
}

impl Worksheet {
    /// Blank but for the start, with the cell after that selected.
    pub(super) fn new(session: &Session) -> Result<Self> {
        let scene = session.scene().clone();
        let plan = &scene.plans[0];
        let parameters = plan.problem.size();
        let is_a_network = plan.problem.network().is_some();
        let limit = if is_a_network { MAX_PARAMETERS_IN_A_FORM } else { MAX_PARAMETERS };
        if parameters > limit {
            return Err(msg!("worksheet-too-wide", limit = limit).into());
        }
        let mut columns = Column::of_worksheet(plan);
        columns.retain(|column| !matches!(column, Column::Step | Column::Batch));
        if is_a_network {
            // The loss comes between the forward pass and the backward one.
            let is_backward = |column: &Column| match column {
                Column::Unit(cell) => cell.quantity == Quantity::Delta,
                other => matches!(other, Column::Gradient(_)),
            };
            columns.sort_by_key(is_backward);
        }
        let blank = |t: u64, column: &Column| WorksheetCell { t, column: *column, input: Input::default() };
        let mut cells: Vec<_> = columns.iter().map(|column| blank(0, column)).collect();
        let digits = if is_a_network { NETWORK_START_DIGITS } else { START_DIGITS };
        for (cell, start) in cells.iter_mut().zip(&plan.start) {
            cell.input = Input::new(number::significant(start.value(), digits));
        }
        let arrangement = if is_a_network {
            cells.extend(columns[..parameters].iter().map(|column| blank(1, column)));
            Arrangement::Form
        } else {
            for t in 1..=DEFAULT_STEPS {
                cells.extend(columns.iter().map(|column| blank(t, column)));
            }
            Arrangement::Table { width: columns.len() }
        };
        Ok(Self { scene, arrangement, cells, selected: parameters, verdict: None })
    }

    /// The cells in a line.
    pub fn width(&self) -> usize {
        match self.arrangement {
            Arrangement::Table { width } => width,
            Arrangement::Form => FORM_WIDTH,
        }
    }

    pub fn is_wrong(&self, cell: &WorksheetCell) -> bool {
        let mistake = self.verdict.as_ref().and_then(|verdict| verdict.mistake.as_ref());
        mistake.is_some_and(|mistake| mistake.t == cell.t && mistake.column == cell.column)
    }

    pub(super) fn press(&mut self, key: Key) {
        let width = self.width();
        let count = self.cells.len();
        match key {
            Key::Tab | Key::Right => self.selected = (self.selected + 1) % count,
            Key::BackTab | Key::Left => self.selected = (self.selected + count - 1) % count,
            Key::Down => self.selected = (self.selected + width) % count,
            Key::Up => self.selected = (self.selected + count - width) % count,
            _ => {
                line::edit(&mut self.cells[self.selected].input, key);
                self.verdict = None;
            }
        }
    }

    pub(super) fn check(&mut self) -> Result<()> {
        let steps = self.cells.last().map(|cell| cell.t);
        self.verdict = Some(check::check(&self.scene, &self.sheet(), steps)?);
        if let Arrangement::Form = self.arrangement {
            // The form scrolls, so its mistake is brought into sight.
            self.selected = self.cells.iter().position(|cell| self.is_wrong(cell)).unwrap_or(self.selected);
        }
        Ok(())
    }

    fn sheet(&self) -> Sheet {
        let mut lines = Vec::new();
        for row in self.cells.chunk_by(|a, b| a.t == b.t) {
            let filled = row.iter().filter(|cell| !cell.input.value().trim().is_empty());
            let cells = filled.map(|cell| (cell.column, Answer::in_a_cell(cell.input.value()))).collect();
            lines.push(SheetLine { number: row[0].t as _, cells });
        }
        Sheet::with_cells(lines, self.cells.len(), true)
    }
}
