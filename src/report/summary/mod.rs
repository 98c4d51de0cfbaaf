//! How a run ended, or where it stands.

mod json;
mod words;

use crate::advice::{Advice, Budget, Case, RemedyForm};
use crate::descent::diagnosis::{Findings, LeastSquares, PointKind, Status};
use crate::descent::{Stepper, Stop};
use crate::objective::network::Unit;
use crate::objective::{Evaluator, Problem, Quality, Terms};
use crate::real::{Real, Traced};
use crate::setup::Scene;

/// What is known about one row of a run, to be given as sentences or as JSON.
pub struct Summary {
    findings: Findings,
    /// The step at which the run ended. The visualizer may have stepped on from there.
    pub ended_at: u64,
    is_cycling: bool,
    least_squares: Option<LeastSquares>,
    /// The same with what `l2` adds, if that is anything.
    ridge: Option<LeastSquares>,
    quality: Option<Quality>,
    holdout_quality: Option<Quality>,
    /// Only of a network with hidden layers.
    idle_units: Vec<Unit>,
    /// One for each of the problem's constraints.
    constraints: Vec<ConstraintState>,
    advice: Option<Advice>,
}

struct ConstraintState {
    /// None unless the constraint is active.
    multiplier: Option<f64>,
    /// How far it is from being met: g in g ≤ 0 or g = 0.
    excess: f64,
}

impl Summary {
    /// Of the row of `stepper`. It has no advice, which takes trial runs.
    pub fn new(stepper: &Stepper, stop: Option<Stop>) -> Self {
        let findings = Findings::at(stepper, stop);
        let problem = &stepper.plan().problem;
        let terms = findings.tuning().terms;
        Self {
            ended_at: findings.t,
            is_cycling: !findings.has_converged && Status::ahead(stepper) == Some(Status::Cycling),
            least_squares: LeastSquares::of(problem, &Terms { l2: Traced::ZERO, ..terms.without_l1() }),
            ridge: if terms.l2.value() == 0.0 { None } else { LeastSquares::of(problem, &terms) },
            quality: problem.fit().map(|fit| fit.quality(ndarray::aview1(&findings.theta))),
            holdout_quality: problem
                .fit()
                .and_then(|fit| fit.holdout_quality(ndarray::aview1(&findings.theta))),
            idle_units: problem.fit().map(|fit| fit.idle_units(&findings.theta)).unwrap_or_default(),
            constraints: constraint_states(&findings),
            advice: None,
            findings,
        }
    }

    /// Of a command's run, which has ended on the row of `stepper`.
    pub fn with_advice(scene: &Scene, run: usize, stepper: &Stepper, stop: Stop) -> Self {
        let mut summary = Self::new(stepper, Some(stop));
        let case = Case { scene, run, stepper, findings: &summary.findings };
        let budget = Budget::after_a_run(stepper.plan(), stepper.t());
        summary.advice = Advice::find(&case, RemedyForm::Arguments, budget);
        summary
    }

    fn problem(&self) -> &Problem {
        &self.findings.plan.problem
    }

    /// The names of the weights that are exactly zero. None without `l1`.
    fn zero_weights(&self) -> Option<Vec<&str>> {
        let problem = self.problem();
        let zeros = problem
            .zero_weights(&self.findings.theta)
            .into_iter()
            .map(|weight| problem.names[weight].as_str());
        self.findings.tuning().terms.has_l1().then(|| zeros.collect())
    }

    /// The kind of point in terms of the objective itself, also when climbing.
    fn point_kind(&self) -> Option<PointKind> {
        let is_climbing = self.problem().maximize;
        match self.findings.kind? {
            PointKind::Minimum if is_climbing => Some(PointKind::Maximum),
            PointKind::Maximum if is_climbing => Some(PointKind::Minimum),
            kind => Some(kind),
        }
    }

    /// The parameters of a linear model on standardized data, as they would be on the data as given.
    fn in_original_units(&self, theta: &[f64]) -> Option<Vec<f64>> {
        let fit = self.problem().fit()?;
        if fit.is_linear() { fit.data.unscaled(theta.into()) } else { None }
    }
}

fn constraint_states(findings: &Findings) -> Vec<ConstraintState> {
    let problem = &findings.plan.problem;
    let mut evaluator = Evaluator::new(problem);
    let mut states = Vec::new();
    for (index, constraint) in problem.constraints.iter().enumerate() {
        let (excess, _) = evaluator.constraint(index, &findings.theta);
        let multiplier = if let Some(kkt) = &findings.kkt {
            kkt.multiplier(problem, index)
        } else if excess > 0.0 || constraint.equality {
            // The penalty (μ/2)g² pushes as the multiplier μg would.
            findings.tuning().terms.penalty.map(|penalty| penalty.value() * excess)
        } else {
            None
        };
        states.push(ConstraintState { multiplier, excess });
    }
    states
}

#[cfg(test)]
mod testing {
    use super::*;
    use crate::setup::testing::scene;

    pub fn summary_at_end(settings: &str) -> Summary {
        let mut stepper = Stepper::start(&scene(settings).plans[0]).unwrap();
        let stop = stepper.finish();
        Summary::new(&stepper, Some(stop))
    }
}

#[cfg(test)]
mod tests {
    use super::testing::summary_at_end;
    use super::*;

    #[test]
    fn a_climb_ends_at_a_maximum() {
        let summary = summary_at_end("function=-x^2 maximize=true start=1 lr=0.5 steps=3");
        assert_eq!(summary.point_kind(), Some(PointKind::Maximum));
    }

    #[test]
    fn a_penalty_gives_a_multiplier_only_to_a_violated_constraint() {
        let at =
            |x: i32| summary_at_end(&format!("function=x^2 subject-to=x<=1 penalty=10 start={x} steps=0"));
        assert_eq!(at(3).constraints[0].multiplier, Some(20.0));
        assert_eq!(at(0).constraints[0].multiplier, None);
    }
}
