//! A model that the user typed. Its loops give each row of a block one lane of the formula's tape.

use super::{Differentiated, Linearisation, Model};
use crate::cancel;
use crate::data::Rows;
use crate::formula::{Derivatives, Formula, Registers, Tape};
use crate::objective::Loss;
use crate::objective::kernel::{BLOCK, dot, losses};
use crate::real::{Real, Traced};
use crate::vectorised;
use ndarray::{Array1, Array2, ArrayView1, ArrayView2};

/// Fewer rows than this are not worth a block's lanes.
const MIN_ROWS_IN_LANES: usize = 4;

#[derive(Debug)]
pub struct FormulaModel {
    pub text: String,
    /// Their inputs are the parameters, then the features.
    pub derivatives: Derivatives,
}

impl FormulaModel {
    /// The first `parameters` names of `formula` are parameters, and the rest features.
    pub fn new(formula: &Formula, parameters: usize) -> Self {
        Self { text: formula.to_string(), derivatives: formula.differentiate(parameters) }
    }
}

fn inputs<R: Real>(theta: ArrayView1<R>, x: ArrayView1<f64>) -> Vec<R> {
    theta.iter().copied().chain(x.iter().copied().map(R::of)).collect()
}

impl Differentiated for FormulaModel {
    fn linearise(&self, theta: ArrayView1<Traced>, x: ArrayView1<f64>) -> Linearisation {
        let tape = &self.derivatives.slopes;
        let mut partials = theta.to_vec();
        let output = tape.all_at(&inputs(theta, x), &mut tape.registers(), &mut partials);
        Linearisation { output, partials: Array1::from(partials) }
    }

    fn add_curvature(
        &self,
        theta: ArrayView1<Traced>,
        x: ArrayView1<f64>,
        weight: Traced,
        hessian: &mut Array2<Traced>,
    ) {
        if !self.is_linear_in_parameters() {
            self.derivatives.add_hessian(&inputs(theta, x), weight, hessian.view_mut());
        }
    }
}

impl Model for FormulaModel {
    fn predict(&self, theta: ArrayView1<f64>, x: ArrayView2<f64>) -> Array2<f64> {
        let tape = &self.derivatives.value;
        let mut registers = tape.registers();
        let mut inputs = theta.to_vec();
        let mut outputs = Array2::zeros((x.nrows(), 1));
        for (output, features) in outputs.iter_mut().zip(x.rows()) {
            inputs.truncate(theta.len());
            inputs.extend(features);
            *output = tape.value_at(&inputs, &mut registers);
        }
        outputs
    }

    fn is_linear_in_parameters(&self) -> bool {
        self.derivatives.is_linear()
    }

    fn is_smooth(&self) -> bool {
        self.derivatives.smooth
    }

    fn cost_of_row(&self) -> f64 {
        self.derivatives.slopes.size() as f64
    }

    fn overflows(&self, theta: ArrayView1<f64>, x: ArrayView2<f64>) -> bool {
        x.rows().into_iter().any(|features| self.derivatives.slopes.overflows(&inputs(theta, features)))
    }

    fn summed_loss(&self, loss: Loss, delta: f64, theta: &[f64], rows: Rows, gradient: &mut [f64]) -> f64 {
        let tape = if gradient.is_empty() { &self.derivatives.value } else { &self.derivatives.slopes };
        if rows.len() < MIN_ROWS_IN_LANES {
            return loss_in_lanes::<1>(tape, loss, delta, theta, rows, gradient);
        }
        vectorised!(loss_in_lanes::<BLOCK>(tape, loss, delta, theta, rows, gradient))
    }

    fn add_summed_hessian(&self, loss: Loss, delta: f64, theta: &[f64], rows: Rows, matrix: &mut [f64]) {
        vectorised!(hessian_in_lanes(&self.derivatives, loss, delta, theta, rows, matrix));
    }
}

/// `tape` outputs the prediction, then as many slopes as `gradient` is long.
#[inline(always)]
fn loss_in_lanes<const LANES: usize>(
    tape: &Tape,
    loss: Loss,
    delta: f64,
    theta: &[f64],
    rows: Rows,
    gradient: &mut [f64],
) -> f64 {
    let mut registers = tape.registers::<f64, LANES>();
    registers.set_all(theta);
    let mut total = 0.0;
    let mut slopes = [0.0; BLOCK];
    for block in rows.blocks(LANES) {
        load_features(block, theta.len(), &mut registers);
        tape.run(&mut registers);
        slopes[..LANES].copy_from_slice(tape.first_output(&registers));
        total += losses(loss, delta, &mut slopes, block.y);
        for (entry, partials) in gradient.iter_mut().zip(tape.outputs(&registers).skip(1)) {
            *entry += dot(&slopes[..block.len()], &partials[..block.len()]);
        }
    }
    total
}

/// Puts each row's features in its lane, from input `first` on.
#[inline(always)]
fn load_features<const LANES: usize>(block: Rows, first: usize, registers: &mut Registers<f64, LANES>) {
    for column in 0..block.width {
        let lanes = registers.input(first + column);
        for (lane, row) in lanes.iter_mut().zip(block.x.chunks_exact(block.width)) {
            *lane = row[column];
        }
    }
}

/// Adds Σ ℓ″·∇h∇hᵀ + ℓ′·∇²h to the lower triangle of `matrix`.
#[inline(always)]
fn hessian_in_lanes(
    model: &Derivatives,
    loss: Loss,
    delta: f64,
    theta: &[f64],
    rows: Rows,
    matrix: &mut [f64],
) {
    let mut first_order = model.slopes.registers::<f64, BLOCK>();
    let mut second_order = model.curvature.registers::<f64, BLOCK>();
    first_order.set_all(theta);
    second_order.set_all(theta);
    for block in rows.blocks(BLOCK) {
        cancel::checkpoint();
        let count = block.len();
        load_features(block, theta.len(), &mut first_order);
        load_features(block, theta.len(), &mut second_order);
        model.slopes.run(&mut first_order);
        let predictions = *model.slopes.first_output(&first_order);
        let mut curvatures = [0.0; BLOCK];
        for ((curvature, p), y) in curvatures.iter_mut().zip(predictions).zip(block.y) {
            *curvature = loss.curvature(p, *y, delta);
        }
        let mut slopes = predictions;
        losses(loss, delta, &mut slopes, block.y);
        let partials = || model.slopes.outputs(&first_order).skip(1);
        for (index, (line, own)) in matrix.chunks_exact_mut(theta.len()).zip(partials()).enumerate() {
            let weights: [f64; BLOCK] = std::array::from_fn(|lane| curvatures[lane] * own[lane]);
            for (entry, other) in line[..=index].iter_mut().zip(partials()) {
                *entry += dot(&weights[..count], &other[..count]);
            }
            if model.is_linear() {
                continue;
            }
            // The tape gives ∇²h times a direction: here, that of this one parameter.
            let direction = theta.len() + block.width + index;
            *second_order.input(direction) = [1.0; BLOCK];
            model.curvature.run(&mut second_order);
            for (entry, bends) in line[..=index].iter_mut().zip(model.curvature.outputs(&second_order)) {
                *entry += dot(&slopes[..count], &bends[..count]);
            }
            *second_order.input(direction) = [0.0; BLOCK];
        }
    }
}
