//! One step written out: each equation, the numbers put in, and the result. All of them are the
//! values that the stepper really used.

use super::equation::{Equation, Term};
use super::optimizer::Notes;
use super::{Plan, Row, Stepper, Stop};
use crate::objective::{Contribution, Evaluator};
use crate::real::{Real, Traced};
use std::collections::HashMap;
use std::sync::Arc;

/// Beyond this many cells, the rows' shares are not worked out.
const MAX_CELLS: usize = 600;

pub struct Worked {
    pub t: u64,
    pub loss: Traced,
    pub gradient: Vec<Traced>,
    pub rate: Traced,
    /// For small data: the position of each row in use, with its part in the gradient.
    pub shares: Vec<(usize, Contribution)>,
    /// What `l2` and `penalty` add to the loss and to the gradient.
    pub extra: Option<(Traced, Vec<Traced>)>,
    /// The Hessian, or an estimate of its inverse, row by row.
    pub matrix: Option<(&'static str, Vec<Traced>)>,
    pub equations: Vec<Equation>,
    /// The next θ, after any projection.
    pub landing: Result<Vec<Traced>, Stop>,
    pub projected: bool,
}

/// A stepper on `row` that records its work. With `fractions` it walks there from the start.
fn traced_stepper(plan: &Arc<Plan>, row: &Row, fractions: bool) -> Stepper<Traced> {
    let walked = fractions.then(|| Stepper::start(plan).ok()?.exactly_at(row.t));
    walked.flatten().unwrap_or_else(|| Stepper::resume(plan, row))
}

impl Worked {
    pub fn new(plan: &Arc<Plan>, row: &Row, fractions: bool) -> Self {
        let stepper = traced_stepper(plan, row, fractions);
        let (traced, tuning) = (stepper.row(), plan.tuning(row.t));
        let landing = stepper.landing().map(|(theta, _)| theta.to_vec());
        let (before, after) = quantities(&stepper);
        let matrix = [Notes::<Traced>::HESSIAN].into_iter().chain(tuning.optimizer.about().matrix);
        let matrix =
            matrix.map(|name| (name, before.get(name, &stepper))).find(|(_, values)| !values.is_empty());
        let shares = plan.problem.fit().map_or_else(Vec::new, |fit| {
            let size =
                tuning.batching.map_or(fit.data.len(), |batching| fit.data.len().min(batching.size as usize));
            let used = (size * fit.data.width() <= MAX_CELLS)
                .then(|| plan.batch(row).unwrap_or_else(|| (0..size).collect()));
            let share = |at: usize| (at, fit.contribution(tuning.terms.delta, traced.theta.into(), at));
            used.into_iter().flatten().map(share).collect()
        });
        let extra = (tuning.terms.l2.value() != 0.0 || tuning.terms.penalty.is_some()).then(|| {
            let mut slope = vec![Traced::ZERO; traced.theta.len()];
            (Evaluator::new(&plan.problem).extra_terms(&tuning.terms, traced.theta, &mut slope), slope)
        });
        let projected = landing.as_ref().is_ok_and(|landing| *landing != after.get("θ", &stepper));
        let equations = if landing.is_ok() { equations(&stepper, before, &after) } else { Vec::new() };
        let (loss, gradient, rate) = (traced.loss, traced.gradient.to_vec(), traced.rate);
        Self { t: row.t, loss, gradient, rate, shares, extra, matrix, equations, landing, projected }
    }
}

#[derive(Default)]
struct Quantities(HashMap<&'static str, Vec<Traced>>);

impl Quantities {
    fn get(&self, name: &str, stepper: &Stepper<Traced>) -> Vec<Traced> {
        self.0.get(name).cloned().unwrap_or_else(|| stepper.notes().get(name))
    }
}

/// The value of each name before the step, and after it.
fn quantities(stepper: &Stepper<Traced>) -> (Quantities, Quantities) {
    let (row, plan) = (stepper.row(), stepper.plan());
    let (phase, size) = (plan.phase(row.t), row.theta.len());
    let (about, sign) = (phase.tuning.optimizer.about(), Traced::of(plan.problem.sign()));
    let (mut before, mut after) = (Quantities::default(), Quantities::default());
    let gradients = [("∇", row.gradient.to_vec()), ("g", row.gradient.iter().map(|g| sign * *g).collect())];
    let count = Traced::of((row.t - phase.optimizer_since + 1) as f64);
    before.0.extend([("θ", row.theta.to_vec()), ("γ", vec![row.rate]), ("k", vec![count])]);
    before.0.extend(gradients.clone());
    before.0.extend(
        about
            .settings
            .iter()
            .zip(&phase.tuning.options)
            .map(|(setting, value)| (setting.symbol, vec![*value])),
    );
    before.0.extend(about.state.iter().copied().zip(row.state.chunks(size).map(<[_]>::to_vec)));
    if let Ok((theta, state)) = stepper.landing() {
        let unprojected = stepper.notes().get(Notes::<Traced>::UNPROJECTED);
        after.0.insert("θ", if unprojected.is_empty() { theta.to_vec() } else { unprojected });
        after.0.extend(gradients);
        after.0.extend(about.state.iter().copied().zip(state.chunks(size).map(<[_]>::to_vec)));
        before.0.extend(about.matrix.map(|name| (name, state[about.state.len() * size..].to_vec())));
    }
    (before, after)
}

fn equations(stepper: &Stepper<Traced>, mut known: Quantities, after: &Quantities) -> Vec<Equation> {
    let (plan, t) = (stepper.plan(), stepper.row().t);
    let (problem, tuning) = (&plan.problem, plan.tuning(t));
    let mut templates = tuning.optimizer.equations(&tuning.options);
    let rewritten = |template: &str| match problem.maximize {
        true => template.replace("− {γ}·{g}", "+ {γ}·{∇}"),
        false => template.replace("{g}", "{∇}"),
    };
    if templates.iter().any(|template| rewritten(template).contains("{g}")) {
        let after_gradient =
            templates.iter().position(|template| template.starts_with('∇')).map_or(0, |at| at + 1);
        templates.insert(after_gradient, "g = −{∇}");
    }
    let mut found: Vec<String> = Vec::new();
    let equation = |template: &'static str| {
        let (name, right) = template.split_once(" = ")?;
        let term = |(index, piece): (usize, &str)| match index % 2 {
            0 => Term::Text(piece.to_owned()),
            _ => Term::Quantity { name: piece.to_owned(), values: known.get(piece, stepper) },
        };
        let terms = rewritten(right).split(['{', '}']).enumerate().map(term).collect();
        let results = Some(after.get(name, stepper)).filter(|results| !results.is_empty())?;
        known.0.insert(name, results.clone());
        let builds_on_others = found.iter().any(|earlier| right.contains(earlier));
        found.extend((!["g", "∇"].contains(&name)).then(|| format!("{{{name}}}")));
        Some(Equation { name, results, builds_on_others, terms })
    };
    templates.into_iter().filter_map(equation).collect()
}
