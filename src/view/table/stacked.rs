//! The table's narrow form, in which a step has a line for each parameter.

use super::{COLUMN_GAP, MAX_BATCH_LISTED, NUMBER_WIDTH, POINTER_WIDTH, cell_text, step_width};
use crate::app::App;
use crate::descent::{Plan, Row};
use crate::message::{Locale, text};
use crate::report::{Column, ExtraColumns};
use crate::view::pen::width;

/// With more parameters, only the two on the chart's axes are shown.
const MAX_LINES: usize = 3;
const MAX_NAME_WIDTH: u16 = 6;
/// θ, the gradient and the loss.
const NUMBER_COLUMNS: u16 = 3;

pub struct StackedTable {
    parameters: Vec<usize>,
    /// What stands in the last column, on a step's first line and on those under it.
    last_column: Vec<Column>,
    names: Vec<String>,
    step_width: u16,
    name_width: u16,
    number_width: u16,
}

impl StackedTable {
    pub fn new(app: &App, locale: Locale) -> Self {
        let plan = app.session().plan();
        let count = plan.problem.size();
        let parameters: Vec<usize> =
            if count <= MAX_LINES { (0..count).collect() } else { app.camera().axes.into() };
        let names: Vec<String> = parameters
            .iter()
            .map(|index| locale.say(&Column::Theta(*index).heading(&plan.problem)))
            .collect();
        let extra = ExtraColumns::of(plan);
        let mut batchings = plan.phases.iter().filter_map(|phase| phase.tuning.batching);
        let lists_batches = batchings.any(|batching| batching.size <= MAX_BATCH_LISTED as u64);
        let candidates = [
            (Column::Loss, true),
            (Column::Batch, lists_batches),
            (Column::FullLoss, extra.batches),
            (Column::Rate, extra.rate),
        ];
        let last_column = candidates.into_iter().filter(|(_, applies)| *applies).map(|(column, _)| column);
        Self {
            parameters,
            last_column: last_column.take(MAX_LINES).collect(),
            name_width: names.iter().map(|name| width(name)).max().unwrap_or(1).min(MAX_NAME_WIDTH),
            names,
            step_width: step_width(app.session()),
            number_width: NUMBER_WIDTH,
        }
    }

    pub fn width(&self) -> u16 {
        let columns = self.step_width + self.name_width + NUMBER_COLUMNS * self.number_width;
        POINTER_WIDTH + columns + (2 + NUMBER_COLUMNS) * COLUMN_GAP
    }

    /// Spreads the numbers out over `room`.
    pub fn widen_to(&mut self, room: u16) {
        self.number_width +=
            (room.saturating_sub(self.width() + 1) / NUMBER_COLUMNS).min(super::MAX_EXTRA_WIDTH);
    }

    /// How many of the wide form's columns it stands for.
    pub fn column_count(&self) -> usize {
        1 + 2 * self.parameters.len() + self.last_column.len()
    }

    pub fn lines_in_a_step(&self) -> usize {
        self.parameters.len().max(self.last_column.len())
    }

    pub fn headings(&self, plan: &Plan, locale: Locale) -> Vec<String> {
        let mut lines = Vec::new();
        for column in &self.last_column {
            let heading = locale.say(&column.heading(&plan.problem));
            if lines.is_empty() {
                let gradient = locale.spell(&format!("∇{}", plan.problem.symbol()));
                lines.push(self.aligned(["t", "", &locale.spell("θ"), &gradient, &heading]));
            } else {
                lines.push(self.aligned(["", "", "", "", &heading]));
            }
        }
        lines
    }

    pub fn lines(&self, plan: &Plan, row: &Row) -> Vec<String> {
        let cell = |column: Option<Column>| {
            column.map(|column| cell_text(plan, row, column, self.number_width.into())).unwrap_or_default()
        };
        let mut lines = Vec::new();
        for line in 0..self.lines_in_a_step() {
            let parameter = self.parameters.get(line).copied();
            lines.push(self.aligned([
                &cell((line == 0).then_some(Column::Step)),
                self.names.get(line).map_or("", String::as_str),
                &cell(parameter.map(Column::Theta)),
                &cell(parameter.map(Column::Gradient)),
                &cell(self.last_column.get(line).copied()),
            ]));
        }
        lines
    }

    fn aligned(&self, cells: [&str; 5]) -> String {
        let widths =
            [self.step_width, self.name_width, self.number_width, self.number_width, self.number_width];
        let padded = |(cell, width): (&str, u16)| {
            text::pad_left(&text::clip(cell, width.into()), (width + COLUMN_GAP).into())
        };
        cells.into_iter().zip(widths).map(padded).collect()
    }
}
