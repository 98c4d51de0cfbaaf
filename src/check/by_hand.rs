//! Backpropagation as a student does it: with rounded intermediates, going on from their own, or with a slip.

use super::SheetLine;
use crate::descent::{Plan, SavedRow};
use crate::objective::network::{Activation, Observer, Pass, Quantity, Unit, UnitValues};
use crate::real::{Real, difference, moved};
use crate::report::{Column, UnitCell};
use std::ops::RangeInclusive;

/// The decimals that someone may keep from one layer to the next.
const KEPT_DECIMALS: RangeInclusive<i32> = 2..=6;
/// Nobody works more by hand.
const MAX_ROWS: usize = 20;
const MAX_PARAMETERS: usize = 200;

/// A row of the table, with the gradient and the loss that one way of working gives.
pub struct HandWorked {
    pub row: SavedRow,
    /// Of the step's last row of data.
    units: UnitValues<f64>,
}

impl HandWorked {
    pub fn value(&self, column: Column) -> Option<f64> {
        match column {
            Column::Unit(cell) => Some(self.units.of_unit(cell.quantity, cell.unit)),
            _ => column.number(&self.row.row()),
        }
    }
}

/// A wrong way through a network.
#[derive(Clone, Copy, PartialEq)]
pub enum NetworkSlip {
    /// δ is not multiplied by f′(z).
    NoActivationSlope,
    /// δ goes back through weights that have already been updated.
    UpdatedWeights,
    NoBiases,
}

#[derive(Clone, Copy, Default)]
struct Way<'a> {
    decimals: Option<i32>,
    /// Its intermediates are gone on from.
    line: Option<&'a SheetLine>,
    slip: Option<NetworkSlip>,
    /// For [`NetworkSlip::UpdatedWeights`].
    next_theta: &'a [f64],
}

/// `row` in each honest way. Empty unless it is of a small network.
pub fn honest_ways(plan: &Plan, row: &SavedRow, line: &SheetLine) -> Vec<HandWorked> {
    let ways = KEPT_DECIMALS.map(Some).chain([None]).map(|decimals| Way {
        decimals,
        line: Some(line),
        ..Way::default()
    });
    ways.filter_map(|way| way.applied_to(plan, row)).collect()
}

/// `next_theta` is where the step from `row` rightly leads.
pub fn with_slip(plan: &Plan, row: &SavedRow, slip: NetworkSlip, next_theta: &[f64]) -> Option<HandWorked> {
    Way { slip: Some(slip), next_theta, ..Way::default() }.applied_to(plan, row)
}

/// The network's own loss and gradient.
struct Sums {
    loss: f64,
    gradient: Vec<f64>,
    units: UnitValues<f64>,
}

impl Way<'_> {
    /// What this way changes is added to the row, which keeps any other terms that it has.
    fn applied_to(self, plan: &Plan, row: &SavedRow) -> Option<HandWorked> {
        let exact = Way::default().sums(plan, row)?;
        let own = self.sums(plan, row)?;
        let mut row = row.clone();
        row.scalars.loss += own.loss - exact.loss;
        row.gradient = moved(&row.gradient, &difference(&own.gradient, &exact.gradient), 1.0);
        Some(HandWorked { row, units: own.units })
    }

    fn sums(self, plan: &Plan, row: &SavedRow) -> Option<Sums> {
        let fit = plan.problem.fit()?;
        let network = fit.network()?;
        let tuning = plan.tuning(row.scalars.t);
        if tuning.batch_size(fit.data.len()) > MAX_ROWS || row.theta.len() > MAX_PARAMETERS {
            return None;
        }
        let mut theta = row.theta.clone();
        if self.slip == Some(NetworkSlip::NoBiases) {
            for layer in network.layers() {
                theta[layer.biases()].fill(0.0);
            }
        }
        let positions = plan.batch(&row.row()).unwrap_or_else(|| (0..fit.data.len()).collect());
        let mut student = Student { way: self, units: UnitValues::default() };
        let mut loss = 0.0;
        let mut gradient = vec![0.0; theta.len()];
        for &position in &positions {
            let x = fit.data.rows().features(position);
            let mut pass = Pass::new(network, &theta);
            pass.forward(x, 1, &mut student);
            loss += pass.loss(fit.loss, tuning.terms.delta.value(), &[fit.data.y()[position]]);
            match self.slip {
                Some(NetworkSlip::NoActivationSlope) => pass.activation = Activation::Linear,
                Some(NetworkSlip::UpdatedWeights) => pass.theta = self.next_theta,
                Some(NetworkSlip::NoBiases) | None => {}
            }
            pass.backward(x, &mut gradient, &mut student);
        }
        let divisor = fit.loss.divisor(positions.len());
        let gradient = gradient.into_iter().map(|sum| sum / divisor).collect();
        Some(Sums { loss: loss / divisor, gradient, units: student.units })
    }
}

/// Notes each result as it should come out, and then goes on with it as the student would.
struct Student<'a> {
    way: Way<'a>,
    units: UnitValues<f64>,
}

impl Observer<f64> for Student<'_> {
    fn observe(&mut self, quantity: Quantity, layer: usize, values: &mut [f64]) {
        self.units.observe(quantity, layer, values);
        for (index, value) in values.iter_mut().enumerate() {
            let column = Column::Unit(UnitCell { quantity, unit: Unit { layer, index } });
            if let Some(written) = self.way.line.and_then(|line| line.numbers_in(column).last()) {
                *value = written;
            } else if let Some(decimals) = self.way.decimals {
                *value = (*value * 10f64.powi(decimals)).round() / 10f64.powi(decimals);
            }
        }
    }
}
