//! How a run ended, or where it stands, and what to try.

use crate::descent::constraint::Kkt;
use crate::descent::diagnosis::{Curvature, LeastSquares, PointKind, Rates, Status};
use crate::descent::optimizer::Scale;
use crate::descent::{History, Limits, Plan, Stepper, Stop};
use crate::message::{Message, number, text::subscripted};
use crate::msg;
use crate::objective::{Evaluator, Fit, Loss, Quality};
use crate::real::{Real, length, values};
use serde_json::{Value, json};
use std::sync::Arc;

pub struct Summary {
    plan: Arc<Plan>,
    /// None while the run goes on.
    stop: Option<Stop>,
    t: u64,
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
            || plan.limits.tol.is_none() && row.residual.unwrap_or(residual) <= Limits::USUAL_TOL;
        let noise = crate::real::distance(&gradient, row.gradient);
        let constraint = |index: usize| {
            let excess = evaluator.constraint(index, &theta).0;
            let pushed = terms
                .penalty
                .filter(|_| excess > 0.0 || problem.constraints[index].equality)
                .map(|penalty| penalty.value() * excess);
            (kkt.as_ref().map_or(pushed, |kkt| kkt.multipliers[index]), excess)
        };
        let constraints = (0..problem.constraints.len()).map(constraint).collect();
        Self {
            improved: problem.sign() * (loss - evaluator.value(&terms, &values(&plan.start))) < 0.0,
            kind: resting.then(|| PointKind::at(problem, &terms, &theta)),
            jitters: plan.tuning(t).batching.is_some() && noise > length(&gradient),
            curvature: Curvature::at(problem, &terms, &theta),
            least_squares: LeastSquares::of(problem, &terms),
            quality: problem.fit().map(|fit| fit.quality(&theta)),
            outlook: (!resting).then(|| outlook(stepper)).flatten(),
            plan: plan.clone(),
            stop,
            t,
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

    fn point(&self, theta: &[f64]) -> Message {
        let pairs = self.plan.problem.names.iter().zip(theta);
        Message::list(
            pairs.map(|(name, value)| format!("{} = {}", subscripted(name), number::significant(*value, 6))),
        )
    }

    pub fn sentences(&self) -> Vec<Message> {
        let problem = &self.plan.problem;
        let ending = Message::new(format!("summary-{}", self.stop.map_or("running", Stop::name)));
        let slope = if problem.projects(&self.plan.tuning(self.t).terms) {
            msg!("summary-kkt")
        } else {
            format!("‖∇{}‖", problem.symbol()).into()
        };
        let loss = number::significant(self.loss, 6);
        let place = msg!(
            "summary-place",
            point = self.point(&self.theta),
            symbol = problem.symbol(),
            loss = loss,
            slope = slope,
            residual = self.residual
        );
        let mut sentences = vec![ending.with("steps", self.t), place];
        sentences.extend(self.kind.map(|kind| Message::new(format!("point-{}", self.named(kind).name()))));
        sentences.extend((self.outlook == Some(Status::Cycling)).then(|| msg!("summary-cycling")));
        sentences.extend(self.constraint_sentences());
        sentences.extend(problem.fit().into_iter().flat_map(|fit| self.fit_sentences(fit)));
        sentences.extend(self.curvature_sentences());
        sentences.extend(self.advice());
        sentences
    }

    /// The kind of point in terms of the objective itself, also when climbing.
    fn named(&self, kind: PointKind) -> PointKind {
        match (kind, self.plan.problem.maximize) {
            (PointKind::Minimum, true) => PointKind::Maximum,
            (PointKind::Maximum, true) => PointKind::Minimum,
            _ => kind,
        }
    }

    fn constraint_sentences(&self) -> impl Iterator<Item = Message> {
        let penalised = self.plan.tuning(self.t).terms.penalty.is_some();
        self.plan.problem.constraints.iter().zip(&self.constraints).map(move |(constraint, found)| {
            match *found {
                (Some(multiplier), excess) if penalised => msg!(
                    "constraint-violated",
                    text = &constraint.text,
                    excess = excess.abs(),
                    multiplier = multiplier
                ),
                (Some(multiplier), _) => {
                    msg!("constraint-active", text = &constraint.text, multiplier = multiplier)
                }
                (None, _) => msg!("constraint-inactive", text = &constraint.text),
            }
        })
    }

    fn fit_sentences(&self, fit: &Fit) -> Vec<Message> {
        let mut sentences = Vec::new();
        sentences.extend(match self.quality.filter(|_| self.stop != Some(Stop::Diverged)) {
            Some(Quality::Accuracy { right, of }) => Some(msg!(
                "summary-accuracy",
                right = right,
                of = of,
                percent = number::significant(100.0 * right as f64 / of as f64, 4)
            )),
            Some(Quality::RSquared(Some(value))) => Some(format!("R² = {}.", number::brief(value)).into()),
            _ => None,
        });
        let original = |theta: &[f64]| {
            let all = fit.data.unscaled(theta).filter(|_| fit.is_linear())?;
            let names = fit.data.features.iter().map(String::as_str).chain(["b"]);
            Some(Message::list(
                names.zip(all).map(|(name, value)| format!("{name}: {}", number::significant(value, 6))),
            ))
        };
        sentences.extend(original(&self.theta).map(|point| msg!("summary-original-units", point = point)));
        if let Some(answer) = &self.least_squares {
            sentences.push(msg!(
                "summary-least-squares",
                point = self.point(&answer.theta),
                loss = number::significant(answer.loss, 6)
            ));
            sentences.extend(
                original(&answer.theta).map(|point| msg!("summary-least-squares-original", point = point)),
            );
            sentences.extend((!answer.unique).then(|| msg!("summary-not-unique")));
        }
        sentences
    }

    fn curvature_sentences(&self) -> Vec<Message> {
        let Some(curvature) =
            self.curvature.filter(|curvature| curvature.exact || self.stop != Some(Stop::Diverged))
        else {
            return Vec::new();
        };
        let scope = if curvature.exact { msg!("scope-exact") } else { msg!("scope-local") };
        let sign = self.plan.problem.sign();
        let (low, high) = if sign > 0.0 {
            (curvature.lowest, curvature.highest)
        } else {
            (-curvature.highest, -curvature.lowest)
        };
        let mut sentences = vec![
            match curvature.condition() {
                _ if self.theta.len() == 1 => msg!("summary-curvature", value = high),
                Some(condition) => msg!(
                    "summary-condition",
                    low = low,
                    high = high,
                    condition = number::significant(condition, 3)
                ),
                None => msg!("summary-curvatures", low = low, high = high),
            }
            .with("scope", scope),
        ];
        sentences.extend(self.rates().map(|rates| match rates.best {
            Some(best) if best > 0.999 * rates.limit => msg!("summary-rates-close", limit = rates.limit),
            Some(best) => msg!("summary-rates", best = best, limit = rates.limit),
            None => msg!("summary-limit", limit = rates.limit),
        }));
        sentences
    }

    fn swings(&self) -> bool {
        matches!(self.outlook, Some(Status::Cycling | Status::Overshooting | Status::Diverging))
    }

    fn advice(&self) -> Option<Message> {
        let (problem, tuning) = (&self.plan.problem, self.plan.tuning(self.t));
        let (about, condition) = (
            tuning.optimizer.about(),
            self.curvature.and_then(|found| found.condition()).filter(|k| k.is_finite()),
        );
        let unscaled = problem.fit().is_some_and(|fit| fit.is_linear() && fit.data.scaling.is_none());
        let separable = problem.fit().is_some_and(|fit| fit.loss == Loss::Logistic)
            && tuning.terms.l2.value() == 0.0
            && matches!(self.quality, Some(Quality::Accuracy { right, of }) if right == of);
        let safe_rate = self.rates().and_then(|rates| Some(rates.best?.min(0.9 * rates.limit)));
        let safe_rate = safe_rate.map(|rate| number::round_neighbour(rate * (1.0 + 1e-9), false));
        let lower_rate = || {
            safe_rate
                .filter(|rate| *rate < tuning.rate.value())
                .map_or(msg!("advice-lower-rate"), |rate| msg!("advice-rate", rate = rate))
        };
        Some(match (self.stop, self.kind, self.outlook) {
            _ if separable => msg!("advice-separable"),
            (_, Some(PointKind::Minimum), _) => return None,
            (_, Some(_), _) => msg!("advice-other-start"),
            (Some(Stop::Diverged), ..) if self.improved => msg!("advice-unbounded"),
            (Some(Stop::Undefined), ..) => msg!("advice-domain"),
            (Some(Stop::Singular), ..) => msg!("advice-singular"),
            (Some(Stop::Stalled), ..) => msg!("advice-stalled"),
            (Some(Stop::Diverged), ..) => lower_rate(),
            _ if !problem.is_smooth() && (self.jitters || self.swings()) => {
                if tuning.schedule.is_none() {
                    msg!("advice-kinks")
                } else {
                    msg!("advice-on-a-kink")
                }
            }
            (.., Some(Status::Diverging | Status::Cycling)) if about.scale == Scale::Gradient => lower_rate(),
            _ if self.swings() && matches!(about.scale, Scale::Normalised(_)) => msg!("advice-decay"),
            _ => match condition.filter(|_| about.scale == Scale::Gradient) {
                Some(condition @ 300.0..) if unscaled => {
                    msg!("advice-standardize", condition = number::significant(condition, 2))
                }
                _ if self.jitters && tuning.schedule.is_none() && !about.needs_batch => msg!("advice-noise"),
                Some(condition @ 100.0..) if !about.carries_momentum && problem.constraints.is_empty() => {
                    msg!("advice-momentum", condition = number::significant(condition, 2))
                }
                _ => safe_rate
                    .filter(|rate| *rate > 5.0 * tuning.rate.value())
                    .map_or(msg!("advice-more-steps"), |rate| msg!("advice-higher-rate", rate = rate)),
            },
        })
    }

    pub fn to_json(&self) -> Value {
        let (problem, rates) = (&self.plan.problem, self.rates());
        let unscaled = |theta: &[f64]| {
            problem.fit().filter(|fit| fit.is_linear()).and_then(|fit| fit.data.unscaled(theta))
        };
        let constraint = |(constraint, (multiplier, excess)): (
            &crate::objective::Constraint,
            &(Option<f64>, f64),
        )| {
            json!({"constraint": constraint.text, "active": multiplier.is_some(), "multiplier": multiplier.unwrap_or(0.0), "excess": excess})
        };
        let mut summary = json!({
            "steps": self.t,
            "loss": self.loss,
            "residual": self.residual,
            "point": self.kind.map(|kind| self.named(kind).name()),
            "condition": self.curvature.and_then(|curvature| curvature.condition()),
            "rates": rates.map(|rates| json!({"best": rates.best, "limit": rates.limit, "exact": rates.exact})),
            "least_squares": self.least_squares.as_ref().map(|answer| json!({"theta": answer.theta, "loss": answer.loss, "unique": answer.unique})),
            "original_units": unscaled(&self.theta),
            "accuracy": if let Some(Quality::Accuracy { right, of }) = self.quality { Some(right as f64 / of as f64) } else { None },
            "r_squared": if let Some(Quality::RSquared(value)) = self.quality { value } else { None },
            "constraints": problem.constraints.first().map(|_| problem.constraints.iter().zip(&self.constraints).map(constraint).collect::<Vec<_>>()),
        });
        summary.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
        summary
    }
}

/// Takes a few more steps, if they are cheap, to see what the run is doing.
fn outlook(stepper: &Stepper) -> Option<Status> {
    let (plan, t) = (stepper.plan(), stepper.row().t);
    if plan.step_cost(t) > 1e6 || plan.tuning(t).batching.is_some() {
        return None;
    }
    let (mut ahead, mut recent) = (stepper.clone(), History::default());
    recent.push(&ahead.row());
    while recent.len() < 10 && ahead.advance().is_ok() {
        recent.push(&ahead.row());
    }
    let rows: Vec<_> = (0..recent.len())
        .rev()
        .filter_map(|index| Some(crate::descent::Row { t: t + index, ..recent.row(index)? }))
        .collect();
    // Near a kink only some steps turn back, so any that does is reported.
    let statuses: Vec<Status> =
        (0..rows.len().min(8)).map(|skipped| Status::of(plan, rows[skipped].t, &rows[skipped..])).collect();
    let swung = statuses.contains(&Status::Overshooting)
        && !matches!(statuses[0], Status::Cycling | Status::Diverging);
    Some(if swung { Status::Overshooting } else { statuses[0] })
}
