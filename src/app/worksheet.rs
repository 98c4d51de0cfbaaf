//! A table to fill in on the screen, for students who have no files.

use super::{Key, Session, input};
use crate::check::{self, Answer, Line, Sheet, Verdict, worksheet::DEFAULT_STEPS};
use crate::message::{Result, number};
use crate::msg;
use crate::real::Real;
use crate::report::{Column, Columns};
use crate::setup::Scene;
use std::sync::Arc;
use tui_input::Input;

const MAX_PARAMETERS: usize = 3;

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
    pub fn new(session: &Session) -> Result<Self> {
        let (scene, size) = (session.scene.clone(), session.plan().problem.size());
        if size > MAX_PARAMETERS {
            return Err(msg!("worksheet-too-wide", limit = MAX_PARAMETERS).into());
        }
        let columns = Columns::new(size, false, false).0.split_off(1);
        let mut cells = vec![Input::default(); columns.len() * (DEFAULT_STEPS as usize + 1)];
        cells
            .iter_mut()
            .zip(&scene.plans[0].start)
            .for_each(|(cell, start)| *cell = Input::new(number::significant(start.value(), 8)));
        Ok(Self { scene, columns, cells, selected: size, verdict: None })
    }

    pub fn press(&mut self, key: Key) -> Result<()> {
        let (width, count) = (self.columns.len(), self.cells.len());
        match key {
            Key::Tab | Key::Right => self.selected = (self.selected + 1) % count,
            Key::BackTab | Key::Left => self.selected = (self.selected + count - 1) % count,
            Key::Down => self.selected = (self.selected + width) % count,
            Key::Up => self.selected = (self.selected + count - width) % count,
            Key::Enter => self.verdict = Some(check::check(&self.scene, &self.sheet(), Some(DEFAULT_STEPS))?),
            _ => {
                input::edit(&mut self.cells[self.selected], key);
                self.verdict = None;
            }
        }
        Ok(())
    }

    fn sheet(&self) -> Sheet {
        let line = |(cells, number): (&[Input], u64)| {
            let filled = self.columns.iter().zip(cells).filter(|(_, cell)| !cell.value().trim().is_empty());
            Line {
                number,
                cells: filled.map(|(column, cell)| (*column, Answer::in_a_cell(cell.value()))).collect(),
            }
        };
        Sheet::new(
            self.cells.chunks(self.columns.len()).zip(0..).map(line).collect(),
            self.columns.len(),
            true,
        )
    }
}
