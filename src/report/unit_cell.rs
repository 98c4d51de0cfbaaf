//! The intermediates of backpropagation as cells of a table.

use crate::descent::{Plan, Row};
use crate::objective::network::{Quantity, RowTrace, Unit};
use crate::real::Real;
use std::cmp::Ordering;

const MAX_UNITS_BY_HAND: usize = 12;

/// z, a or δ of one unit, in a step that uses one row. They are ordered as they are worked out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct UnitCell {
    pub quantity: Quantity,
    pub unit: Unit,
}

impl UnitCell {
    /// Those of a network that is worked by hand. The last layer is linear, and has no a.
    pub fn all(plan: &Plan) -> Vec<Self> {
        let Some(network) = plan.problem.network() else { return Vec::new() };
        let uses_one_row =
            plan.phases.iter().all(|phase| phase.tuning.batch_size(plan.problem.row_count()) == 1);
        if !uses_one_row || network.unit_count() > MAX_UNITS_BY_HAND {
            return Vec::new();
        }
        let mut cells = Vec::new();
        for unit in network.units() {
            cells.extend([Quantity::Sum, Quantity::Delta].map(|quantity| Self { quantity, unit }));
            if unit.layer < network.hidden_layers().len() {
                cells.push(Self { quantity: Quantity::Output, unit });
            }
        }
        cells.sort();
        cells
    }

    pub fn name(self) -> String {
        self.unit.name(match self.quantity {
            Quantity::Sum => "z",
            Quantity::Output => "a",
            Quantity::Delta => "δ",
        })
    }

    pub fn value(self, plan: &Plan, row: &Row) -> Option<f64> {
        let fit = plan.problem.fit()?;
        let (x, y) = only_row(plan, row)?;
        let trace =
            RowTrace::new(fit.network()?, fit.loss, plan.tuning(row.t).terms.delta.value(), row.theta, x, y);
        Some(trace.units.of_unit(self.quantity, self.unit))
    }

    fn place(self) -> impl Ord {
        let Self { quantity, unit } = self;
        let stage = if quantity == Quantity::Delta { usize::MAX - unit.layer } else { unit.layer };
        (stage, quantity, unit.index)
    }
}

impl Ord for UnitCell {
    fn cmp(&self, other: &Self) -> Ordering {
        self.place().cmp(&other.place())
    }
}

impl PartialOrd for UnitCell {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The features and the target of the step from `row`, if it uses just one row of data.
fn only_row<'a>(plan: &'a Plan, row: &Row) -> Option<(&'a [f64], f64)> {
    let rows = plan.problem.fit()?.data.rows();
    let position = match plan.batch(row).as_deref() {
        Some([position]) => *position,
        None if rows.len() == 1 => 0,
        _ => return None,
    };
    Some((rows.features(position), rows.y[position]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;

    fn names(settings: &str) -> String {
        let cells = UnitCell::all(&scene(settings).plans[0]);
        cells.into_iter().map(UnitCell::name).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn cells_go_forward_and_then_back() {
        assert_eq!(names("points=1,2 hidden=2"), "z1_1 z1_2 a1_1 a1_2 z2_1 δ2_1 δ1_1 δ1_2");
    }

    #[test]
    fn a_step_of_several_rows_has_none() {
        assert_eq!(names("points=1,2;3,4 hidden=2"), "");
    }
}
