//! What to try next.

use super::Summary;
use crate::descent::diagnosis::{PointKind, Status};
use crate::descent::optimizer::Scale;
use crate::descent::{LineSearch, Stop};
use crate::message::{Message, number};
use crate::msg;
use crate::objective::{Loss, Quality};
use crate::real::Real;

impl Summary {
    fn swings(&self) -> bool {
        matches!(self.outlook, Some(Status::Cycling | Status::Overshooting | Status::Diverging))
    }

    fn is_held_by_weight_decay(&self) -> bool {
        let tuning = self.plan.tuning(self.t);
        let mut options = tuning.optimizer.about().settings.iter().zip(&tuning.options);
        let decays = options.any(|(setting, value)| setting.name == "weight-decay" && value.value() > 0.0);
        decays && tuning.schedule.is_none() && self.ahead.stands_still && self.ahead.arrival.is_none()
    }

    fn rate_has_faded(&self) -> bool {
        let tuning = self.plan.tuning(self.t);
        self.ahead.arrival.is_none() && tuning.rate_at::<f64>(self.t) < 0.05 * tuning.rate.value()
    }

    pub(super) fn advice(&self) -> Option<Message> {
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
        let should_fall_steadily = about.scale == Scale::Gradient
            && !about.carries_momentum
            && tuning.batching.is_none()
            && problem.is_smooth();
        Some(match (self.stop, self.kind, self.outlook) {
            _ if separable => msg!("advice-separable"),
            (_, Some(PointKind::Minimum), _) => return None,
            (_, Some(PointKind::Flat), _) if tuning.line_search == Some(LineSearch::Backtracking) => {
                msg!("advice-leapt")
            }
            (_, Some(_), _) => msg!("advice-other-start"),
            (Some(Stop::Diverged), ..) if self.improved => msg!("advice-unbounded"),
            (Some(Stop::Undefined), ..) => msg!("advice-domain"),
            (Some(Stop::Singular), ..)
                if problem.fit().is_some_and(|fit| fit.loss.most_curvature() == 0.0) =>
            {
                msg!("advice-no-curvature")
            }
            (Some(Stop::Singular), ..) => msg!("advice-singular"),
            (Some(Stop::Stalled), ..) => msg!("advice-stalled"),
            (Some(Stop::Diverged), ..) => lower_rate(),
            _ if self.is_held_by_weight_decay() => {
                msg!("advice-weight-decay")
            }
            _ if self.ahead.stands_still && tuning.line_search.is_some() && !problem.is_smooth() => {
                msg!("advice-on-a-kink")
            }
            _ if self.rate_has_faded() && !(self.jitters || self.swings()) => {
                msg!("advice-faded", rate = number::significant(tuning.rate_at(self.t), 2))
            }
            _ if !problem.is_smooth() && self.t >= 20 && (self.jitters || self.swings()) => {
                if tuning.schedule.is_none() { msg!("advice-kinks") } else { msg!("advice-on-a-kink") }
            }
            (.., Some(Status::Diverging | Status::Cycling)) if about.scale == Scale::Gradient => lower_rate(),
            _ if should_fall_steadily && self.ahead.worsens && self.ahead.arrival.is_none() => lower_rate(),
            _ if self.swings() && problem.is_smooth() && matches!(about.scale, Scale::Normalised(_)) => {
                self.ahead.arrival.map_or(msg!("advice-decay"), |steps| msg!("advice-arrives", steps = steps))
            }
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
}
