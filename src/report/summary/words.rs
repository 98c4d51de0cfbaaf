//! The summary as sentences.

use super::{ConstraintState, Summary};
use crate::advice::Cause;
use crate::descent::Stop;
use crate::descent::diagnosis::{Curvature, PointKind, Rates};
use crate::message::text::subscripted;
use crate::message::{Message, number};
use crate::msg;
use crate::objective::network::Activation;
use crate::objective::{Constraint, MAX_PARAMETERS, Quality};

/// Significant digits.
const VALUE_DIGITS: usize = 6;
const PERCENT_DIGITS: usize = 4;
const CONDITION_DIGITS: usize = 3;
/// Two losses that differ by no more than this share would be shown alike.
const SAME_LOSS: f64 = 1e-5;
/// A best rate above this share of the limit would be shown as the same number.
const CLOSE_TO_LIMIT: f64 = 0.999;

impl Summary {
    /// How the run ended and where, what is known of that point, and then any advice.
    pub fn sentences(&self) -> Vec<Message> {
        let findings = &self.findings;
        let mut sentences = vec![self.ending_sentence(), self.place_sentence()];
        if findings.tuning().batching.is_some() {
            sentences.push(msg!("summary-all-rows", symbol = self.problem().symbol()));
        }
        if findings.tuning().is_proximal() {
            sentences.push(msg!("summary-counts-l1"));
        }
        if let Some(kind) = self.point_kind() {
            sentences.push(self.point_kind_sentence(kind));
        }
        if self.is_cycling {
            sentences.push(msg!("summary-cycling"));
        }
        for (constraint, state) in self.problem().constraints.iter().zip(&self.constraints) {
            sentences.push(self.constraint_sentence(constraint, state));
        }
        if findings.stop != Some(Stop::Diverged) {
            sentences.extend(self.quality.and_then(quality_sentence));
            sentences.extend(self.holdout_sentences());
            sentences.extend(self.zero_weights_sentence());
            sentences.extend(self.idle_units_sentence());
        }
        if let Some(point) = self.point_in_original_units(&findings.theta) {
            sentences.push(msg!("summary-original-units", point = point));
        }
        sentences.extend(self.least_squares_sentences());
        if let Some(curvature) = findings.curvature {
            let scope = if curvature.exact { msg!("scope-exact") } else { msg!("scope-local") };
            sentences.push(self.curvature_sentence(curvature).with("scope", scope));
            sentences.extend(findings.rates().map(rates_sentence));
        }
        if self.problem().size() > MAX_PARAMETERS {
            sentences.push(msg!("summary-no-hessian", limit = MAX_PARAMETERS));
        } else if !self.problem().affords_hessian() {
            sentences.push(msg!("summary-hessian-too-dear"));
        }
        if let Some(advice) = &self.advice {
            sentences.extend(advice.sentences(findings));
        }
        sentences
    }

    fn ending_sentence(&self) -> Message {
        let key = format!("summary-{}", self.findings.stop.map_or("running", Stop::name));
        Message::new(key).with("steps", self.ended_at)
    }

    /// θ, the loss and the gradient's length.
    fn place_sentence(&self) -> Message {
        let symbol = self.problem().symbol();
        let is_projected = self.problem().projects(&self.findings.tuning().terms);
        let slope = if is_projected { msg!("summary-kkt") } else { format!("‖∇{symbol}‖").into() };
        let words = if self.problem().network().is_some() && self.problem().has_many_parameters() {
            msg!("summary-place-of-many", count = self.problem().size())
        } else {
            msg!("summary-place", point = self.point(&self.findings.theta))
        };
        let with_loss = words.with("symbol", symbol).with("loss", rounded(self.findings.loss));
        with_loss.with("slope", slope).with("residual", self.findings.residual)
    }

    fn point_kind_sentence(&self, kind: PointKind) -> Message {
        match kind {
            PointKind::Flat if self.findings.is_on_a_boundary() => msg!("point-flat-on-a-boundary"),
            PointKind::Flat if !self.problem().is_smooth() => msg!("point-flat-or-kink"),
            _ => Message::new(format!("point-{}", kind.name())),
        }
    }

    fn constraint_sentence(&self, constraint: &Constraint, state: &ConstraintState) -> Message {
        let text = &constraint.text;
        let Some(multiplier) = state.multiplier else { return msg!("constraint-inactive", text = text) };
        if self.findings.tuning().terms.penalty.is_some() {
            msg!("constraint-violated", text = text, excess = state.excess.abs(), multiplier = multiplier)
        } else {
            msg!("constraint-active", text = text, multiplier = multiplier)
        }
    }

    fn holdout_sentences(&self) -> Vec<Message> {
        let Some(holdout) = self.findings.holdout else { return Vec::new() };
        let quality = self.holdout_quality.and_then(quality_sentence).unwrap_or_else(|| "".into());
        let mut sentences = vec![msg!("summary-holdout", loss = rounded(holdout.loss), quality = quality)];
        if holdout.best.loss < (1.0 - SAME_LOSS) * holdout.loss {
            sentences.push(msg!(
                "summary-holdout-best",
                loss = rounded(holdout.best.loss),
                step = holdout.best.step
            ));
        }
        // The advice says so itself.
        if holdout.is_overfitting && self.advice.as_ref().is_none_or(|advice| advice.cause != Cause::Overfit)
        {
            sentences.push(Cause::Overfit.words());
        }
        sentences
    }

    fn zero_weights_sentence(&self) -> Option<Message> {
        let zeros = self.zero_weights()?;
        let count = self.problem().weights().count();
        if zeros.is_empty() {
            let is_proximal = self.findings.tuning().is_proximal();
            return Some(if is_proximal {
                msg!("summary-no-zeros")
            } else {
                msg!("summary-no-zeros-by-sign")
            });
        }
        Some(msg!(
            "summary-zeros",
            zeros = zeros.len(),
            weights = count,
            names = Message::list(zeros.into_iter().map(subscripted))
        ))
    }

    fn idle_units_sentence(&self) -> Option<Message> {
        let network = self.problem().network()?;
        if self.idle_units.is_empty() {
            return None;
        }
        let words = if network.activation == Activation::Relu {
            msg!("summary-dead")
        } else {
            msg!("summary-saturated")
        };
        Some(words.with("units", Message::list(self.idle_units.iter().map(|unit| unit.name("a")))))
    }

    /// The answers that can be had without descent.
    fn least_squares_sentences(&self) -> Vec<Message> {
        let mut sentences = Vec::new();
        if let Some(answer) = &self.least_squares {
            let point = self.point(&answer.theta);
            sentences.push(msg!("summary-least-squares", point = point, loss = rounded(answer.loss)));
            if let Some(point) = self.point_in_original_units(&answer.theta) {
                sentences.push(msg!("summary-least-squares-original", point = point));
            }
            if !answer.unique {
                sentences.push(msg!("summary-not-unique"));
            }
        }
        if let Some(answer) = &self.ridge {
            let point = self.point(&answer.theta);
            sentences.push(msg!("summary-ridge", point = point, loss = rounded(answer.loss)));
        }
        sentences
    }

    fn curvature_sentence(&self, curvature: Curvature) -> Message {
        // When climbing, `curvature` is that of the objective's negative.
        let is_climbing = self.problem().maximize;
        let low = if is_climbing { -curvature.highest } else { curvature.lowest };
        let high = if is_climbing { -curvature.lowest } else { curvature.highest };
        if self.findings.theta.len() == 1 {
            return msg!("summary-curvature", value = high);
        }
        match curvature.condition() {
            Some(f64::INFINITY) => msg!("summary-level", high = if is_climbing { low } else { high }),
            Some(condition) => {
                let condition = number::significant(condition, CONDITION_DIGITS);
                msg!("summary-condition", low = low, high = high, condition = condition)
            }
            None => msg!("summary-curvatures", low = low, high = high),
        }
    }

    /// `w = 2, b = 1`
    fn point(&self, theta: &[f64]) -> Message {
        let pairs = self.problem().names.iter().zip(theta);
        Message::list(pairs.map(|(name, value)| format!("{} = {}", subscripted(name), rounded(*value))))
    }

    /// `area: 2, b: 1`
    fn point_in_original_units(&self, theta: &[f64]) -> Option<Message> {
        let values = self.in_original_units(theta)?;
        let features = &self.problem().fit()?.data.features;
        let names = features.iter().map(String::as_str).chain(["b"]);
        Some(Message::list(names.zip(values).map(|(name, value)| format!("{name}: {}", rounded(value)))))
    }
}

fn quality_sentence(quality: Quality) -> Option<Message> {
    match quality {
        Quality::Accuracy { right, of } => {
            let percent = number::significant(100.0 * right as f64 / of as f64, PERCENT_DIGITS);
            Some(msg!("summary-accuracy", right = right, of = of, percent = percent))
        }
        Quality::RSquared(value) => Some(format!("R² = {}.", number::brief(value?)).into()),
    }
}

fn rates_sentence(rates: Rates) -> Message {
    let Rates { best, limit, exact } = rates;
    if !exact {
        return match best {
            Some(best) if best < limit => msg!("summary-rates-here", best = best, limit = limit),
            _ => msg!("summary-limit-here", limit = limit),
        };
    }
    match best {
        Some(best) if best > CLOSE_TO_LIMIT * limit => msg!("summary-rates-close", limit = limit),
        Some(best) => msg!("summary-rates", best = best, limit = limit),
        None => msg!("summary-limit", limit = limit),
    }
}

fn rounded(value: f64) -> String {
    number::significant(value, VALUE_DIGITS)
}

#[cfg(test)]
mod tests {
    use super::super::testing::summary_at_end;
    use super::*;

    #[test]
    fn a_climb_gives_the_curvature_of_the_objective_itself() {
        let summary = summary_at_end("function=-x^2-4*y^2 maximize=true start=1,1 lr=0.1 steps=1");
        let sentence = summary.curvature_sentence(summary.findings.curvature.unwrap());
        assert_eq!(sentence, msg!("summary-condition", low = -8.0, high = -2.0, condition = "4"));
    }

    #[test]
    fn a_best_rate_that_looks_like_the_limit_is_not_given() {
        let sentence = |best| rates_sentence(Rates { best: Some(best), limit: 1.0, exact: true });
        assert_eq!(sentence(0.9999), msg!("summary-rates-close", limit = 1.0));
        assert_eq!(sentence(0.5), msg!("summary-rates", best = 0.5, limit = 1.0));
    }
}
