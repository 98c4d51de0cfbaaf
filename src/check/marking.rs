//! Marks a whole table. A cell earns its marks if it follows rightly from the student's own earlier cells.

use super::walk::{self, Purpose, Walked};
use super::{MistakeCause, Sheet, Verdict, convention};
use crate::message::Result;
use crate::report::Column;
use crate::setup::Scene;
use crate::setup::table::MAXIMIZE;

/// A table that has been gone through to its end.
pub struct Marking {
    /// From 0 to 1.
    pub score: f64,
    /// Of its first mistake.
    pub verdict: Verdict,
    /// The cells that are filled in and earn nothing.
    pub wrong_cells: usize,
    /// Those of them that no usual slip gives.
    pub unexplained_cells: usize,
    /// Whether the first row has a start that is not the one that was set.
    pub has_another_start: bool,
    pub has_right_cells_after_mistake: bool,
    /// Whether a parameter is missing in any row.
    pub is_unfinished: bool,
}

/// Marks `sheet` against the first run of `scene`, to that run's end.
pub fn mark(scene: &Scene, sheet: &Sheet) -> Result<Marking> {
    let plan = &scene.plans[0];
    let walked = walk::best_walk(plan, sheet, plan.length(), Purpose::Marks)?;
    let wrong: Vec<_> = walked.mistakes.iter().filter(|mistake| mistake.given.is_some()).collect();
    Ok(Marking {
        score: score(&walked),
        verdict: Verdict {
            plan: plan.clone(),
            cells: sheet.filled_cells(),
            blank: sheet.blank,
            mistake: walked.mistakes.first().cloned(),
        },
        wrong_cells: wrong.len(),
        unexplained_cells: walked.count(MistakeCause::Arithmetic),
        has_another_start: walked.count(MistakeCause::OtherStart) > 0,
        has_right_cells_after_mistake: walked
            .cells
            .iter()
            .skip_while(|cell| cell.is_right)
            .any(|cell| cell.is_right),
        is_unfinished: walked.cells.iter().filter(|cell| !cell.is_right).count() > wrong.len(),
    })
}

impl Marking {
    /// How many right cells come before the first that is wrong and that no usual slip gives.
    pub fn sound_beginning(&self) -> usize {
        match &self.verdict.mistake {
            Some(first) if !first.has_a_known_cause() => first.cells_before,
            _ => usize::MAX,
        }
    }

    /// Whether no slip is to blame, and the whole table is right under another textbook's convention.
    pub fn follows_another_convention(&self) -> bool {
        self.verdict
            .mistake
            .as_ref()
            .is_some_and(|first| first.convention.is_some() && !first.has_a_known_cause())
    }

    pub fn is_right_under_some_convention(&self) -> bool {
        self.verdict.mistake.as_ref().is_some_and(|first| first.convention.is_some())
    }

    /// Adds to the verdict any setting under which the whole table is right.
    pub fn look_for_convention(&mut self, scene: &Scene, sheet: &Sheet) {
        if let Some(first) = &mut self.verdict.mistake
            && first.given.is_some()
            && !matches!(first.causes[0], MistakeCause::OtherStart | MistakeCause::FewDecimals)
        {
            first.convention = convention::that_fits(scene, sheet);
            // The sheet said which way to go.
            if first.convention.take_if(|convention| convention.setting == MAXIMIZE).is_some() {
                first.causes = vec![MistakeCause::Sign];
            }
        }
    }
}

/// Each step has an equal share, of which it earns the part of its cells that is right.
fn score(walked: &Walked) -> f64 {
    let steps = walked.last_step.max(1);
    let mut tallies = vec![Tally::default(); steps as usize];
    for cell in &walked.cells {
        // A row's gradient and loss are the work of the step that leaves it. The start is given.
        let index = match cell.column {
            Column::Theta(_) => cell.step.checked_sub(1),
            _ => Some(cell.step.min(steps - 1)),
        };
        if let Some(index) = index {
            tallies[index as usize].judged += 1;
            tallies[index as usize].right += u32::from(cell.is_right);
        }
    }
    let shares = tallies.iter().map(|tally| f64::from(tally.right) / f64::from(tally.judged.max(1)));
    shares.sum::<f64>() / steps as f64
}

#[derive(Clone, Default)]
struct Tally {
    right: u32,
    judged: u32,
}

#[cfg(test)]
mod tests {
    use super::super::testing::{TWO_POINTS, sheet};
    use super::*;
    use crate::setup::testing::scene;

    /// Two steps to three decimals. Rightly, θ goes 0, 0.5, 0.875, and the gradient −5, −3.75.
    fn marked(rows: &str) -> Marking {
        let sheet = sheet(&format!("t,theta,gradient\n{rows}")).unwrap().to_decimals(3);
        mark(&scene(&format!("{TWO_POINTS} steps=2")), &sheet).unwrap()
    }

    fn outcome(rows: &str) -> (f64, Option<&'static str>) {
        let marking = marked(rows);
        (marking.score, marking.verdict.mistake.map(|mistake| mistake.causes[0].name()))
    }

    #[test]
    fn a_right_table_has_full_marks_with_or_without_its_gradients() {
        assert_eq!(outcome("0,0,-5\n1,0.5,-3.75\n2,0.875,"), (1.0, None));
        assert_eq!(outcome("0,0,\n1,0.5,\n2,0.875,"), (1.0, None));
    }

    #[test]
    fn one_slip_costs_one_cell_if_the_rest_follows_from_it() {
        assert_eq!(outcome("0,0,-10\n1,1,-2.5\n2,1.25,"), (0.75, Some("loss-factor")));
        assert_eq!(outcome("0,0,-5\n1,0.6,-3.5\n2,0.95,"), (0.75, Some("arithmetic")));
    }

    #[test]
    fn a_slip_that_is_repeated_costs_each_time() {
        assert_eq!(outcome("0,0,-5\n1,-0.5,-6.25\n2,-1.125,"), (0.5, Some("sign")));
    }

    #[test]
    fn half_the_steps_earn_half_the_marks() {
        assert_eq!(outcome("0,0,-5\n1,0.5,\n2,,"), (0.5, Some("unfinished")));
    }

    #[test]
    fn the_start_is_the_keys_whatever_the_sheet_says() {
        assert_eq!(outcome("0,2,0\n1,2,0\n2,2,"), (0.25, Some("other-start")));
    }

    #[test]
    fn a_cell_is_held_to_the_decimals_that_were_asked_for() {
        assert_eq!(outcome("0,0,\n1,0.5,\n2,0.88,"), (0.5, Some("few-decimals")));
        assert_eq!(outcome("0,0,\n1,0.50000,\n2,0.8752,"), (1.0, None));
    }

    #[test]
    fn the_last_decimal_may_be_one_off_and_no_more() {
        assert_eq!(outcome("0,0,\n1,0.5,\n2,0.876,"), (1.0, None));
        assert_eq!(outcome("0,0,\n1,0.5,\n2,0.877,"), (0.5, Some("arithmetic")));
    }

    #[test]
    fn a_table_of_zeros_earns_nothing_and_one_row_copied_down_only_that_row() {
        assert_eq!(outcome("0,0,0\n1,0,0\n2,0,0").0, 0.0);
        assert_eq!(outcome("0,0,-5\n1,0,-5\n2,0,-5").0, 0.25);
    }

    #[test]
    fn a_loss_beside_the_right_theta_is_not_blamed_on_a_slip_that_leads_to_another() {
        // Uphill, θ would be −0.5 and the loss 7.8125.
        let sheet = sheet("t,theta,loss\n0,0,5\n1,0.5,7.8125").unwrap();
        let marking = mark(&scene(&format!("{TWO_POINTS} steps=1")), &sheet).unwrap();
        assert_eq!(marking.verdict.mistake.unwrap().causes, [MistakeCause::Arithmetic]);
    }

    fn first_cause(settings: &str, table: &str) -> MistakeCause {
        let scene = scene(settings);
        let sheet = Sheet::read(table, None, scene.problem_of(0)).unwrap().to_decimals(2);
        mark(&scene, &sheet).unwrap().verdict.mistake.unwrap().causes[0]
    }

    #[test]
    fn a_later_step_of_momentum_that_is_added_is_a_slip_of_sign() {
        // v goes 2, 3.4, so x goes 1, 0.8, 0.46.
        let momentum = "function=x^2 start=1 lr=0.1 optimizer=momentum steps=2";
        assert_eq!(first_cause(momentum, "t,x\n0,1\n1,0.8\n2,1.14"), MistakeCause::Sign);
    }

    #[test]
    fn the_slip_that_gives_the_whole_step_comes_before_one_that_gives_only_the_cell() {
        // Together the step leads to (1, 1). With w moved first, b is 0.5, which half the gradient also gives.
        let line = "points=1,2 lr=0.5 steps=1";
        assert_eq!(first_cause(line, "t,w,b\n0,0,0\n1,1,0.5"), MistakeCause::SequentialUpdate);
    }

    #[test]
    fn rows_past_the_last_step_neither_earn_nor_cost() {
        assert_eq!(outcome("0,0,\n1,0.5,\n2,0.875,\n3,99,"), (1.0, None));
    }
}
