//! A table to fill in on the screen, for students who have no files.

use super::{Key, Session, line};
use crate::check::{self, Answer, Sheet, SheetLine, Verdict, worksheet::DEFAULT_STEPS};
use crate::message::{Result, number};
use crate::msg;
use crate::real::Real;
use crate::report::{Column, ExtraColumns};
use crate::setup::Scene;
use std::sync::Arc;
use tui_input::Input;

const MAX_PARAMETERS: usize = 3;
const START_DIGITS: usize = 8;

#[derive(Clone, Debug)]
pub struct Worksheet {
    pub scene: Arc<Scene>,
    pub columns: Vec<Column>,
    /// Row by row.
    pub cells: Vec<Input>,
    pub selected: usize,
    pub verdict: Option<Verdict>,
}

impl Worksheet {
    /// Blank but for the start, with the first gradient selected.
    pub(super) fn new(session: &Session) -> Result<Self> {
        let scene = session.scene().clone();
        let parameters = session.plan().problem.size();
        if parameters > MAX_PARAMETERS {
            return Err(msg!("worksheet-too-wide", limit = MAX_PARAMETERS).into());
        }
        // The first column is the step's number, which is not typed.
        let columns = Column::all(parameters, ExtraColumns::NONE).split_off(1);
        let mut cells = vec![Input::default(); columns.len() * (DEFAULT_STEPS as usize + 1)];
        for (cell, start) in cells.iter_mut().zip(&scene.plans[0].start) {
            *cell = Input::new(number::significant(start.value(), START_DIGITS));
        }
        Ok(Self { scene, columns, cells, selected: parameters, verdict: None })
    }

    pub(super) fn press(&mut self, key: Key) {
        let width = self.columns.len();
        let count = self.cells.len();
        match key {
            Key::Tab | Key::Right => self.selected = (self.selected + 1) % count,
            Key::BackTab | Key::Left => self.selected = (self.selected + count - 1) % count,
            Key::Down => self.selected = (self.selected + width) % count,
            Key::Up => self.selected = (self.selected + count - width) % count,
            _ => {
                line::edit(&mut self.cells[self.selected], key);
                self.verdict = None;
            }
        }
    }

    pub(super) fn check(&mut self) -> Result<()> {
        self.verdict = Some(check::check(&self.scene, &self.sheet(), Some(DEFAULT_STEPS))?);
        Ok(())
    }

    fn sheet(&self) -> Sheet {
        let mut lines = Vec::new();
        for (number, row) in (0..).zip(self.cells.chunks(self.columns.len())) {
            let filled = self.columns.iter().zip(row).filter(|(_, cell)| !cell.value().trim().is_empty());
            let cells = filled.map(|(column, cell)| (*column, Answer::in_a_cell(cell.value()))).collect();
            lines.push(SheetLine { number, cells });
        }
        Sheet::new(lines, self.columns.len(), true)
    }
}
