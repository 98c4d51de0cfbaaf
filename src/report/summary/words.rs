//! The summary as sentences.

use super::Summary;
use crate::descent::Stop;
use crate::descent::diagnosis::PointKind;
use crate::message::{Message, number, text::subscripted};
use crate::msg;
use crate::objective::{Fit, Quality};

impl Summary {
    fn point(&self, theta: &[f64]) -> Message {
        let pairs = self.findings.plan.problem.names.iter().zip(theta);
        Message::list(
            pairs.map(|(name, value)| format!("{} = {}", subscripted(name), number::significant(*value, 6))),
        )
    }

    pub fn sentences(&self) -> Vec<Message> {
        let problem = &self.findings.plan.problem;
        let ending = Message::new(format!("summary-{}", self.findings.stop.map_or("running", Stop::name)));
        let slope = if problem.projects(&self.findings.tuning().terms) {
            msg!("summary-kkt")
        } else {
            format!("‖∇{}‖", problem.symbol()).into()
        };
        let loss = number::significant(self.findings.loss, 6);
        let place = msg!(
            "summary-place",
            point = self.point(&self.findings.theta),
            symbol = problem.symbol(),
            loss = loss,
            slope = slope,
            residual = self.findings.residual
        );
        let mut sentences = vec![ending.with("steps", self.ended_at), place];
        sentences.extend(
            self.findings.tuning().batching.map(|_| msg!("summary-all-rows", symbol = problem.symbol())),
        );
        sentences.extend(self.point_kind().map(|kind| match kind {
            PointKind::Flat if self.findings.is_on_a_boundary() => msg!("point-flat-on-a-boundary"),
            PointKind::Flat if !problem.is_smooth() => msg!("point-flat-or-kink"),
            _ => Message::new(format!("point-{}", kind.name())),
        }));
        sentences.extend(self.is_cycling.then(|| msg!("summary-cycling")));
        sentences.extend(self.constraint_sentences());
        sentences.extend(problem.fit().into_iter().flat_map(|fit| self.fit_sentences(fit)));
        sentences.extend(self.curvature_sentences());
        sentences.extend(self.advice.iter().flat_map(|advice| advice.sentences(&self.findings)));
        sentences
    }

    fn constraint_sentences(&self) -> impl Iterator<Item = Message> {
        let penalised = self.findings.tuning().terms.penalty.is_some();
        self.findings.plan.problem.constraints.iter().zip(&self.constraints).map(
            move |(constraint, found)| match *found {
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
            },
        )
    }

    fn fit_sentences(&self, fit: &Fit) -> Vec<Message> {
        let mut sentences = Vec::new();
        sentences.extend(match self.quality.filter(|_| self.findings.stop != Some(Stop::Diverged)) {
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
            let all = fit.data.unscaled(theta.into()).filter(|_| fit.is_linear())?;
            let names = fit.data.features.iter().map(String::as_str).chain(["b"]);
            Some(Message::list(
                names.zip(all).map(|(name, value)| format!("{name}: {}", number::significant(value, 6))),
            ))
        };
        sentences.extend(
            original(&self.findings.theta).map(|point| msg!("summary-original-units", point = point)),
        );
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
        if let Some(answer) = &self.ridge {
            let loss = number::significant(answer.loss, 6);
            sentences.push(msg!("summary-ridge", point = self.point(&answer.theta), loss = loss));
        }
        sentences
    }

    fn curvature_sentences(&self) -> Vec<Message> {
        let Some(curvature) = self.findings.curvature else { return Vec::new() };
        let scope = if curvature.exact { msg!("scope-exact") } else { msg!("scope-local") };
        let sign = self.findings.plan.problem.sign();
        let (low, high) = if sign > 0.0 {
            (curvature.lowest, curvature.highest)
        } else {
            (-curvature.highest, -curvature.lowest)
        };
        let mut sentences = vec![
            match curvature.condition() {
                _ if self.findings.theta.len() == 1 => msg!("summary-curvature", value = high),
                Some(f64::INFINITY) => msg!("summary-level", high = if sign > 0.0 { high } else { low }),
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
        sentences.extend(self.findings.rates().map(|rates| match rates.best {
            Some(best) if !rates.exact && best < rates.limit => {
                msg!("summary-rates-here", best = best, limit = rates.limit)
            }
            _ if !rates.exact => msg!("summary-limit-here", limit = rates.limit),
            Some(best) if best > 0.999 * rates.limit => msg!("summary-rates-close", limit = rates.limit),
            Some(best) => msg!("summary-rates", best = best, limit = rates.limit),
            None => msg!("summary-limit", limit = rates.limit),
        }));
        sentences
    }
}
