//! Checks one cell that a student predicts from the row on the screen.

use super::slip::{WrongCell, next_row};
use super::{Answer, MistakeCause};
use crate::descent::{Plan, Row, SavedRow};
use crate::message::number;
use crate::report::Column;
use std::sync::Arc;

const DECIMALS_ON_SCREEN: usize = 4;

/// What went wrong in a prediction of `column` in the row after `row`. Empty if it is right.
pub fn causes_of_prediction(
    plan: &Arc<Plan>,
    row: &Row,
    column: Column,
    answer: &Answer,
) -> Vec<MistakeCause> {
    let before = SavedRow::from(row);
    let Some(next) = next_row(plan, &before) else { return vec![MistakeCause::Arithmetic] };
    let accepted = accepted_predictions(plan, row, column);
    if answer.agrees_with_any(&accepted) {
        return Vec::new();
    }
    WrongCell { line: None, plan, before: Some(&before), row: &next, column, answer, accepted: &accepted }
        .causes()
}

/// The values that count as right for `column` in the row after `row`, the exact one first.
pub fn accepted_predictions(plan: &Arc<Plan>, row: &Row, column: Column) -> Vec<f64> {
    let exact = SavedRow::from(row);
    // Working from the decimals on the screen is honest too.
    let on_screen =
        SavedRow { theta: as_shown(row.theta), gradient: as_shown(row.gradient), ..exact.clone() };
    [exact, on_screen]
        .iter()
        .filter_map(|before| column.value(plan, &next_row(plan, before)?.row()))
        .collect()
}

/// The numbers that a student reads off the table's cells.
fn as_shown(values: &[f64]) -> Vec<f64> {
    values.iter().map(|value| number::cell(*value, DECIMALS_ON_SCREEN).parse().unwrap_or(*value)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::slip::first_row;
    use crate::setup::testing::scene;

    #[test]
    fn a_prediction_may_come_from_the_exact_numbers_or_from_those_shown() {
        let plan = &scene("function=x^2 start=1/3 lr=0.1").plans[0];
        let row = first_row(plan).unwrap();
        let causes =
            |text| causes_of_prediction(plan, &row.row(), Column::Theta(0), &Answer::in_a_cell(text));
        assert_eq!(causes("4/15"), []);
        // 0.3333 − 0.1·0.6667
        assert_eq!(causes("0.26663"), []);
        assert_eq!(causes("0.40"), [MistakeCause::Sign]);
    }
}
