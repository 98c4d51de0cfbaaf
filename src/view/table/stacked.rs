//! The table's narrow form, in which a step has a line for each parameter.

use super::{COLUMN_GAP, NUMBER_WIDTH, POINTER_WIDTH, cell_text, step_width};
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
    /// What a run with batches or held-out rows has in one more line, each with its name.
    remarks: Vec<(String, Column)>,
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
        let mut remarked = Vec::new();
        if extra.batches {
            remarked.extend([Column::Batch, Column::FullLoss]);
        }
        if extra.holdout {
            // There is room for two.
            remarked.truncate(1);
            remarked.push(Column::HoldoutLoss);
        }
        let remarks =
            remarked.into_iter().map(|column| (locale.say(&column.heading(&plan.problem)), column)).collect();
        Self {
            parameters,
            remarks,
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
        2 + 2 * self.parameters.len() + self.remarks.len()
    }

    pub fn lines_in_a_step(&self) -> usize {
        self.parameters.len() + usize::from(!self.remarks.is_empty())
    }

    pub fn headings(&self, plan: &Plan, locale: Locale) -> String {
        let symbol = plan.problem.symbol();
        self.aligned([
            "t",
            "",
            &locale.spell("θ"),
            &locale.spell(&format!("∇{symbol}")),
            &locale.spell(symbol),
        ])
    }

    pub fn lines(&self, plan: &Plan, row: &Row) -> Vec<String> {
        let cell = |column: Column| cell_text(plan, row, column, self.number_width.into());
        let mut lines = Vec::new();
        for (parameter, name) in self.parameters.iter().zip(&self.names) {
            let [step, loss] =
                if lines.is_empty() { [Column::Step, Column::Loss].map(cell) } else { Default::default() };
            lines.push(self.aligned([
                &step,
                name,
                &cell(Column::Theta(*parameter)),
                &cell(Column::Gradient(*parameter)),
                &loss,
            ]));
        }
        if !self.remarks.is_empty() {
            let mut line = " ".repeat(self.step_width.into());
            for (name, column) in &self.remarks {
                let value = cell(*column);
                if !value.is_empty() {
                    line += &format!("  {name} {value}");
                }
            }
            lines.push(line);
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
