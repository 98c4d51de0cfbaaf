//! The summary for scripts.

use super::Summary;
use crate::advice::Advice;
use crate::descent::diagnosis::LeastSquares;
use crate::objective::Quality;
use serde_json::{Value, json};

impl Summary {
    pub fn to_json(&self) -> Value {
        let findings = &self.findings;
        let problem = &findings.plan.problem;
        let direct = |answer: &LeastSquares| json!({"theta": answer.theta, "loss": answer.loss, "unique": answer.unique});
        let unscaled = |theta: &[f64]| {
            problem.fit().filter(|fit| fit.is_linear()).and_then(|fit| fit.data.unscaled(theta.into()))
        };
        let constraint = |(constraint, (multiplier, excess)): (
            &crate::objective::Constraint,
            &(Option<f64>, f64),
        )| {
            json!({"constraint": constraint.text, "active": multiplier.is_some(), "multiplier": multiplier.unwrap_or(0.0), "excess": excess})
        };
        let mut summary = json!({
            "steps": findings.t,
            "loss": findings.loss,
            "residual": findings.residual,
            "point": self.point_kind().map(|kind| kind.name()),
            "condition": findings.curvature.and_then(|curvature| curvature.condition()),
            "rates": findings.rates().map(|rates| json!({"best": rates.best, "limit": rates.limit, "exact": rates.exact})),
            "least_squares": self.least_squares.as_ref().map(direct),
            "ridge": self.ridge.as_ref().map(direct),
            "advice": self.advice.as_ref().map(advice),
            "original_units": unscaled(&findings.theta),
            "accuracy": if let Some(Quality::Accuracy { right, of }) = self.quality { Some(right as f64 / of as f64) } else { None },
            "r_squared": if let Some(Quality::RSquared(value)) = self.quality { value } else { None },
            "constraints": problem.constraints.first().map(|_| problem.constraints.iter().zip(&self.constraints).map(constraint).collect::<Vec<_>>()),
        });
        summary.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
        summary
    }
}

fn advice(advice: &Advice) -> Value {
    match &advice.cure {
        Some(cure) => json!({"cause": advice.cause.name(), "args": cure.remedy.arguments()}),
        None => json!({"cause": advice.cause.name()}),
    }
}
