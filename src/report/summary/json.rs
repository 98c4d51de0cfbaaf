//! The summary for scripts.

use super::{ConstraintState, Summary};
use crate::advice::Advice;
use crate::descent::diagnosis::{LeastSquares, Rates};
use crate::objective::{Constraint, Quality};
use serde_json::{Value, json};

impl Summary {
    /// A field that does not apply, or is not finite, is left out.
    pub fn to_json(&self) -> Value {
        let findings = &self.findings;
        without_nulls(json!({
            "steps": findings.t,
            "loss": findings.loss,
            "residual": findings.residual,
            "point": self.point_kind().map(|kind| kind.name()),
            "condition": findings.curvature.and_then(|curvature| curvature.condition()),
            "rates": findings.rates().map(rates_to_json),
            "least_squares": self.least_squares.as_ref().map(least_squares_to_json),
            "ridge": self.ridge.as_ref().map(least_squares_to_json),
            "advice": self.advice.as_ref().map(advice_to_json),
            "original_units": self.in_original_units(&findings.theta),
            "accuracy": self.quality.and_then(Quality::accuracy),
            "r_squared": self.quality.and_then(Quality::r_squared),
            "holdout": self.holdout_to_json(),
            "zero_weights": self.zero_weights(),
            "constraints": self.constraints_to_json(),
        }))
    }

    fn holdout_to_json(&self) -> Option<Value> {
        let holdout = self.findings.holdout?;
        Some(without_nulls(json!({
            "loss": holdout.loss,
            "accuracy": self.holdout_quality.and_then(Quality::accuracy),
            "r_squared": self.holdout_quality.and_then(Quality::r_squared),
            "best_step": holdout.best.step,
            "best_loss": holdout.best.loss,
        })))
    }

    fn constraints_to_json(&self) -> Option<Vec<Value>> {
        if self.constraints.is_empty() {
            return None;
        }
        let pairs = self.problem().constraints.iter().zip(&self.constraints);
        Some(pairs.map(|(constraint, state)| constraint_to_json(constraint, state)).collect())
    }
}

fn without_nulls(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    object
}

fn rates_to_json(rates: Rates) -> Value {
    json!({"best": rates.best, "limit": rates.limit, "exact": rates.exact})
}

fn least_squares_to_json(answer: &LeastSquares) -> Value {
    json!({"theta": answer.theta, "loss": answer.loss, "unique": answer.unique})
}

fn advice_to_json(advice: &Advice) -> Value {
    match &advice.cure {
        Some(cure) => json!({"cause": advice.cause.name(), "args": cure.remedy.arguments()}),
        None => json!({"cause": advice.cause.name()}),
    }
}

fn constraint_to_json(constraint: &Constraint, state: &ConstraintState) -> Value {
    json!({
        "constraint": constraint.text,
        "active": state.multiplier.is_some(),
        "multiplier": state.multiplier.unwrap_or(0.0),
        "excess": state.excess,
    })
}

#[cfg(test)]
mod tests {
    use super::super::testing::summary_at_end;

    #[test]
    fn fields_that_do_not_apply_are_left_out() {
        let summary = summary_at_end("function=x^2 start=8 lr=0.25 steps=1").to_json();
        assert_eq!(summary["loss"], 16.0);
        for field in ["least_squares", "accuracy", "constraints"] {
            assert!(summary.get(field).is_none(), "{field}");
        }
    }
}
