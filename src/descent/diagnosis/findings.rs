//! What can be measured at the row where a run stands.

use super::{Curvature, PointKind, Rates, is_overfitting};
use crate::descent::constraint::Kkt;
use crate::descent::{BestHoldout, Plan, Stepper, Stop, Tolerance, Tuning};
use crate::objective::Evaluator;
use crate::real::{distance, length};
use std::sync::Arc;

/// The measurements that the summary, the screen and the advice go by, so that they agree.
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
    /// Only under projection.
    pub kkt: Option<Kkt>,
    /// Whether the run has converged here, by its `tol` or else by the automatic one.
    pub has_converged: bool,
    /// What kind of place it is, if the run has come to rest in one.
    pub kind: Option<PointKind>,
    pub curvature: Option<Curvature>,
    pub holdout: Option<HoldoutFindings>,
}

/// How the run does on the rows that are held out.
#[derive(Clone, Copy)]
pub struct HoldoutFindings {
    pub loss: f64,
    pub best: BestHoldout,
    pub is_overfitting: bool,
}

impl HoldoutFindings {
    fn at(stepper: &Stepper) -> Option<Self> {
        stepper.row().best_holdout?;
        let row = stepper.measured_row();
        let is_overfitting = is_overfitting(stepper.plan(), &row, &|| Some(row));
        Some(Self { loss: row.holdout_loss?, best: row.best_holdout?, is_overfitting })
    }
}

impl Findings {
    /// At the stepper's row. `stop` is why the run ended there, if it did.
    pub fn at(stepper: &Stepper, stop: Option<Stop>) -> Self {
        let plan = stepper.plan().clone();
        let row = stepper.row();
        let problem = &plan.problem;
        let terms = plan.tuning(row.t).terms;
        let mut evaluator = Evaluator::new(problem);
        let mut gradient = vec![0.0; row.theta.len()];
        let loss = evaluator.value_and_gradient(&terms, row.theta, None, &mut gradient);
        if terms.has_l1() {
            problem.shorten_at_zeros(&terms, row.theta, &mut gradient);
        }
        let kkt = problem.projects(&terms).then(|| Kkt::at(&mut evaluator, row.theta, &gradient));
        let residual = kkt.as_ref().map_or_else(|| length(&gradient), |kkt| kkt.residual);

        let is_tol_automatic = plan.limits.tol_or_default() == Tolerance::Automatic;
        let has_converged = stop == Some(Stop::Converged) || is_tol_automatic && stepper.is_at_rest(residual);
        // Rounding can keep a search from a `tol` that was set too low, on the very answer.
        let is_resting = has_converged || stop == Some(Stop::Stalled) && stepper.is_at_rest(residual);

        // Far out on a diverging path, the local curvature says nothing about the start.
        let has_diverged = stop == Some(Stop::Diverged);
        let curvature = Curvature::at(problem, &terms, row.theta.into())
            .filter(|curvature| curvature.exact || !has_diverged);
        let holdout = HoldoutFindings::at(stepper);
        Self {
            stop,
            t: row.t,
            theta: row.theta.to_vec(),
            loss,
            residual,
            noise: distance(&gradient, &plan.tuning(row.t).whole_gradient(problem, row.theta, row.gradient)),
            holdout,
            kkt,
            has_converged,
            kind: if is_resting { PointKind::at(&plan, &terms, row.theta) } else { None },
            curvature,
            plan,
        }
    }

    pub fn tuning(&self) -> &Tuning {
        self.plan.tuning(self.t)
    }

    pub fn is_overfitting(&self) -> bool {
        self.holdout.is_some_and(|holdout| holdout.is_overfitting)
    }

    pub fn is_on_a_boundary(&self) -> bool {
        self.kkt.as_ref().is_some_and(|kkt| kkt.multipliers.iter().any(Option::is_some))
    }

    pub fn rates(&self) -> Option<Rates> {
        self.curvature?.rates(&self.plan.problem, self.tuning())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;

    #[test]
    fn a_run_that_a_boundary_holds_back_has_converged_though_its_gradient_is_not_zero() {
        let plan = &scene("function=x^2 start=3 lr=0.25 subject-to=x>=1").plans[0];
        let mut stepper = Stepper::start(plan).unwrap();
        let stop = stepper.finish();
        let findings = Findings::at(&stepper, Some(stop));
        assert!(findings.has_converged);
        assert!(findings.is_on_a_boundary());
        assert!(findings.residual < 1e-12);
        assert_eq!(findings.kind, Some(PointKind::Minimum));
    }
}
