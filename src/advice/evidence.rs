//! The causes that a run's own numbers bear out.

use super::outlook::Outlook;
use super::{Budget, Case, Cause};
use crate::descent::diagnosis::{Findings, LeastSquares, PointKind, Status, endless};
use crate::descent::optimizer::{Optimizer, RateScale};
use crate::descent::{SMALL_GRADIENT, Stop, Tolerance};
use crate::objective::{Evaluator, Fit};
use crate::real::{Real, values};

/// From this condition number on, the shape of the loss is worth naming.
const RAVINE: f64 = 100.0;

pub struct Evidence<'a> {
    findings: &'a Findings,
    outlook: Outlook,
    is_separable: bool,
    is_unbounded: bool,
    /// Whether the user's `tol` has ended it before it came to rest.
    has_stopped_early: bool,
    is_cycling: bool,
    is_worse_than_at_the_start: bool,
}

impl<'a> Evidence<'a> {
    pub fn gather(case: &Case<'a>, budget: &mut Budget) -> Self {
        let findings = case.findings;
        let plan = &findings.plan;
        let problem = &plan.problem;
        let terms = &findings.tuning().terms;
        let goes_on = !findings.has_converged && matches!(findings.stop, None | Some(Stop::Steps));
        let outlook = if goes_on { Outlook::of(case.stepper, budget) } else { Outlook::default() };
        let is_separable = endless::separates(plan, terms, &findings.theta)
            || budget.spend(endless::cost_of_separating(plan, terms))
                && endless::can_be_separated(plan, terms);
        let has_a_floor = problem.fit().is_some() && !problem.maximize;
        let first_loss = Evaluator::new(problem).value(terms, &values(&plan.start));
        let has_fallen_for_ever = findings.stop == Some(Stop::Diverged)
            && problem.sign() * findings.loss < -1e30 * first_loss.abs().max(1.0);
        let may_be_unbounded =
            !has_a_floor && !outlook.converges && budget.spend(endless::cost_of_rays(plan));
        let is_unbounded =
            has_fallen_for_ever || may_be_unbounded && endless::is_unbounded(plan, terms, &findings.theta);
        let has_met_its_tol =
            findings.stop == Some(Stop::Converged) && plan.limits.tol_or_default() != Tolerance::Automatic;
        Self {
            findings,
            is_separable,
            is_unbounded,
            has_stopped_early: has_met_its_tol && !case.stepper.is_at_rest(findings.residual),
            is_cycling: goes_on && Status::ahead(case.stepper) == Some(Status::Cycling),
            is_worse_than_at_the_start: problem.sign() * (findings.loss - first_loss)
                > 1e-9 * first_loss.abs(),
            outlook,
        }
    }

    pub fn has_no_minimum(&self) -> bool {
        self.is_separable || self.is_unbounded
    }

    /// The most telling first.
    pub fn causes(&self) -> Vec<Cause> {
        let stop = self.findings.stop;
        let is_smooth = self.findings.plan.problem.is_smooth();
        let is_wrong_kind = matches!(self.findings.kind, Some(PointKind::Saddle | PointKind::Maximum));
        let borne_out = [
            (Cause::Separable, self.is_separable),
            (Cause::Unbounded, self.is_unbounded),
            (Cause::Domain, stop == Some(Stop::Undefined)),
            (Cause::Saddle, is_wrong_kind),
            // Too long a step can clear the rim of a valley, and then fall for ever.
            (Cause::RateHigh, self.is_unstable() || self.is_unbounded && stop == Some(Stop::Diverged)),
            (Cause::Unscaled, self.is_unscaled()),
            (Cause::Singular, stop == Some(Stop::Singular)),
            (Cause::LooseTol, self.has_stopped_early),
            (Cause::Plateau, self.is_on_a_plateau()),
            (Cause::Kink, !is_smooth && (stop == Some(Stop::Stalled) || self.swings())),
            (Cause::Stalled, stop == Some(Stop::Stalled)),
            (Cause::Noise, self.is_noisy()),
            (Cause::WeightDecay, self.is_held_by_weight_decay()),
            (Cause::RateHigh, self.swings() && self.findings.tuning().batching.is_none()),
            (Cause::RateHigh, stop == Some(Stop::Diverged)),
            (Cause::RateLow, self.is_slow()),
            (Cause::IllConditioned, self.is_in_a_ravine()),
            (Cause::Unfinished, !self.findings.has_converged && matches!(stop, None | Some(Stop::Steps))),
        ];
        borne_out.into_iter().filter(|(_, holds)| *holds).map(|(cause, _)| cause).collect()
    }

    fn swings(&self) -> bool {
        (self.outlook.rises || self.is_cycling) && !self.outlook.converges
    }

    /// Whether the steps are too long for the run to settle at all.
    fn is_unstable(&self) -> bool {
        let findings = self.findings;
        let tuning = findings.tuning();
        let is_past_the_limit = findings.rates().is_some_and(|rates| {
            rates.exact && tuning.schedule.is_none() && tuning.rate.value() >= rates.limit * (1.0 - 1e-9)
        });
        // With a fixed rate and no noise, kinks or momentum, only too long a step can raise the loss.
        let should_fall = tuning.optimizer.about().scale == RateScale::Gradient
            && !tuning.optimizer.about().carries_momentum
            && tuning.batching.is_none()
            && findings.plan.problem.is_smooth();
        let has_risen = self.is_worse_than_at_the_start && !self.outlook.converges && !self.is_noisy();
        is_past_the_limit || has_risen || should_fall && self.swings()
    }

    fn is_unscaled(&self) -> bool {
        let is_scale_free = self.findings.tuning().optimizer.about().scale == RateScale::Curvature;
        let is_hindered =
            !is_scale_free || matches!(self.findings.stop, Some(Stop::Singular | Stop::Stalled));
        is_hindered && self.findings.plan.problem.fit().is_some_and(|fit| imbalance(fit) >= RAVINE)
    }

    fn is_on_a_plateau(&self) -> bool {
        let findings = self.findings;
        let is_level = findings.residual <= SMALL_GRADIENT && !self.outlook.converges;
        let is_a_bowl = findings.curvature.is_some_and(|curvature| curvature.lasts && curvature.lowest > 0.0);
        !findings.is_on_a_boundary() && (findings.kind == Some(PointKind::Flat) || is_level && !is_a_bowl)
    }

    /// Whether the batches disagree more than they agree, and would go on doing so at the minimum.
    fn is_noisy(&self) -> bool {
        let findings = self.findings;
        let tuning = findings.tuning();
        if tuning.batching.is_none() || tuning.optimizer.about().needs_batch || self.outlook.converges {
            return false;
        }
        let least = || LeastSquares::of(&findings.plan.problem, &tuning.terms);
        findings.noise > findings.residual && least().is_none_or(|least| least.loss > 0.2 * findings.loss)
    }

    fn is_held_by_weight_decay(&self) -> bool {
        let tuning = self.findings.tuning();
        let decays = matches!(&tuning.optimizer, Optimizer::Adamw(adamw) if adamw.weight_decay.value() > 0.0);
        decays && self.outlook.stands_still && !self.outlook.converges
    }

    /// Whether the rate is far under what the curvature allows, or has decayed to nearly nothing.
    fn is_slow(&self) -> bool {
        let findings = self.findings;
        let tuning = findings.tuning();
        let rate: f64 = tuning.rate_at(findings.t);
        let has_faded = rate < 0.05 * tuning.rate.value() && !self.outlook.converges;
        let is_tiny = findings.rates().is_some_and(|rates| rate < 0.05 * rates.limit);
        findings.t > 0 && !findings.has_converged && (has_faded || is_tiny)
    }

    fn is_in_a_ravine(&self) -> bool {
        let findings = self.findings;
        let condition = findings.curvature.and_then(|curvature| curvature.condition());
        let is_scale_free = findings.tuning().optimizer.about().scale == RateScale::Curvature;
        let is_narrow = condition.is_some_and(|condition| condition.is_finite() && condition >= RAVINE);
        is_narrow && !is_scale_free && !findings.has_converged && findings.plan.problem.constraints.is_empty()
    }
}

/// A lower bound on the condition number of XᵀX that the columns' sizes and offsets alone give. It is 1
/// where standardizing is no option.
fn imbalance(fit: &Fit) -> f64 {
    if !fit.has_intercept() || fit.data.scaling.is_some() {
        return 1.0;
    }
    let varying = || fit.data.feature_moments().iter().filter(|column| column.deviation > 0.0);
    let steepest = varying().map(|column| column.mean_square()).fold(1.0, f64::max);
    // The curvature along (w, b) = (1, −mean).
    let flattest =
        varying().map(|column| column.deviation.powi(2) / (1.0 + column.mean.powi(2))).fold(1.0, f64::min);
    steepest / flattest
}
