//! What is minimised: a formula, or a model's loss on data, with its extra terms and constraints.

mod contribution;
mod design;
mod evaluator;
mod fit;
mod fractions;
mod hessian;
mod kernel;
mod l1;
mod loss;
mod model;
pub mod network;
mod plane;
mod quality;
pub mod softmax;

use crate::formula::Derivatives;
use crate::real::{Real, Traced};
pub use contribution::Contribution;
pub use design::{Design, ParameterMap};
pub use evaluator::Evaluator;
pub use fit::Fit;
pub use l1::shrunk;
pub use loss::{Loss, RowLoss};
pub use model::{AnyModel, FormulaModel, LinearModel};
use ndarray::ArrayView1;
pub use network::Network;
pub use plane::{Plane, PlaneBasis};
pub use quality::{Quality, margin_of, predicted_class};
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

/// Of anything but a network, and of whatever needs a Hessian.
pub const MAX_PARAMETERS: usize = 1_000;
/// A person can follow no more in a table.
const MAX_FEW_PARAMETERS: usize = 8;
/// A diagnosis makes do without a network's Hessian that takes more nanoseconds.
const MAX_NETWORK_HESSIAN_COST: f64 = 1e8;
/// The gradients that an estimate in its place takes.
const GRADIENTS_IN_AN_ESTIMATE: f64 = 30.0;

/// What a run descends: an objective of named parameters, and the constraints on them. It does not change
/// during a run, and runs share it. An [`Evaluator`] computes its values.
#[derive(Debug)]
pub struct Problem {
    /// Tells problems apart in caches.
    id: u64,
    /// Of the parameters, in the order of θ.
    pub names: Vec<String>,
    pub objective: Objective,
    pub constraints: Vec<Constraint>,
    /// The same constraints as smooth pieces, which is how projection sees them.
    pub boundary: Vec<Piece>,
    pub maximize: bool,
    /// The places in θ that `l1` and `l2` shrink: all but the intercept or the biases.
    weights: Vec<Range<usize>>,
}

/// The objective's own part, without `l1`, `l2` or a penalty.
#[derive(Debug)]
pub enum Objective {
    Function(Box<Function>),
    Fit(Fit),
}

/// An objective that is typed as a formula of the parameters.
#[derive(Debug)]
pub struct Function {
    /// Its letter, as in f(x).
    pub title: String,
    pub text: String,
    pub derivatives: Derivatives,
}

/// `excess` ≤ 0, or `excess` = 0.
#[derive(Debug)]
pub struct Constraint {
    pub text: String,
    pub equality: bool,
    pub excess: Derivatives,
    /// Whether it has too many corners to be written as pieces, so that it cannot be projected onto.
    pub is_too_jagged: bool,
}

/// One face of a constraint: |x| ≤ 1 has the two pieces x − 1 and −x − 1.
#[derive(Debug)]
pub struct Piece {
    /// The place of its constraint.
    pub owner: usize,
    pub equality: bool,
    pub excess: Derivatives,
}

/// The parts of the objective that can be tuned during a run.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Terms {
    /// λ in λ·‖w‖₁.
    pub l1: Traced,
    /// λ in (λ/2)·‖w‖².
    pub l2: Traced,
    /// Where the Huber loss turns from square to straight.
    pub delta: Traced,
    /// μ, the price of breaking a constraint. With none, constraints are kept by projection.
    pub penalty: Option<Traced>,
}

impl Terms {
    /// Nothing is added, and δ has its default.
    pub const BARE: Self = Self { l1: Traced::ZERO, l2: Traced::ZERO, delta: Traced::ONE, penalty: None };

    /// Whether `l1`, `l2` or a penalty is added to the objective's own part.
    #[inline(always)]
    pub fn has_extra(&self) -> bool {
        self.charges_weights() || self.penalty.is_some()
    }

    #[inline(always)]
    pub fn has_l1(&self) -> bool {
        self.l1.value() != 0.0
    }

    #[inline(always)]
    pub fn charges_weights(&self) -> bool {
        self.has_l1() || self.l2.value() != 0.0
    }

    pub fn without_l1(&self) -> Self {
        Self { l1: Traced::ZERO, ..*self }
    }
}

impl Problem {
    pub fn new(
        names: Vec<String>,
        objective: Objective,
        constraints: Vec<Constraint>,
        boundary: Vec<Piece>,
        maximize: bool,
    ) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            weights: weights_of(&objective, names.len()),
            names,
            objective,
            constraints,
            boundary,
            maximize,
        }
    }

    /// The number of parameters.
    pub fn size(&self) -> usize {
        self.names.len()
    }

    pub fn fit(&self) -> Option<&Fit> {
        match &self.objective {
            Objective::Fit(fit) => Some(fit),
            Objective::Function(_) => None,
        }
    }

    /// The length of an epoch. A formula counts as one row.
    pub fn row_count(&self) -> usize {
        self.fit().map_or(1, |fit| fit.data.len())
    }

    /// Multiplying by this makes lower better.
    pub fn sign(&self) -> f64 {
        if self.maximize { -1.0 } else { 1.0 }
    }

    /// The letter for the objective: L, f, or the one that the user declared.
    pub fn symbol(&self) -> &str {
        match &self.objective {
            Objective::Function(function) => &function.title,
            Objective::Fit(_) => "L",
        }
    }

    pub fn network(&self) -> Option<&Network> {
        self.fit()?.network()
    }

    pub fn has_hidden_layers(&self) -> bool {
        self.network().is_some_and(Network::is_deep)
    }

    pub fn has_holdout(&self) -> bool {
        self.fit().is_some_and(|fit| fit.data.held_out().is_some())
    }

    /// Whether there are too many to show each one.
    pub fn has_many_parameters(&self) -> bool {
        self.size() > MAX_FEW_PARAMETERS
    }

    /// The stretches of θ that `l1` and `l2` shrink.
    #[inline(always)]
    pub fn weight_ranges(&self) -> &[Range<usize>] {
        &self.weights
    }

    /// The places in those stretches.
    pub fn weights(&self) -> impl Iterator<Item = usize> {
        self.weights.iter().cloned().flatten()
    }

    pub fn is_weight(&self, parameter: usize) -> bool {
        self.weights.iter().any(|range| range.contains(&parameter))
    }

    /// The stretches of θ whose gradients are measured apart: a network's layers, or else all of it.
    pub fn layers(&self) -> Vec<Range<usize>> {
        match self.network() {
            Some(network) => network.layers().iter().map(network::Layer::parameters).collect(),
            None => std::iter::once(0..self.size()).collect(),
        }
    }

    /// Whether each step is projected back onto the constraints.
    pub fn projects(&self, terms: &Terms) -> bool {
        !self.constraints.is_empty() && terms.penalty.is_none()
    }

    /// Whether the curvature is the same everywhere.
    pub fn is_quadratic(&self, terms: &Terms) -> bool {
        let is_own_part_quadratic = match &self.objective {
            Objective::Function(function) => matches!(function.derivatives.degree, Some(0..=2)),
            Objective::Fit(fit) => fit.loss.is_squared() && fit.is_linear_in_parameters(),
        };
        let is_penalised = terms.penalty.is_some() && !self.constraints.is_empty();
        is_own_part_quadratic && !is_penalised && !terms.has_l1()
    }

    /// Whether the objective is free of kinks and jumps.
    pub fn is_smooth(&self) -> bool {
        match &self.objective {
            Objective::Function(function) => function.derivatives.smooth,
            Objective::Fit(fit) => fit.is_smooth(),
        }
    }

    /// Roughly the nanoseconds that one gradient over all rows takes. Decides what is done off-screen.
    pub fn cost(&self) -> f64 {
        const PER_CALL: f64 = 30.0;
        const PER_OPERATION: f64 = 4.0;
        let constraint_operations: usize = self.boundary.iter().map(|piece| piece.excess.slopes.size()).sum();
        let own = match &self.objective {
            Objective::Function(function) => PER_OPERATION * function.derivatives.slopes.size() as f64,
            Objective::Fit(fit) => fit.cost_of_row() * fit.data.len() as f64,
        };
        PER_CALL + own + PER_OPERATION * constraint_operations as f64
    }

    /// The cost of one Hessian and of taking it apart.
    pub fn hessian_cost(&self) -> f64 {
        // A network's takes a gradient in dual numbers for each parameter.
        const DUAL_SLOWNESS: f64 = 8.0;
        let size = self.size() as f64;
        let hessian = self.cost() * size * if self.network().is_some() { DUAL_SLOWNESS } else { 1.0 };
        let decomposition = 3.0 * size.powi(3);
        hessian + decomposition
    }

    /// Whether a diagnosis may work out the Hessian.
    pub fn affords_hessian(&self) -> bool {
        self.network().is_none() || self.hessian_cost() <= MAX_NETWORK_HESSIAN_COST
    }

    /// The cost of the Hessian, or of the estimate that stands in for it.
    pub fn curvature_cost(&self) -> f64 {
        if self.affords_hessian() { self.hessian_cost() } else { GRADIENTS_IN_AN_ESTIMATE * self.cost() }
    }

    /// Roughly the most bytes that any one computation on it has in use.
    pub fn scratch_bytes(&self) -> u64 {
        const COPIES_OF_THE_HESSIAN: usize = 16;
        (COPIES_OF_THE_HESSIAN * hessian::bytes_of_hessian(self.size())) as u64
    }

    /// Whether the arithmetic at `theta` overflows, which tells divergence from a pole.
    pub fn overflows(&self, theta: ArrayView1<f64>) -> bool {
        match &self.objective {
            Objective::Function(function) => function.derivatives.slopes.overflows(&theta.to_vec()),
            Objective::Fit(fit) => fit.model.overflows(theta, fit.data.x()),
        }
    }
}

fn weights_of(objective: &Objective, size: usize) -> Vec<Range<usize>> {
    let fit = if let Objective::Fit(fit) = objective { Some(fit) } else { None };
    match fit.and_then(Fit::network) {
        Some(network) => network.layers().iter().map(network::Layer::weights).collect(),
        None => std::iter::once(0..size - usize::from(fit.is_some_and(Fit::has_intercept))).collect(),
    }
}

impl Hash for Problem {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}
