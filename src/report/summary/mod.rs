//! How a run ended, or where it stands.

mod advice;
mod ahead;
mod json;
mod words;

use crate::descent::constraint::Kkt;
use crate::descent::diagnosis::{Curvature, LeastSquares, PointKind, Rates, Status};
use crate::descent::{Plan, Stepper, Stop, Tolerance};
use crate::objective::{Evaluator, Quality};
use crate::real::{Real, length, values};
use ahead::Ahead;
use std::sync::Arc;

pub struct Summary {
    plan: Arc<Plan>,
    /// None while the run goes on.
    stop: Option<Stop>,
    t: u64,
    /// The step at which it ended. The visualizer may have stepped on from there.
    pub ended_at: u64,
    theta: Vec<f64>,
    loss: f64,
    /// Whether the loss is better than at the start.
    improved: bool,
    /// The full gradient's length, or the KKT residual.
    residual: f64,
    /// What kind of place it is, if the run has come to rest there.
    kind: Option<PointKind>,
    /// What the next few steps would do.
    outlook: Option<Status>,
    ahead: Ahead,
    /// Whether the batch's gradient is more noise than slope.
    jitters: bool,
    curvature: Option<Curvature>,
    least_squares: Option<LeastSquares>,
    quality: Option<Quality>,
    /// Each constraint's multiplier, if it is active, and its excess.
    constraints: Vec<(Option<f64>, f64)>,
}

impl Summary {
    pub fn new(stepper: &mut Stepper, stop: Option<Stop>) -> Self {
        let (plan, row) = (stepper.plan().clone(), stepper.row());
        let (problem, t, theta, terms) = (&plan.problem, row.t, row.theta.to_vec(), plan.tuning(row.t).terms);
        let (mut evaluator, mut gradient) = (Evaluator::new(problem), theta.clone());
        let loss = evaluator.gradient(&terms, &theta, None, &mut gradient);
        let kkt = problem.projects(&terms).then(|| Kkt::at(&mut evaluator, &theta, &gradient));
        let residual = kkt.as_ref().map_or_else(|| length(&gradient), |kkt| kkt.residual);
        let resting = stop == Some(Stop::Converged)
            || plan.limits.tol_or_usual() == Tolerance::Automatic && stepper.is_at_rest();
        let noise = crate::real::distance(&gradient, row.gradient);
        let constraint = |index: usize| {
            let excess = evaluator.constraint(index, &theta).0;
            let pushed = terms
                .penalty
                .filter(|_| excess > 0.0 || problem.constraints[index].equality)
                .map(|penalty| penalty.value() * excess);
            (kkt.as_ref().map_or(pushed, |kkt| kkt.multiplier(problem, index)), excess)
        };
        let constraints = (0..problem.constraints.len()).map(constraint).collect();
        Self {
            improved: problem.sign() * (loss - evaluator.value(&terms, &values(&plan.start))) < 0.0,
            kind: resting.then(|| PointKind::at(&plan, &terms, &theta)).flatten(),
            jitters: plan.tuning(t).batching.is_some() && noise > length(&gradient),
            curvature: Curvature::at(problem, &terms, &theta),
            least_squares: LeastSquares::of(problem, &terms),
            quality: problem.fit().map(|fit| fit.quality(&theta)),
            outlook: (!resting).then(|| Status::ahead(stepper)).flatten(),
            ahead: if resting { Ahead::default() } else { Ahead::of(stepper) },
            plan: plan.clone(),
            stop,
            t,
            ended_at: t,
            theta,
            loss,
            residual,
            constraints,
        }
    }

    fn rates(&self) -> Option<Rates> {
        let rates = self.curvature?.rates(&self.plan.problem, self.plan.tuning(self.t));
        // Far out on a diverging path, the local curvature says nothing about the start.
        rates.filter(|rates| rates.exact || self.stop != Some(Stop::Diverged))
    }

    /// The kind of point in terms of the objective itself, also when climbing.
    fn named(&self, kind: PointKind) -> PointKind {
        match (kind, self.plan.problem.maximize) {
            (PointKind::Minimum, true) => PointKind::Maximum,
            (PointKind::Maximum, true) => PointKind::Minimum,
            _ => kind,
        }
    }
}
