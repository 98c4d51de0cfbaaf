//! The causes that a run's own numbers bear out.

use super::outlook::Outlook;
use super::{Budget, Case, Cause, network};
use crate::descent::diagnosis::{Findings, LeastSquares, PointKind, Status, endless};
use crate::descent::optimizer::{Optimizer, RateScale};
use crate::descent::{SMALL_GRADIENT, Stop, Tolerance};
use crate::objective::Fit;
use crate::real::Real;

/// From this condition number on, the shape of the loss is worth naming.
const MIN_RAVINE_CONDITION: f64 = 100.0;
/// A loss that has fallen to this many times its first size, below zero, has no floor.
const ENDLESS_FALL: f64 = 1e30;
/// Two losses or two rates that differ by no more than this share count as the same.
const RELATIVE_TOLERANCE: f64 = 1e-9;
/// Noise is to blame only if the least loss is more than this share of the present one.
const MIN_NOISY_SHARE: f64 = 0.2;
/// A rate is low if it is under this share of what it was, or of what it could be.
const LOW_RATE_SHARE: f64 = 0.05;

/// What is known of a run, with the facts that take work to find out.
pub struct Evidence<'a> {
    findings: &'a Findings,
    outlook: Outlook,
    is_separable: bool,
    is_unbounded: bool,
    could_go_on: bool,
    /// Whether the user's `tol` has ended it before it came to rest.
    has_stopped_early: bool,
    is_cycling: bool,
    has_vanishing_gradient: bool,
    is_worse_than_at_the_start: bool,
}

impl<'a> Evidence<'a> {
    pub fn gather(case: &Case<'a>, budget: &mut Budget) -> Self {
        let findings = case.findings;
        let plan = &findings.plan;
        let could_go_on = case.could_go_on();
        let outlook = if could_go_on { Outlook::of(case.stepper, budget) } else { Outlook::default() };
        let is_separable = is_separable(findings, budget);
        let first_loss = case.loss_at_the_start();
        let is_unbounded = is_unbounded(findings, first_loss, &outlook, budget);
        let has_met_given_tol =
            findings.stop == Some(Stop::Converged) && plan.limits.tol_or_default() != Tolerance::Automatic;
        let worsening = plan.problem.sign() * (findings.loss - first_loss);
        Self {
            findings,
            outlook,
            is_separable,
            is_unbounded,
            could_go_on,
            has_stopped_early: has_met_given_tol && !case.stepper.is_at_rest(findings.residual),
            has_vanishing_gradient: network::has_vanishing_gradient(case, first_loss),
            is_cycling: could_go_on && Status::ahead(case.stepper) == Some(Status::Cycling),
            is_worse_than_at_the_start: worsening > RELATIVE_TOLERANCE * first_loss.abs(),
        }
    }

    pub fn has_no_minimum(&self) -> bool {
        self.is_separable || self.is_unbounded
    }

    /// The most telling first.
    pub fn causes(&self) -> Vec<Cause> {
        let stop = self.findings.stop;
        let is_smooth = !self.findings.tuning().meets_kinks(&self.findings.plan.problem);
        let is_wrong_kind = matches!(self.findings.kind, Some(PointKind::Saddle | PointKind::Maximum));
        let is_a_network = self.findings.plan.problem.has_hidden_layers();
        let borne_out = [
            (Cause::Symmetric, network::has_alike_units(self.findings)),
            (Cause::Dead, network::has_a_dead_layer(self.findings)),
            (Cause::Separable, self.is_separable),
            (Cause::Unbounded, self.is_unbounded),
            (Cause::Domain, stop == Some(Stop::Undefined)),
            (Cause::Saddle, is_wrong_kind),
            // Too long a step can clear the rim of a valley, and then fall for ever.
            (Cause::RateHigh, self.is_unstable() || self.is_unbounded && stop == Some(Stop::Diverged)),
            (Cause::Unscaled, self.is_unscaled()),
            (Cause::Vanishing, self.has_vanishing_gradient),
            (Cause::Singular, stop == Some(Stop::Singular)),
            (Cause::LooseTol, self.has_stopped_early),
            (Cause::Plateau, self.is_on_a_plateau()),
            (Cause::Kink, !is_smooth && (stop == Some(Stop::Stalled) || self.swings() && !is_a_network)),
            (Cause::Stalled, stop == Some(Stop::Stalled)),
            (Cause::Noise, self.is_noisy()),
            (Cause::WeightDecay, self.is_held_by_weight_decay()),
            // A network's loss wavers on its way down at any useful rate.
            (Cause::RateHigh, self.swings() && self.findings.tuning().batching.is_none() && !is_a_network),
            (Cause::RateHigh, stop == Some(Stop::Diverged)),
            (Cause::RateLow, self.is_slow()),
            (Cause::IllConditioned, self.is_in_a_ravine()),
            (Cause::Unfinished, self.could_go_on),
        ];
        borne_out.into_iter().filter(|(_, holds)| *holds).map(|(cause, _)| cause).collect()
    }

    /// Newton's method and its like are not slowed by the shape of the loss.
    fn is_scale_free(&self) -> bool {
        self.findings.tuning().optimizer.about().scale == RateScale::Curvature
    }

    fn swings(&self) -> bool {
        (self.outlook.rises || self.is_cycling) && !self.outlook.converges
    }

    /// Whether the steps are too long for the run to settle at all.
    fn is_unstable(&self) -> bool {
        let findings = self.findings;
        let tuning = findings.tuning();
        let is_past_the_limit = findings.rates().is_some_and(|rates| {
            let limit = rates.limit * (1.0 - RELATIVE_TOLERANCE);
            rates.exact && tuning.schedule.is_none() && tuning.rate.value() >= limit
        });
        // With a fixed rate and no noise, kinks or momentum, only too long a step can raise the loss.
        let should_fall = tuning.optimizer.about().scale == RateScale::Gradient
            && !tuning.optimizer.about().carries_momentum
            && tuning.batching.is_none()
            && !tuning.meets_kinks(&findings.plan.problem)
            && !findings.plan.problem.has_hidden_layers();
        let has_risen = self.is_worse_than_at_the_start && !self.outlook.converges && !self.is_noisy();
        is_past_the_limit || has_risen || should_fall && self.swings()
    }

    fn is_unscaled(&self) -> bool {
        let Some(fit) = self.findings.plan.problem.fit() else { return false };
        let has_broken_down = matches!(self.findings.stop, Some(Stop::Singular | Stop::Stalled));
        (!self.is_scale_free() || has_broken_down) && imbalance(fit) >= MIN_RAVINE_CONDITION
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
        findings.noise > findings.residual && misfit_would_remain(findings)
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
        let has_faded = rate < LOW_RATE_SHARE * tuning.rate.value() && !self.outlook.converges;
        let is_tiny = findings.rates().is_some_and(|rates| rate < LOW_RATE_SHARE * rates.limit);
        findings.t > 0 && !findings.has_converged && (has_faded || is_tiny)
    }

    fn is_in_a_ravine(&self) -> bool {
        let findings = self.findings;
        if self.is_scale_free() || findings.has_converged || !findings.plan.problem.constraints.is_empty() {
            return false;
        }
        let condition = findings.curvature.and_then(|curvature| curvature.condition());
        condition.is_some_and(|condition| condition.is_finite() && condition >= MIN_RAVINE_CONDITION)
    }
}

/// Whether θ parts the classes already, or some other θ would.
fn is_separable(findings: &Findings, budget: &mut Budget) -> bool {
    let plan = &findings.plan;
    let terms = &findings.tuning().terms;
    if endless::separates(plan, terms, &findings.theta) {
        return true;
    }
    if !budget.try_spend(endless::cost_of_separating(plan, terms)) {
        return false;
    }
    endless::can_be_separated(plan, terms)
}

/// Whether the loss has fallen for ever, or would along some ray from θ.
fn is_unbounded(findings: &Findings, first_loss: f64, outlook: &Outlook, budget: &mut Budget) -> bool {
    let plan = &findings.plan;
    let problem = &plan.problem;
    let has_a_floor = problem.fit().is_some() && !problem.maximize;
    let mut may_follow_rays = false;
    if !has_a_floor && !outlook.converges {
        may_follow_rays = budget.try_spend(endless::cost_of_rays(plan));
    }
    let has_fallen_for_ever = findings.stop == Some(Stop::Diverged)
        && problem.sign() * findings.loss < -ENDLESS_FALL * first_loss.abs().max(1.0);
    if has_fallen_for_ever {
        return true;
    }
    may_follow_rays && endless::is_unbounded(plan, &findings.tuning().terms, &findings.theta)
}

/// Whether a good part of the loss would be left at the minimum. It is taken to, where that is not known.
fn misfit_would_remain(findings: &Findings) -> bool {
    let least = LeastSquares::of(&findings.plan.problem, &findings.tuning().terms);
    least.is_none_or(|least| least.loss > MIN_NOISY_SHARE * findings.loss)
}

/// A lower bound on the condition number of XᵀX that the columns' sizes and offsets alone give. It is 1
/// where standardizing is no option.
fn imbalance(fit: &Fit) -> f64 {
    if !fit.has_intercept() || fit.data.scaling.is_some() {
        return 1.0;
    }
    // The intercept's own curvature is 1.
    let mut steepest: f64 = 1.0;
    let mut flattest: f64 = 1.0;
    for column in fit.data.feature_moments().iter().filter(|column| column.deviation > 0.0) {
        steepest = steepest.max(column.mean_square());
        // The curvature along (w, b) = (1, −mean).
        flattest = flattest.min(column.deviation.powi(2) / (1.0 + column.mean.powi(2)));
    }
    steepest / flattest
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::testing::with_case;
    use crate::setup::testing::scene;

    fn first_cause(settings: &str) -> Cause {
        with_case(settings, |case| {
            Evidence::gather(case, &mut Budget::for_the_screen(&case.findings.plan)).causes()[0]
        })
    }

    #[test]
    fn the_most_telling_cause_comes_first() {
        let cases = [
            ("function=x start=0 lr=0.1", Cause::Unbounded),
            ("function=x^2-y^2+y^4 start=1,0 lr=0.1", Cause::Saddle),
            ("function=x^2 start=1 lr=1.1", Cause::RateHigh),
            ("function=x^2 start=1 lr=1e-5", Cause::RateLow),
            ("function=x^2+1000y^2 start=1,1 lr=0.0009", Cause::IllConditioned),
            ("function=x^2 start=1 lr=0.1 tol=1", Cause::LooseTol),
            ("function=x^2 start=1 lr=0.1 steps=2", Cause::Unfinished),
            ("points=2001,1;2002,3;2003,4", Cause::Unscaled),
            ("points=-1,0;1,1 loss=logistic", Cause::Separable),
        ];
        for (settings, cause) in cases {
            assert_eq!(first_cause(settings), cause, "{settings}");
        }
    }

    #[test]
    fn an_offset_column_is_imbalanced() {
        // With mean 10 and deviation 1, it is (10² + 1)/(1/(1 + 10²)).
        let scene = scene("points=9,1;11,2");
        assert!((imbalance(scene.problem_of(0).fit().unwrap()) - 101.0 * 101.0).abs() < 1e-6);
    }
}
