//! Backpropagation as a student does it: with rounded intermediates, going on from their own, or with a slip.

use super::SheetLine;
use crate::descent::{Plan, SavedRow};
use crate::objective::network::{Activation, Network, Observer, Pass, Quantity, Unit, UnitValues};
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
    /// Rounded as the intermediates are.
    kept_gradient: Vec<f64>,
    /// Of the step's last row of data.
    units: UnitValues<f64>,
}

impl HandWorked {
    /// What the next step may be taken from.
    pub fn rows(&self) -> [SavedRow; 2] {
        [self.row.clone(), SavedRow { gradient: self.kept_gradient.clone(), ..self.row.clone() }]
    }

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
    /// With none, nothing is rounded.
    decimals: Option<i32>,
    /// Whether each f′(z) is rounded too.
    rounds_slopes: bool,
    /// Whether each product is, before it is added to a sum.
    rounds_products: bool,
    /// Its intermediates are gone on from.
    line: Option<&'a SheetLine>,
    slip: Option<NetworkSlip>,
    /// For [`NetworkSlip::UpdatedWeights`].
    next_theta: &'a [f64],
}

/// `row` in each honest way. Empty unless it is of a small network.
pub fn honest_ways(plan: &Plan, row: &SavedRow, line: &SheetLine) -> Vec<HandWorked> {
    Way { line: Some(line), ..Way::default() }.with_each_rounding(plan, row)
}

/// The same ways, with a slip.
pub fn ways_with_slip(
    plan: &Plan,
    row: &SavedRow,
    line: Option<&SheetLine>,
    slip: NetworkSlip,
    next_theta: &[f64],
) -> Vec<HandWorked> {
    Way { line, slip: Some(slip), next_theta, ..Way::default() }.with_each_rounding(plan, row)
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
    fn with_each_rounding(self, plan: &Plan, row: &SavedRow) -> Vec<HandWorked> {
        let mut ways = vec![self];
        for decimals in KEPT_DECIMALS.map(Some) {
            for [rounds_slopes, rounds_products] in
                [[false, false], [true, false], [false, true], [true, true]]
            {
                ways.push(Self { decimals, rounds_slopes, rounds_products, ..self });
            }
        }
        ways.into_iter().filter_map(|way| way.applied_to(plan, row)).collect()
    }

    /// A half goes away from zero, also where floats put it just short.
    fn rounded(self, value: f64) -> f64 {
        const NUDGE: f64 = 1.0 + 1e-12;
        let Some(decimals) = self.decimals else { return value };
        (value * NUDGE * 10f64.powi(decimals)).round() / 10f64.powi(decimals)
    }

    /// What this way changes is added to the row, which keeps any other terms that it has.
    fn applied_to(self, plan: &Plan, row: &SavedRow) -> Option<HandWorked> {
        let exact = Way::default().sums(plan, row)?;
        let own = self.sums(plan, row)?;
        let mut row = row.clone();
        row.scalars.loss += own.loss - exact.loss;
        row.gradient = moved(&row.gradient, &difference(&own.gradient, &exact.gradient), 1.0);
        let kept_gradient = row.gradient.iter().map(|slope| self.rounded(*slope)).collect();
        Some(HandWorked { row, kept_gradient, units: own.units })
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
        let backward_theta: Vec<f64> = match self.slip {
            Some(NetworkSlip::UpdatedWeights) => self.next_theta.iter().map(|at| self.rounded(*at)).collect(),
            _ => theta.clone(),
        };
        let has_slopes = self.slip != Some(NetworkSlip::NoActivationSlope);
        let activation = if has_slopes { network.activation } else { Activation::Linear };
        let mut units = UnitValues::default();
        let mut loss = 0.0;
        let mut gradient = vec![0.0; theta.len()];
        for &position in &positions {
            let x = fit.data.rows().features(position);
            let mut student = Student {
                way: self,
                network,
                x,
                theta: &theta,
                backward_theta: &backward_theta,
                activation,
                due: UnitValues::default(),
                carried: UnitValues::default(),
            };
            let mut pass = Pass::new(network, &theta);
            pass.forward(x, 1, &mut student);
            loss += pass.loss(fit.loss, tuning.terms.delta.value(), &[fit.data.y()[position]]);
            pass.activation = activation;
            pass.theta = &backward_theta;
            pass.backward(x, &mut gradient, &mut student);
            units = student.due;
        }
        let divisor = fit.loss.divisor(positions.len());
        let gradient = gradient.into_iter().map(|sum| sum / divisor).collect();
        Some(Sums { loss: loss / divisor, gradient, units })
    }
}

/// Notes each result as it should come out, and then goes on with it as the student would.
struct Student<'a> {
    way: Way<'a>,
    network: &'a Network,
    x: &'a [f64],
    theta: &'a [f64],
    // What δ goes back through.
    backward_theta: &'a [f64],
    activation: Activation,
    due: UnitValues<f64>,
    carried: UnitValues<f64>,
}

impl Student<'_> {
    fn sum_of(&self, products: impl Iterator<Item = f64>) -> f64 {
        products
            .map(|product| if self.way.rounds_products { self.way.rounded(product) } else { product })
            .sum()
    }

    /// The cell once more, with the steps within it rounded. None if it has no such steps.
    fn in_small_steps(&self, UnitCell { quantity, unit }: UnitCell) -> Option<f64> {
        let layers = self.network.layers();
        let carried = |quantity, layer, index| self.carried.of_unit(quantity, Unit { layer, index });
        match quantity {
            Quantity::Sum => {
                let layer = layers[unit.layer];
                let input = |index: usize| match unit.layer.checked_sub(1) {
                    Some(before) => carried(Quantity::Output, before, index),
                    None => self.x[index],
                };
                let products =
                    (0..layer.inputs).map(|index| self.theta[layer.weight(unit.index, index)] * input(index));
                Some(self.sum_of(products) + layer.bias(unit.index).map_or(0.0, |bias| self.theta[bias]))
            }
            Quantity::Delta => {
                let next = layers.get(unit.layer + 1)?;
                let product = |to: usize| {
                    self.backward_theta[next.weight(to, unit.index)]
                        * carried(Quantity::Delta, unit.layer + 1, to)
                };
                let slope = self.activation.slope(carried(Quantity::Output, unit.layer, unit.index));
                let slope = if self.way.rounds_slopes { self.way.rounded(slope) } else { slope };
                Some(self.sum_of((0..next.units).map(product)) * slope)
            }
            Quantity::Output => None,
        }
    }
}

impl Observer<f64> for Student<'_> {
    fn observe(&mut self, quantity: Quantity, layer: usize, values: &mut [f64]) {
        let cell = |index: usize| UnitCell { quantity, unit: Unit { layer, index } };
        if self.way.rounds_slopes || self.way.rounds_products {
            for (index, value) in values.iter_mut().enumerate() {
                *value = self.in_small_steps(cell(index)).unwrap_or(*value);
            }
        }
        self.due.observe(quantity, layer, values);
        for (index, value) in values.iter_mut().enumerate() {
            let written = self.way.line.and_then(|line| line.numbers_in(Column::Unit(cell(index))).last());
            *value = written.unwrap_or_else(|| self.way.rounded(*value));
        }
        self.carried.observe(quantity, layer, values);
    }
}
