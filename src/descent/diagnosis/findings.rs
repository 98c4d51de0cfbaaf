//! What can be measured at the row where a run stands.

use super::{Curvature, PointKind, Rates};
use crate::descent::constraint::Kkt;
use crate::descent::{Plan, Stepper, Stop, Tolerance, Tuning};
use crate::objective::Evaluator;
use crate::real::{distance, length};
use std::sync::Arc;

pub struct Findings {
    pub plan: Arc<Plan>,
    /// None while the run goes on.
    pub stop: Option<Stop>,
    pub t: u64,
    pub theta: Vec<f64>,
    /// On all the rows.
    pub loss: f64,
    /// The full gradient's length, or the KKT residual.
    pub residual: f64,
    /// How far the batch's gradient is from the full one.
    pub noise: f64,
    pub kkt: Option<Kkt>,
    /// Whether the run has converged here, by its `tol` or else by the automatic one.
    pub has_converged: bool,
    /// What kind of place it is, if the run has come to rest in one.
    pub kind: Option<PointKind>,
    pub curvature: Option<Curvature>,
}

impl Findings {
    pub fn at(stepper: &Stepper, stop: Option<Stop>) -> Self {
        let plan = stepper.plan().clone();
        let row = stepper.row();
        let problem = &plan.problem;
        let terms = plan.tuning(row.t).terms;
        let mut evaluator = Evaluator::new(problem);
        let mut gradient = row.theta.to_vec();
        let loss = evaluator.gradient(&terms, row.theta, None, &mut gradient);
        let kkt = problem.projects(&terms).then(|| Kkt::at(&mut evaluator, row.theta, &gradient));
        let residual = kkt.as_ref().map_or_else(|| length(&gradient), |kkt| kkt.residual);
        let has_converged = stop == Some(Stop::Converged)
            || plan.limits.tol_or_default() == Tolerance::Automatic && stepper.is_at_rest(residual);
        // Rounding can keep a search from a `tol` that was set too low, on the very answer.
        let is_resting = has_converged || stop == Some(Stop::Stalled) && stepper.is_at_rest(residual);
        let curvature = Curvature::at(problem, &terms, row.theta.into());
        Self {
            stop,
            t: row.t,
            theta: row.theta.to_vec(),
            loss,
            residual,
            noise: distance(&gradient, row.gradient),
            kkt,
            has_converged,
            kind: if is_resting { PointKind::at(&plan, &terms, row.theta) } else { None },
            // Far out on a diverging path, the local curvature says nothing about the start.
            curvature: curvature.filter(|curvature| curvature.exact || stop != Some(Stop::Diverged)),
            plan,
        }
    }

    pub fn tuning(&self) -> &Tuning {
        self.plan.tuning(self.t)
    }

    pub fn is_on_a_boundary(&self) -> bool {
        self.kkt.iter().flat_map(|kkt| &kkt.multipliers).any(Option::is_some)
    }

    pub fn rates(&self) -> Option<Rates> {
        self.curvature?.rates(&self.plan.problem, self.tuning())
    }
}
