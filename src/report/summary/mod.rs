//! How a run ended, or where it stands.

mod json;
mod words;

use crate::advice::{Advice, Budget, Case, Form};
use crate::descent::diagnosis::{Findings, LeastSquares, PointKind, Status};
use crate::descent::{Stepper, Stop};
use crate::objective::{Evaluator, Quality, Terms};
use crate::real::{Real, Traced};
use crate::setup::Scene;

pub struct Summary {
    findings: Findings,
    /// The step at which it ended. The visualizer may have stepped on from there.
    pub ended_at: u64,
    is_cycling: bool,
    least_squares: Option<LeastSquares>,
    /// The same with what `l2` adds, if that is anything.
    ridge: Option<LeastSquares>,
    quality: Option<Quality>,
    /// Each constraint's multiplier, if it is active, and its excess.
    constraints: Vec<(Option<f64>, f64)>,
    advice: Option<Advice>,
}

impl Summary {
    /// Without advice, which takes trials.
    pub fn new(stepper: &Stepper, stop: Option<Stop>) -> Self {
        let findings = Findings::at(stepper, stop);
        let problem = &stepper.plan().problem;
        let terms = findings.tuning().terms;
        let mut evaluator = Evaluator::new(problem);
        let constraint = |index: usize| {
            let excess = evaluator.constraint(index, &findings.theta).0;
            let is_broken = excess > 0.0 || problem.constraints[index].equality;
            let multiplier = match &findings.kkt {
                Some(kkt) => kkt.multiplier(problem, index),
                None => terms.penalty.filter(|_| is_broken).map(|penalty| penalty.value() * excess),
            };
            (multiplier, excess)
        };
        Self {
            ended_at: findings.t,
            is_cycling: !findings.has_converged && Status::ahead(stepper) == Some(Status::Cycling),
            least_squares: LeastSquares::of(problem, &Terms { l2: Traced::ZERO, ..terms }),
            ridge: if terms.l2.value() == 0.0 { None } else { LeastSquares::of(problem, &terms) },
            quality: problem.fit().map(|fit| fit.quality(ndarray::aview1(&findings.theta))),
            constraints: (0..problem.constraints.len()).map(constraint).collect(),
            advice: None,
            findings,
        }
    }

    /// Of a command's run, which has ended on the row of `stepper`.
    pub fn with_advice(scene: &Scene, run: usize, stepper: &Stepper, stop: Stop) -> Self {
        let mut summary = Self::new(stepper, Some(stop));
        let case = Case { scene, run, stepper, findings: &summary.findings };
        summary.advice =
            Advice::find(&case, Form::Arguments, Budget::after_a_run(stepper.plan(), stepper.t()));
        summary
    }

    /// The kind of point in terms of the objective itself, also when climbing.
    fn point_kind(&self) -> Option<PointKind> {
        self.findings.kind.map(|kind| match (kind, self.findings.plan.problem.maximize) {
            (PointKind::Minimum, true) => PointKind::Maximum,
            (PointKind::Maximum, true) => PointKind::Minimum,
            _ => kind,
        })
    }
}
