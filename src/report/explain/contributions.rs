//! A table of each row's prediction, residual, loss and part in the gradient, and how they add up.

use super::scalar;
use crate::descent::worked::WorkedStep;
use crate::message::text::{clip, pad_left, printable, subscripted};
use crate::message::{Lang, Locale, Message};
use crate::msg;
use crate::objective::{Contribution, Fit, Problem};
use crate::real::{Precision, Real, Traced};
use std::iter;
use unicode_width::UnicodeWidthStr;

/// With more features than this, none is shown.
const MAX_FEATURES: usize = 2;
const MAX_FEATURE_NAME_WIDTH: usize = 10;
const MAX_PARAMETERS: usize = 3;
/// y, h and the residual, which have no totals.
const PREDICTION_COLUMNS: usize = 3;
/// So many rows are all listed.
const MAX_ROWS: usize = 12;
/// Of more, only the first few that have a part in the gradient.
const MAX_ROWS_OF_MANY: usize = 6;
/// What fits in the pane of an 80-column screen.
const MAX_WIDTH: usize = 76;

pub(super) fn lines(
    problem: &Problem,
    fit: &Fit,
    worked: &WorkedStep,
    precision: Precision,
    locale: Locale,
) -> Vec<Message> {
    let contributions = &worked.contributions;
    if contributions.is_empty() {
        return vec![msg!("explain-many-rows")];
    }
    let mut table = ContributionTable::new(problem, fit, precision, locale.lang);
    let mut listed = 0;
    for (position, contribution) in contributions {
        table.add_to_sums(contribution);
        if contributions.len() <= MAX_ROWS || (!contribution.is_idle() && listed < MAX_ROWS_OF_MANY) {
            table.push_row(*position, contribution);
            listed += 1;
        }
    }
    table.push_total("Σ".to_owned(), 1.0);
    let divisor = fit.loss.divisor(contributions.len());
    if divisor != 1.0 {
        table.push_total(format!("Σ/{divisor}"), divisor);
    }
    let mut lines: Vec<Message> = table.into_lines(locale).into_iter().map(Message::from).collect();
    let unlisted = contributions.len() - listed;
    if unlisted > 0 {
        let idle = contributions.iter().filter(|(_, contribution)| contribution.is_idle()).count();
        lines.push(msg!("explain-unlisted", rows = unlisted, idle = idle));
    }
    lines
}

/// Its columns are the row's number, the features, y, h, the residual, the loss and the gradient.
struct ContributionTable<'a> {
    fit: &'a Fit,
    precision: Precision,
    /// How many of each are shown.
    features: usize,
    parameters: usize,
    /// The heading first.
    rows: Vec<Vec<String>>,
    loss_sum: Traced,
    gradient_sum: Vec<Traced>,
}

impl<'a> ContributionTable<'a> {
    fn new(problem: &Problem, fit: &'a Fit, precision: Precision, lang: Lang) -> Self {
        let features = if fit.data.width() <= MAX_FEATURES { fit.data.width() } else { 0 };
        let parameters = problem.size().min(MAX_PARAMETERS);
        let mut heading = vec![msg!("explain-row").say(lang)];
        for name in fit.data.features.iter().take(features) {
            heading.push(subscripted(&clip(&printable(name), MAX_FEATURE_NAME_WIDTH)));
        }
        let residual = if fit.loss.classifies() { "y·h" } else { "h − y" };
        heading.extend(["y", "h", residual, "L"].map(str::to_owned));
        for name in &problem.names[..parameters] {
            heading.push(format!("∂L/∂{}", subscripted(name)));
        }
        let gradient_sum = vec![Traced::ZERO; parameters];
        Self {
            fit,
            precision,
            features,
            parameters,
            rows: vec![heading],
            loss_sum: Traced::ZERO,
            gradient_sum,
        }
    }

    fn add_to_sums(&mut self, contribution: &Contribution) {
        self.loss_sum = self.loss_sum + contribution.loss;
        for (sum, slope) in self.gradient_sum.iter_mut().zip(contribution.gradient()) {
            *sum = *sum + slope;
        }
    }

    /// `position` is the row's place in the data.
    fn push_row(&mut self, position: usize, contribution: &Contribution) {
        let data = &self.fit.data;
        let y = Traced::of(data.y()[position]);
        let h = contribution.output;
        // A classifier has a margin in place of a residual.
        let residual = if self.fit.loss.classifies() { y * h } else { h - y };
        let mut values: Vec<Traced> =
            data.x().row(position).iter().take(self.features).map(|x| Traced::of(*x)).collect();
        values.extend([y, h, residual, contribution.loss]);
        values.extend(contribution.gradient().into_iter().take(self.parameters));
        let mut cells = vec![(position + 1).to_string()];
        cells.extend(values.into_iter().map(|value| scalar(value, self.precision)));
        self.rows.push(cells);
    }

    fn push_total(&mut self, label: String, divisor: f64) {
        let mut cells = vec![label];
        cells.extend(iter::repeat_n(String::new(), self.features + PREDICTION_COLUMNS));
        for sum in iter::once(&self.loss_sum).chain(&self.gradient_sum) {
            cells.push(scalar(*sum / Traced::of(divisor), self.precision));
        }
        self.rows.push(cells);
    }

    /// A table that is too wide loses its features, since the data can be seen elsewhere.
    fn into_lines(mut self, locale: Locale) -> Vec<String> {
        let lines = aligned(&self.rows, locale);
        if lines[0].width() <= MAX_WIDTH {
            return lines;
        }
        for row in &mut self.rows {
            row.drain(1..1 + self.features);
        }
        aligned(&self.rows, locale)
    }
}

/// Each cell at the right of its column. Cells are spelt first, since that can change their width.
fn aligned(rows: &[Vec<String>], locale: Locale) -> Vec<String> {
    let rows: Vec<Vec<String>> =
        rows.iter().map(|row| row.iter().map(|cell| locale.spell(cell)).collect()).collect();
    let mut widths = vec![0; rows[0].len()];
    for row in &rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.width().max(*width);
        }
    }
    let mut lines = Vec::new();
    for row in &rows {
        let cells: Vec<String> =
            row.iter().zip(&widths).map(|(cell, width)| pad_left(cell, *width)).collect();
        lines.push(cells.join("  "));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::super::Detail;
    use super::super::testing::explained;

    /// The first step of h = wx on `points`, with the spaces of each line collapsed.
    fn table(points: &str) -> Vec<String> {
        let settings = format!("points={points} model=w*x loss=mse start=0 lr=0.1");
        let lines = explained(&settings, Detail::default());
        lines.iter().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
    }

    #[test]
    fn the_rows_are_summed_and_averaged() {
        // At w = 0, a row's loss is y² and its slope −2xy.
        assert_eq!(
            table("1,2;2,4")[2..6],
            ["1 1 2 0 −2 4 −4", "2 2 4 0 −4 16 −16", "Σ 20 −20", "Σ/2 10 −10"]
        );
    }

    #[test]
    fn of_many_rows_six_are_listed_and_all_are_summed() {
        let points: Vec<String> = (1..=13).map(|x| format!("{x},1")).collect();
        assert_eq!(table(&points.join(";"))[7..9], ["6 6 1 0 −1 1 −12", "Σ 13 −182"]);
    }
}
